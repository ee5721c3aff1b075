use crate::controller::admission::RefusedUpdate;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code::UPDATE_REFUSED,
    cause: "A webhook rejects the edit because of the stored state, so nothing changes",
    fix: "Keep the stored value, or follow the message",
};

pub fn finding(update: &RefusedUpdate) -> Finding {
    let (title, why) = (update.object.title(), &update.why);
    let message = format!("The webhook rejects this edit of {title}, because {why}.");
    RULE.error(message, update.fix.as_str())
        .particular_to(why)
        .at(&update.object, &update.field)
}

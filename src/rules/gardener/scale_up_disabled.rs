use crate::projects::gardener::api::kinds::SCALE_UP_DISABLED;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("scale-up-disabled"),
    cause: "The template was reverted to that of an old MachineSet, which cannot grow",
    fix: "Remove its `scale-up-disabled` label",
};

pub fn finding(set: &str) -> Finding {
    let message = format!(
        "The template is again the same as that of {set}, which still has the label that keeps an old MachineSet from scaling up."
    );
    let fix = format!("Remove the label {SCALE_UP_DISABLED} from the MachineSet.");
    RULE.error(message, fix).particular_to(set)
}

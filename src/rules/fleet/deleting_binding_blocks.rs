use super::grammar::agree;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("deleting-binding-blocks"),
    cause: "A binding that is being deleted holds a slot, or shares a cluster with an active binding",
    fix: "Restore the member agent",
};

const FIX: &str = "Restore the member agent there, so that it can finish its cleanup.";

pub fn beside_live(name: &str) -> Finding {
    let message = format!(
        "{name} has two bindings, and one is being deleted. The whole placement waits until that one is gone."
    );
    RULE.warning(message, FIX).targets([name])
}

pub fn overdue(about: &[Target]) -> Finding {
    let message = format!(
        "The {} of {} {}.",
        agree(about.len(), "binding", "bindings"),
        Target::few(about),
        agree(
            about.len(),
            "is not deleted yet, and counts against the rollout limits until it is",
            "are not deleted yet, and count against the rollout limits until they are"
        )
    );
    RULE.warning(message, FIX).about(about)
}

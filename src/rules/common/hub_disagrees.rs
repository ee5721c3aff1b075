use crate::k8s::Object;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("hub-disagrees"),
    cause: "The targets look done, but the rollout's status does not say so yet",
    fix: "Wait; then check the controller",
};

/// `but` is a sentence, starting in lower case, on what the status says instead.
pub fn finding(rollout: &Object, but: &str) -> Finding {
    let message = format!("The rollout's targets look done, but {but}");
    let fix =
        "Wait for the hub to update its status. If this continues, check that its controller runs.";
    RULE.note(message, fix).at(rollout, "status")
}

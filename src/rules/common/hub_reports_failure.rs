use crate::controller::observation::quote;
use crate::k8s::{Condition, Object};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("hub-reports-failure"),
    cause: "The rollout's own status reports a failure that no other finding explains",
    fix: "Fix what the quoted message names",
};

pub fn finding(rollout: &Object, condition: &Condition) -> Finding {
    let message = format!("The hub reports a failure: {}", quote(condition));
    let fix = "Fix the error that the message reports. The controller retries automatically.";
    RULE.error(message, fix)
        .since(condition.last_transition_time)
        .particular_to(&condition.reason)
        .at(rollout, "status.conditions")
}

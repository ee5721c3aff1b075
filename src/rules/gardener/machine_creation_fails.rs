use super::machines::Machines;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("machine-creation-fails"),
    cause: "The provider rejects a Machine, which is in `CrashLoopBackOff`",
    fix: "Fix the quota, the credentials or the MachineClass",
};

pub fn finding(machines: &Machines<'_>) -> Finding {
    let message = format!(
        "The provider cannot create {}. {} retried, and replaced after creationTimeout, with the same result.",
        machines.names,
        machines.agree("It is", "They are")
    );
    let fix =
        "Fix the cause of the provider's error: the quota, the credentials or the MachineClass.";
    RULE.warning(message, fix).about(machines.rows)
}

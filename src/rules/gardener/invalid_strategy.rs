use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("invalid-strategy"),
    cause: "The controller silently skips the MachineDeployment",
    fix: "Set all three fields of `inPlaceUpdate`",
};

pub fn finding(rule: &str) -> Finding {
    let message =
        format!("The controller skips this MachineDeployment, with no event or condition: {rule}.");
    let fix = "Set all of orchestrationType, maxSurge and maxUnavailable under inPlaceUpdate; there are no defaults.";
    RULE.error(message, fix).particular_to(rule)
}

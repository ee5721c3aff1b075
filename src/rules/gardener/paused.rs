use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("paused"),
    cause: "The MachineDeployment is paused",
    fix: "Clear `spec.paused`",
};

pub fn finding() -> Finding {
    let message = "The MachineDeployment is paused, so no machine is selected or moved.";
    RULE.warning(message, "Unset spec.paused.")
}

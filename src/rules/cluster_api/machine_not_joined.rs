use super::machines::SlowMachines;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("machine-not-joined"),
    cause: "A Machine has had no Node for `--stuck-after`",
    fix: "Check the image, quota and bootstrap; keep the old Machines",
};

pub fn finding(slow: &SlowMachines<'_>) -> Finding {
    let message = format!("{} not joined the cluster.", slow.subject("has", "have"));
    let fix = "Check the image, the quota and the bootstrap configuration. Leave any old Machines in place, because they are still in use.";
    slow.describe(RULE.warning(message, fix))
}

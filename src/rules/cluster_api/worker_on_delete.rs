use super::workers::StalledWorker;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("worker-on-delete"),
    cause: "A worker with the strategy `OnDelete` has old Machines, and none is being created or deleted",
    fix: "Delete them one at a time",
};

pub fn finding(stalled: &StalledWorker<'_>) -> Finding {
    let message = format!(
        "{} has the strategy OnDelete, so it keeps its upgrade concurrency slot until someone deletes each Machine that is not at {}.",
        stalled.name, stalled.worker.version
    );
    let fix = "Delete its old Machines one at a time, and let each replacement become ready before the next.";
    stalled.describe(RULE.warning(message, fix), stalled.worker.old_machines())
}

use super::workers::StalledWorker;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("worker-stalled"),
    cause: "A worker has failed, or an old Machine or kubelet keeps its slot for no other known cause",
    fix: "Read its conditions, or raise the concurrency",
};

pub fn finding(stalled: &StalledWorker<'_>) -> Finding {
    let (worker, name, title) = (stalled.worker, stalled.name, &stalled.title);
    let finding = match &stalled.part.failure {
        Some(failure) if worker.activity.has_failed => RULE.warning(
            format!("{name} has failed: {failure}"),
            format!("Inspect {title} and its machines."),
        ),
        _ if worker.has_old_machines() => RULE.warning(
            format!("{name} still has a machine that is not at {}, so it keeps its upgrade concurrency slot.", worker.version),
            format!("Read the conditions of {title}. A higher upgrade concurrency lets the other workers continue."),
        ),
        _ => RULE.warning(
            format!("{name} does not get the machines that it asks for."),
            format!("Read the conditions of {title}."),
        ),
    };
    stalled.describe(finding, worker.old_machines())
}

pub fn never_deleted(workers: &[Target]) -> Finding {
    let message = format!("The deletion of {} does not finish.", Target::few(workers));
    let fix = "Read the condition Deleting on it and on its Machines.";
    RULE.warning(message, fix)
        .targets(workers.iter().map(|row| &row.name))
}

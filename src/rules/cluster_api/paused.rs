use super::workers::StalledWorker;
use crate::projects::cluster_api::api::kinds::PAUSED;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("paused"),
    cause: "The Cluster, or a MachineDeployment that is upgrading, is paused",
    fix: "Clear `spec.paused` and the annotation",
};

pub fn of_cluster() -> Finding {
    let fix = format!(
        "Unset spec.paused, and remove the annotation {PAUSED}. All pending changes are then applied, including deletions."
    );
    RULE.warning("The Cluster is paused, so nothing is written.", fix)
}

pub fn of_worker(stalled: &StalledWorker<'_>) -> Finding {
    let message = format!(
        "{} is paused, so the Machines of {} are not replaced and it does not finish.",
        stalled.title, stalled.name
    );
    let fix = format!(
        "Unset spec.paused on it, and remove its annotation {PAUSED}. Its Machines are then replaced."
    );
    stalled.describe(RULE.warning(message, fix), stalled.worker.old_machines())
}

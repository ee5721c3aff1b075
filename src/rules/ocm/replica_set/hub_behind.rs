use crate::projects::ocm::replica_set::observations::{Lag, Sign};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("hub-behind"),
    cause: "A wave is due, or the stored status is wrong, and nothing has changed for five minutes. It is an error if the ClusterManager has the feature gate off",
    fix: "Check the controller, its feature gate and its log",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, lag: &Lag) -> Finding {
    let sign = match lag.sign {
        Sign::WritesRefused => return writes_refused(rollout, lag),
        Sign::WaveOverdue => "The next wave should have started",
        Sign::StatusOutdated => "The stored status disagrees with the ManifestWorks",
    };
    let message = format!(
        "{sign}, and the last change seen is {} old. Unless something has only just changed, the hub's controller is not acting.",
        words::span(lag.quiet)
    );
    let fix = "Check that the hub's work controller runs, and that the ClusterManager enables the ManifestWorkReplicaSet feature gate.";
    RULE.warning(message, fix).at(&rollout.set.object, "status")
}

fn writes_refused(rollout: &LoadedReplicaSet<'_>, lag: &Lag) -> Finding {
    let conditions = rollout.set.stored_status().conditions.into_iter();
    let said: Vec<String> = conditions
        .map(|(kind, reason)| format!("{kind} {reason}"))
        .collect();
    let message = format!(
        "The next wave should have started {} ago. The stored status ({}) matches the ManifestWorks, so the controller has run, and most likely its writes are rejected.",
        words::span(lag.quiet),
        said.join(", ")
    );
    let fix = "Read the log of the hub's work controller: a webhook, a quota or a missing cluster namespace can reject a ManifestWork.";
    RULE.warning(message, fix).at(&rollout.set.object, "status")
}

pub fn gate_off(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let message = "The ClusterManager does not enable the feature gate ManifestWorkReplicaSet, so no controller acts on this rollout.";
    let fix = "Add {feature: ManifestWorkReplicaSet, mode: Enable} to its spec.workConfiguration.featureGates. That starts every ManifestWorkReplicaSet on the hub.";
    let manager = rollout.inventory.settings.gate_off;
    RULE.error(message, fix).at(
        manager.unwrap_or(&rollout.set.object),
        "spec.workConfiguration",
    )
}

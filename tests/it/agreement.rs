//! Complete needs the hub's agreement, in every controller.

use serde_json::{Value, json};

use crate::support::Work::Succeeded;
use crate::support::hub::{JUST_NOW, LONG_AGO, SET};
use crate::support::{Hub, Objects, items, text};

pub fn condition(kind: &str, status: &str, reason: &str) -> Value {
    json!([{"type": kind, "status": status, "reason": reason, "message": "the hub's words", "lastTransitionTime": LONG_AGO}])
}

fn phase_and_codes(hub: &Objects) -> String {
    let rollout = hub.plan("");
    let codes = items(&rollout["findings"])
        .iter()
        .map(|it| text(&it["code"]));
    Vec::from_iter([text(&rollout["phase"])].into_iter().chain(codes)).join(" ")
}

#[test]
fn a_failure_in_the_rollouts_own_status_is_quoted_and_makes_it_stuck() {
    for (case, kind, (condition_kind, status, reason)) in [
        (
            "fleet/all-up-to-date",
            "ClusterResourcePlacement",
            (
                "ClusterResourcePlacementScheduled",
                "False",
                "InvalidResourceSelectors",
            ),
        ),
        (
            "karmada/steady-state",
            "MultiClusterService",
            ("ServiceApplied", "False", "ServiceAppliedFailed"),
        ),
        (
            "cluster-api/up-to-date",
            "Cluster",
            ("TopologyReconciled", "False", "ReconcileFailed"),
        ),
        (
            "gardener/rollout-complete",
            "MachineDeployment",
            ("ReplicaFailure", "True", "FailedCreate"),
        ),
    ] {
        let hub = Objects::case(case);
        assert_eq!(phase_and_codes(&hub), "Complete", "{case}");
        let hub = hub.set(
            kind,
            "status/conditions",
            condition(condition_kind, status, reason),
        );
        assert_eq!(phase_and_codes(&hub), "Stuck hub-reports-failure", "{case}");
        hub.run("explain")
            .prints("Cause: The hub reports a failure")
            .prints("the hub's words");
    }
}

#[test]
fn conditions_of_an_earlier_generation_are_no_good_news() {
    for (case, kind, condition_kind) in [
        (
            "fleet/all-up-to-date",
            "ClusterResourcePlacement",
            "ClusterResourcePlacementScheduled",
        ),
        ("cluster-api/up-to-date", "Cluster", "TopologyReconciled"),
    ] {
        let at = |generation: u8| {
            let hub = Objects::case(case)
                .set(
                    kind,
                    "status/conditions",
                    condition(condition_kind, "True", "Fine"),
                )
                .set(kind, "status/conditions/0/observedGeneration", 1)
                .set(kind, "metadata/generation", generation);
            phase_and_codes(&hub)
        };
        assert_eq!([at(1), at(2)], ["Complete", "Progressing hub-disagrees"]);
    }
}

#[test]
fn a_worker_that_is_short_of_machines_is_not_done() {
    let hub =
        Objects::case("cluster-api/up-to-date").set("MachineDeployment", "status/readyReplicas", 0);
    hub.run("plan")
        .prints("Progressing")
        .prints("has 0 of 1 machines ready");
}

#[test]
fn an_ocm_status_that_lags_is_waited_for_and_then_stuck() {
    let lagging = |hub: Hub| {
        let conditions = condition("ManifestworkApplied", "False", "Processing");
        hub.build().set(SET, "status/conditions", conditions)
    };
    let done = || Hub::new(2, &[Succeeded; 2]);
    assert_eq!(
        phase_and_codes(&lagging(done())),
        "Progressing hub-disagrees"
    );
    assert_eq!(
        phase_and_codes(&lagging(done().long_ago())),
        "Stuck hub-behind"
    );
}

/// A fourth cluster was labelled into the Placement at `time`, and its decisions lack it.
pub fn with_undecided_cluster(time: &str) -> Objects {
    let written = json!([{"time": time, "fieldsV1": {"f:metadata": {"f:labels": {"f:env": {}}}}}]);
    let late = Hub::new(4, &[]).build().only("ManagedCluster/c4");
    let late = late.set("ManagedCluster", "metadata/managedFields", written);
    Hub::new(3, &[Succeeded; 3]).build().and(late)
}

#[test]
fn decisions_are_stale_only_once_the_edit_is_minutes_old() {
    let at = |time| phase_and_codes(&with_undecided_cluster(time));
    assert_eq!(at(JUST_NOW), "Progressing hub-disagrees");
    assert_eq!(at(LONG_AGO), "Stuck decisions-stale");
}

//! Each kind of stall, with its evidence.

use serde_json::{Value, json};

use super::{LONG_AGO, PENDING_HOOKS, at_rest, condition, hub, verdict};
use crate::support::{Objects, actions, pipe};

fn hooks_block(hub: Objects, what: &str) -> Objects {
    let message = format!("Following hooks are blocking {what}");
    let reconciled = condition("TopologyReconciled", "False", "ClusterUpgrading", &message);
    hub.set("Cluster", "status/conditions", json!([reconciled]))
}

#[test]
fn each_step_of_a_deletion_has_its_own_advice() {
    for (kind, status, reason, advice) in [
        (
            "Deleting",
            "True",
            "WaitingForPreDrainHook",
            "controller that owns the hook",
        ),
        ("Deleting", "True", "DrainingNode", "PodDisruptionBudget"),
        (
            "Deleting",
            "True",
            "WaitingForVolumeDetach",
            "storage driver",
        ),
        (
            "Deleting",
            "True",
            "WaitingForInfrastructureDeletion",
            "provider's object",
        ),
        (
            "DrainingSucceeded",
            "False",
            "Draining",
            "PodDisruptionBudget",
        ),
    ] {
        let conditions = json!([condition(kind, status, reason, "the culprit")]);
        let hub = hub("drain-is-blocked").set("Machine/web-a", "status/conditions", conditions);
        hub.run("explain").prints(advice).prints("the culprit");
    }
}

#[test]
fn the_first_unmet_condition_of_a_machine_is_quoted_also_from_a_snapshot() {
    let conditions = json!([
        condition("NodeHealthy", "Unknown", "NoNode", "a symptom"),
        condition("InfrastructureReady", "False", "NotReady", "out of quota"),
        condition("BootstrapConfigReady", "True", "Ready", ""),
    ]);
    let hub = hub("new-machine-never-boots").set(
        "Machine/web-new",
        "status",
        json!({"v1beta2": {"conditions": conditions}}),
    );
    let run = pipe("explain -f -", hub.run("snapshot").exits(0).stdout).prints("out of quota");
    assert!(!run.stdout.contains("a symptom"));
    assert_eq!(verdict(&hub.plan("--stuck-after 4h")), "Progressing");
}

#[test]
fn a_control_plane_at_rest_may_have_machines_with_no_node() {
    let no_node = |hub: Objects| {
        verdict(
            &hub.set("Machine/cp-a", "status/nodeInfo", Value::Null)
                .plan(""),
        )
    };
    assert_eq!(
        no_node(hub("control-plane-says-why-it-waits")),
        "Stuck machine-not-joined control-plane-stalled"
    );
    assert_eq!(no_node(at_rest()), "Complete");
    let going = at_rest().set("Machine/cp-a", "metadata/deletionTimestamp", LONG_AGO);
    assert_eq!(verdict(&going.plan("")), "Stuck machine-deletion-blocked");
}

#[test]
fn a_held_workers_machine_is_only_a_warning() {
    let hub = hub("quiet-new-machine-is-booting").set(
        "Machine/batch-a",
        "metadata/deletionTimestamp",
        LONG_AGO,
    );
    assert_eq!(
        verdict(&hub.plan("")),
        "Progressing machine-deletion-blocked"
    );
    hub.run("plan --fail-on errors").exits(0);
}

#[test]
fn a_worker_that_has_left_is_stuck_on_its_drain() {
    let hub = hub("drain-is-blocked")
        .without("MachineDeployment/batch")
        .set("Cluster", "spec/topology/workers", Value::Null)
        .set("MachineDeployment", "metadata/deletionTimestamp", LONG_AGO);
    assert_eq!(verdict(&hub.plan("")), "Stuck machine-deletion-blocked");
}

#[test]
fn a_worker_is_paused_by_annotation_and_on_delete_in_either_version() {
    let with = |path: &str, value: &str| {
        let hub = hub("worker-is-paused").set("MachineDeployment", "spec/paused", false);
        verdict(&hub.set("MachineDeployment", path, value).plan(""))
    };
    assert_eq!(
        with("metadata/annotations/cluster.x-k8s.io~paused", ""),
        "Stuck paused"
    );
    assert_eq!(
        with("spec/strategy/type", "OnDelete"),
        "Stuck worker-on-delete"
    );
    assert_eq!(
        with("spec/strategy/type", "RollingUpdate"),
        "Progressing worker-stalled"
    );
}

#[test]
fn an_old_machine_of_another_build_is_no_mismatch() {
    let hub = hub("kubelet-version-never-matches").set("Machine", "spec/version", "v1.32.8+k0s");
    assert_eq!(verdict(&hub.plan("--stuck-after 4h")), "Progressing");
}

#[test]
fn a_hook_can_hold_the_creation_or_the_end() {
    let new = at_rest()
        .only("Cluster")
        .and(at_rest().only("ClusterClass"));
    let new = new.set("Cluster", "spec/controlPlaneRef", Value::Null);
    assert_eq!(actions(&new.plan("")).len(), 3);
    let held = hooks_block(
        new,
        "Cluster topology creation: BeforeClusterCreate: no budget",
    );
    assert_eq!(verdict(&held.plan("")), "Stuck hook-blocks");
    held.run("explain")
        .prints("nothing is created")
        .prints("no budget");

    let owed = at_rest().set(
        "Cluster",
        PENDING_HOOKS,
        "AfterClusterUpgrade,AfterWorkersUpgrade",
    );
    assert_eq!(verdict(&owed.plan("")), "Progressing hub-disagrees");
    assert_eq!(
        verdict(&hooks_block(owed, "upgrade: AfterWorkersUpgrade").plan("")),
        "Stuck hook-blocks"
    );
}

#[test]
fn failing_passes_are_told_unless_the_model_explains_them() {
    let failing = hub("every-pass-fails").only("Cluster").0[0]["status"].clone();
    let with_failure =
        |hub: Objects| verdict(&hub.set("Cluster", "status", failing.clone()).plan(""));
    assert_eq!(
        with_failure(hub("worker-is-paused")),
        "Stuck hub-reports-failure paused"
    );
    assert_eq!(
        with_failure(at_rest().set("Cluster", super::VERSION, "v1.34.0")),
        "Stuck no-upgrade-plan"
    );
}

#[test]
fn a_machine_has_joined_if_it_has_a_node_or_its_worker_counts_it_ready() {
    let hub = || Objects::case("cluster-api/up-to-date");
    assert_eq!(verdict(&hub().plan("")), "Complete");
    let bare = hub().set("Machine", "status", json!({}));
    assert_eq!(verdict(&bare.plan("")), "Complete");
    let short = bare.set("MachineDeployment/md-0", "status/readyReplicas", 0);
    assert_eq!(verdict(&short.plan("")), "Stuck machine-not-joined");
}

#[test]
fn with_no_plan_not_even_a_deletion_is_under_way() {
    let hub = Objects::case("cluster-api/minor-skipped-without-version-list");
    assert_eq!(verdict(&hub.plan("")), "Stuck no-upgrade-plan");
}

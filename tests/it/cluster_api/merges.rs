//! Merges that must not pass a gate in silence.

use serde_json::{Value, json};

use super::{LONG_AGO, VERSION, WORKERS, at_rest, condition};
use crate::support::{Folder, Objects, Run, diff, edit};

const PLANE: &str = "KubeadmControlPlane";
const AFTER: &str = "spec/rollout/after";

fn since(hub: &Objects, previous: &Objects, change: &Objects) -> Run {
    let folder = Folder::new();
    let previous = folder.write("old.json", previous.json());
    diff(
        hub,
        change,
        &format!("--previous {previous} --fail-on deletes"),
    )
}

#[test]
fn a_direct_edit_of_what_the_topology_owns_is_not_judged() {
    let hub = at_rest();
    for (which, path, value) in [
        ("MachineDeployment", "spec/replicas", json!(0)),
        ("MachineDeployment", AFTER, json!(LONG_AGO)),
        (PLANE, "spec/replicas", json!(5)),
        (PLANE, AFTER, json!(LONG_AGO)),
        ("Machine/web", "spec/providerID", json!("other")),
    ] {
        let (old, new) = (
            hub.clone().only(which).manifests(),
            edit(&hub, which, path, value),
        );
        since(&hub, &old, &new).exits(1).prints("not-judged");
        diff(&hub, &new, "--fail-on deletes")
            .exits(1)
            .prints("not-judged");
        since(&hub, &old, &old).exits(0);
    }
}

#[test]
fn an_edit_of_a_field_that_is_not_kept_shows_against_the_previous_manifest() {
    let hub = at_rest();
    let (plain, rolled) = (
        hub.clone().only(PLANE).manifests(),
        edit(&hub, PLANE, AFTER, LONG_AGO),
    );
    let labelled = |it: &Objects| it.clone().set(PLANE, "metadata/labels/team", "a");
    since(&hub, &rolled, &rolled).exits(0);
    since(&hub, &rolled, &labelled(&rolled)).exits(0);
    since(&hub, &rolled, &plain).exits(1).prints("not-judged");
    since(&hub, &plain, &labelled(&rolled))
        .exits(1)
        .prints("not-judged");
}

#[test]
fn releasing_or_deepening_a_held_scale_down_deletes() {
    let replicas = format!("{WORKERS}/0/replicas");
    let defer = format!("{WORKERS}/0/metadata/annotations/topology.cluster.x-k8s.io~defer-upgrade");
    let hook = "metadata/annotations/before-upgrade.hook.cluster.cluster.x-k8s.io~backup";
    for (hold, value) in [
        ("spec/paused", json!(true)),
        (&defer, json!("")),
        (hook, json!("")),
    ] {
        let hub = at_rest()
            .set("MachineDeployment", "spec/replicas", 3)
            .set("Cluster", &format!("{WORKERS}/1/replicas"), 3)
            .set("Cluster", &replicas, 2)
            .set("Cluster", VERSION, "v1.32.8")
            .set("Cluster", hold, value);
        let old = hub.clone().only("Cluster").manifests();
        let merge =
            |path: &str, value: Value| since(&hub, &old, &edit(&hub, "Cluster", path, value));
        merge("metadata/labels/team", json!("a")).exits(0);
        merge(hold, Value::Null)
            .exits(1)
            .prints("note machines-removed");
        merge(&replicas, json!(0))
            .exits(1)
            .prints("note machines-removed");
    }
}

#[test]
fn a_pause_with_only_replicas_pending_is_stuck() {
    let hub = at_rest();
    let paused = edit(&hub, "Cluster", "spec/paused", true);
    diff(&hub, &paused, "--fail-on stuck").exits(0);
    for part in [&format!("{WORKERS}/0"), "spec/topology/controlPlane"] {
        let scaled = paused
            .clone()
            .set("Cluster", &format!("{part}/replicas"), 5);
        diff(&hub, &scaled, "--fail-on stuck")
            .exits(1)
            .prints("error paused");
    }
}

#[test]
fn a_fault_only_puts_off_the_deletion_of_a_removed_worker() {
    let failed = condition("TopologyReconciled", "False", "ReconcileFailed", "boom");
    for hub in [
        at_rest().set("Cluster", "status/conditions", json!([failed])),
        at_rest().set("ClusterClass", "metadata/generation", 99),
    ] {
        let label = edit(&hub, "Cluster", "metadata/labels/team", "a");
        diff(&hub, &label, "--fail-on deletes").exits(0);
        diff(
            &hub,
            &edit(&hub, "Cluster", WORKERS, json!([])),
            "--fail-on deletes",
        )
        .exits(1)
        .prints("once the hub reconciles the Cluster again");
    }
}

#[test]
fn removing_a_worker_that_a_dump_in_mid_upgrade_lacks_is_unknown() {
    let upgrading = condition("TopologyReconciled", "False", "ClusterUpgrading", "");
    let whole = at_rest().set("Cluster", "status/conditions", json!([upgrading]));
    let entries = whole.clone().only("Cluster").list()["items"][0]["spec"]["topology"]["workers"]["machineDeployments"].clone();
    let mut with_absent = entries.as_array().unwrap().clone();
    let mut absent = with_absent[0].clone();
    absent["name"] = json!("absent");
    with_absent.push(absent);
    let hub = whole.set("Cluster", WORKERS, with_absent);

    let label = edit(&hub, "Cluster", "metadata/labels/team", "a");
    diff(&hub, &label, "--fail-on deletes").exits(0);
    diff(
        &hub,
        &edit(&hub, "Cluster", WORKERS, entries),
        "--fail-on deletes",
    )
    .exits(1)
    .prints("input-incomplete");
}

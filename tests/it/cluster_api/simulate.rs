//! Whole runs, and how far a bad release gets.

use serde_json::{Value, json};

use super::{VERSION, WORKERS, at_rest, hub, verdict};
use crate::support::{Folder, Objects, actions, diff, edit, items};

fn upgrading() -> Objects {
    at_rest().set("Cluster", VERSION, "v1.32.8")
}

fn simulate(hub: &Objects, flags: &str) -> Value {
    hub.run(&format!("simulate -o json {flags}")).rollout()
}

fn waves(rollout: &Value) -> Vec<String> {
    items(&rollout["waves"])
        .iter()
        .map(|wave| actions(wave).join(", "))
        .collect()
}

#[test]
fn an_upgrade_is_a_wave_for_each_target_and_deletes_none() {
    let upgrade = edit(&at_rest(), "Cluster", VERSION, "v1.32.8");
    let rollout = diff(&at_rest(), &upgrade, "-o json --fail-on deletes,stuck")
        .exits(0)
        .rollout();
    assert_eq!(
        waves(&rollout),
        ["update control-plane", "update web", "update batch"]
    );
    assert_eq!(rollout["blastRadius"]["reached"], 1);
    assert_eq!(rollout["blastRadius"]["noticed"], false);
    diff(&at_rest(), &upgrade, "").prints("a release whose machines join reaches every target");
}

#[test]
fn the_last_target_can_fail_or_fall_silent_too() {
    assert_eq!(
        verdict(&simulate(&upgrading(), "--fail batch")),
        "Stuck machine-not-joined"
    );
    assert_eq!(
        verdict(&simulate(&upgrading(), "--offline batch")),
        "Stuck worker-stalled"
    );
    upgrading()
        .run("simulate --fail batch --fail-on failed")
        .exits(1);
    let slow = simulate(&upgrading(), "--slow web=2h");
    assert_eq!(
        (verdict(&slow), &slow["simulation"]["totalSeconds"]),
        ("Complete".into(), &json!(7800))
    );
}

#[test]
fn a_new_worker_comes_after_the_control_plane_and_must_answer() {
    let hub = upgrading().set("Cluster", &format!("{WORKERS}/1/name"), "gpu");
    let hub = hub.set("Cluster", "status", Value::Null).set(
        "MachineDeployment",
        "metadata/finalizers",
        json!(["a"]),
    );
    let run = simulate(&hub, "");
    assert_eq!(
        waves(&run),
        [
            "delete batch, update control-plane",
            "create gpu, update web"
        ]
    );
    assert_eq!(verdict(&run), "Complete");
    for flags in ["--fail gpu", "--offline gpu", "--offline batch"] {
        assert_eq!(simulate(&hub, flags)["phase"], "Stuck", "{flags}");
    }
}

#[test]
fn a_bad_release_passes_a_worker_that_keeps_no_old_machine() {
    let at_workers = || {
        upgrading()
            .set("KubeadmControlPlane", "spec/version", "v1.32.8")
            .set("KubeadmControlPlane", "status/version", "v1.32.8")
    };
    let reached = |hub: Objects| simulate(&hub, "--bad-release")["blastRadius"]["reached"].clone();
    assert_eq!(reached(at_workers()), 1);
    let limit = "spec/rollout/strategy/rollingUpdate/maxUnavailable";
    assert_eq!(
        reached(at_workers().set("MachineDeployment", limit, "50%")),
        1
    );
    assert_eq!(
        reached(at_workers().set("MachineDeployment", limit, "100%")),
        2
    );
    let empty = at_workers()
        .without("Machine/web")
        .set("MachineDeployment/web", "status/replicas", 0)
        .set("MachineDeployment/web", "spec/replicas", 0)
        .set("Cluster", &format!("{WORKERS}/0/replicas"), 0);
    assert_eq!(reached(empty), 2);
}

#[test]
fn a_stalled_machine_stays_so_unless_it_recovers() {
    let failed = at_rest().set("MachineDeployment/web", "status/failureMessage", "no quota");
    for hub in [
        hub("new-machine-never-boots"),
        hub("drain-is-blocked"),
        hub("template-rollout-stalls"),
        failed,
    ] {
        assert_ne!(simulate(&hub, "")["phase"], "Complete");
        assert_eq!(verdict(&simulate(&hub, "--recover")), "Complete");
    }
    assert_eq!(
        verdict(&simulate(&hub("quiet-new-machine-is-booting"), "")),
        "Complete"
    );
}

#[test]
fn what_needs_a_person_does_not_recover() {
    let worker = |path, value: Value| upgrading().set("MachineDeployment/web", path, value);
    for (hub, end, count) in [
        (worker("spec/paused", json!(true)), "Stuck paused", 2),
        (
            worker("spec/rollout/strategy/type", json!("OnDelete")),
            "Stuck worker-on-delete",
            2,
        ),
        (hub("every-pass-fails"), "Stuck hub-reports-failure", 0),
        (hub("last-hook-blocks"), "Stuck hook-blocks", 0),
        (
            hub("version-raised-mid-upgrade"),
            "Stuck upgrade-deferred",
            0,
        ),
    ] {
        let run = simulate(&hub, "--recover");
        assert_eq!((verdict(&run).as_str(), waves(&run).len()), (end, count));
    }
}

#[test]
fn a_removed_cluster_takes_every_target_with_it() {
    let folder = Folder::new();
    let previous = folder.write("old.json", at_rest().only("Cluster").manifests().json());
    let run = diff(
        &at_rest(),
        &Objects::default(),
        &format!("--previous {previous} --fail-on deletes -o json"),
    );
    assert_eq!(
        waves(&run.exits(1).rollout()),
        ["delete batch, delete control-plane, delete web"]
    );
}

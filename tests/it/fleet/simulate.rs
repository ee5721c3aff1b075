//! Whole runs, and how far a bad release gets.

use serde_json::json;

use super::hub::*;
use crate::support::{Folder, Objects, Run, codes, diff, edit};

fn simulate(hub: &Objects, change: &Objects, flags: &str) -> Run {
    let folder = Folder::new();
    let hub = folder.write("hub.json", hub.json());
    change.run(&format!("simulate -o json {flags} -f {hub}"))
}

fn new_image() -> Objects {
    deployment().set("Deployment", IMAGE, "web:2")
}

fn external_name() -> Objects {
    in_shop(
        "v1",
        "Service",
        "spec",
        json!({"type": "ExternalName", "externalName": "example.com"}),
    )
}

#[test]
fn only_a_fault_in_a_tracked_object_stops_a_bad_release() {
    let new_config = config().set("ConfigMap", "data/a", "3");
    let job = in_shop("batch/v1", "Job", "spec", json!({}));
    for (change, reached) in [
        (new_image(), 1),
        (new_config.clone(), 3),
        (new_image().and(new_config), 3),
        (job, 3),
        (
            in_shop(
                "v1",
                "Service",
                "spec",
                json!({"selector": {"app": "typo"}}),
            ),
            3,
        ),
        (external_name(), 3),
        (
            in_shop(
                "policy/v1",
                "PodDisruptionBudget",
                "spec",
                json!({"minAvailable": 9}),
            ),
            3,
        ),
    ] {
        let blast = diff(&settled(), &change, "-o json").rollout()["blastRadius"].take();
        assert_eq!(
            (&blast["reached"], &blast["noticed"]),
            (&json!(reached), &json!(reached == 1))
        );
    }
}

#[test]
fn a_pending_release_is_judged_by_its_older_snapshot() {
    let hub = settled().set(BINDING, "spec/resourceSnapshotName", "web-0-snapshot");
    let older = snapshot(0, false, selected().set("Deployment", IMAGE, "web:0"));
    let gate = "simulate --bad-release --max-blast 1";
    hub.run(gate).exits(1).prints("may change ConfigMap");
    hub.and(older).run(gate).exits(0);
}

#[test]
fn an_untrackable_object_adds_the_waiting_period_to_each_wave() {
    let takes = |change: &Objects| {
        simulate(&settled(), change, "").rollout()["simulation"]["totalSeconds"].take()
    };
    assert_eq!(takes(&new_image()), 3 * 300);
    assert_eq!(takes(&external_name()), 3 * 361);
    assert_eq!(
        takes(&in_shop("batch/v1", "Job", "spec", json!({}))),
        3 * 361
    );
}

#[test]
fn each_way_to_keep_the_slot_has_its_own_cause() {
    let dead = without_heartbeat(settled(), "b");
    for (hub, flags, code) in [
        (&settled(), "--fail site=b", "clusters-not-ready"),
        (&settled(), "--offline b", "agent-silent"),
        (&dead, "", "cluster-unavailable"),
    ] {
        let run = simulate(hub, &new_image(), flags);
        assert_eq!(waves(&run), "update a; update b");
        assert_eq!(run.rollout()["phase"], "Stuck");
        assert_eq!(codes(&run.json()), [code]);
    }
    assert_eq!(
        simulate(&dead, &new_image(), "--recover").rollout()["phase"],
        "Complete"
    );
}

#[test]
fn a_new_apply_strategy_holds_the_run_only_for_a_moment() {
    let path = "spec/strategy/applyStrategy/whenToApply";
    let change = edit(&settled(), PLACEMENT, path, "IfNotDrifted").and(new_image());
    let run = simulate(&settled(), &change, "");
    assert_eq!(waves(&run), "update a; update b; update c");
    assert_eq!(run.rollout()["phase"], "Complete");
}

#[test]
fn a_snapshot_that_is_due_has_no_known_end() {
    let path =
        "metadata/annotations/kubernetes-fleet.io~next-resource-snapshot-candidate-detection-time";
    let hub = settled().set(SNAPSHOT, path, "2026-09-14T11:59:55Z");
    assert_eq!(hub.plan("")["phase"], "Progressing");
    assert_eq!(hub.run("simulate -o json").rollout()["phase"], "Unknown");
}

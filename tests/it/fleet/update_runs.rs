//! The strategy External.

use serde_json::json;

use super::hub::*;
use crate::support::{Objects, diff, edit, text};

fn phase(hub: &Objects) -> String {
    text(&hub.plan("")["phase"]).into()
}

#[test]
fn the_run_and_not_the_bindings_gives_the_phase() {
    assert_eq!(phase(&ended("True")), "Complete");
    assert_eq!(phase(&ended("False")), "Stuck");
    assert_eq!(phase(&ended("True").without(RUN)), "Unknown");
    assert_eq!(phase(&ended("True").without(SNAPSHOT)), "Unknown");
    assert_eq!(phase(&staged("UpdateRunStuck")), "Stuck");
    let moving = staged("").set(RUN, "status/conditions/0/status", "True");
    assert_eq!(phase(&moving), "Progressing");
    assert_eq!(moving.run("simulate -o json").rollout()["phase"], "Unknown");
    moving.run("simulate --bad-release --max-blast 1").exits(1);
}

#[test]
fn an_approval_passes_only_at_the_requests_generation() {
    let with_request = |generation: u8| {
        staged("UpdateRunWaiting").and(one(json!({
            "apiVersion": API, "kind": "ClusterApprovalRequest", "metadata": {"name": "after-canary", "generation": generation},
            "status": {"conditions": [condition("Approved", "True", "Fine")]},
        })))
    };
    with_request(2).run("explain").prints("after-canary");
    assert_eq!(phase(&with_request(1)), "Progressing");
}

#[test]
fn an_edit_starts_nothing_and_a_new_run_needs_its_strategy() {
    let hub = ended("True");
    let change = deployment().set("Deployment", IMAGE, "web:2");
    diff(&hub, &change, "--fail-on changes")
        .exits(0)
        .prints("next update run");
    let run = edit(&hub, RUN, "metadata/name", "run-2");
    diff(&hub, &run, "--fail-on changes")
        .exits(1)
        .prints("the stages of the new update run are not known");
}

#[test]
fn the_next_run_deletes_from_a_dropped_cluster() {
    let moving = staged("").set(RUN, "status/conditions/0/status", "True");
    for hub in [ended("True"), ended("False"), moving] {
        let resized = |number: u8| {
            let change = edit(&hub, PLACEMENT, "spec/policy/numberOfClusters", number);
            diff(&hub, &change, "--fail-on deletes")
        };
        resized(4).exits(0);
        resized(2)
            .exits(1)
            .prints("ay delete from 1 cluster")
            .prints("drops a, so the next update run deletes");
    }
}

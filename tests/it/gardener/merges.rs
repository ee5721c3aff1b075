//! Merges that must not pass a gate in silence.

use serde_json::json;

use super::pool::*;
use crate::support::{Folder, Objects, diff, edit};

#[test]
fn a_direct_edit_of_a_set_or_a_machine_is_not_judged() {
    let pool = settled(3, 0, 1);
    for (which, path, value, same) in [
        (
            "MachineSet",
            "spec/replicas",
            json!(0),
            ("spec/minReadySeconds", json!(0)),
        ),
        (
            "Machine/m0",
            "spec/class/name",
            json!("v2"),
            ("metadata/labels/team", json!("a")),
        ),
    ] {
        let gated =
            |path, value| diff(&pool, &edit(&pool, which, path, value), "--fail-on deletes");
        gated(path, value).exits(1).prints("not-judged");
        gated(same.0, same.1).exits(0);
    }
}

#[test]
fn manual_orchestration_limits_nothing_before_a_node_is_selected() {
    let pool = settled(3, 0, 1).manual();
    let (release, gate) = (edit(&pool, DEPLOYMENT, CLASS, "v2"), "--max-blast 1");
    diff(&pool, &release, gate)
        .exits(1)
        .prints("manual-selection-unlimited");
    diff(
        &pool,
        &release,
        &format!("{gate} --waive manual-selection-unlimited"),
    )
    .exits(0);
    let simulate = format!("simulate --bad-release {gate}");
    due(3, 0, 1)
        .manual()
        .run(&simulate)
        .exits(1)
        .prints("manual-selection-unlimited");
    pool.run(&simulate).exits(0);
}

#[test]
fn an_edit_of_the_selector_is_not_predicted() {
    let pool = settled(3, 0, 1);
    let relabelled = edit(&pool, DEPLOYMENT, "spec/template/metadata/labels/tier", "a");
    diff(&pool, &relabelled, "--fail-on unknown").exits(0);
    let reselected = relabelled.set(DEPLOYMENT, "spec/selector/matchLabels/tier", "a");
    diff(&pool, &reselected, "--fail-on unknown")
        .exits(1)
        .prints("MachineDeployment's selector is edited");
}

#[test]
fn a_removed_deployment_has_no_strategy_after() {
    let (pool, folder) = (settled(3, 0, 1), Folder::new());
    let previous = folder.write("old.json", pool.clone().only(DEPLOYMENT).json());
    diff(
        &pool,
        &Objects::default(),
        &format!("--previous {previous}"),
    )
    .prints("maxSurge 0\n\n");
}

#[test]
fn negative_replicas_are_told_in_plain_words() {
    let pool = settled(3, 0, 1);
    diff(&pool, &edit(&pool, DEPLOYMENT, "spec/replicas", -1), "")
        .refuses("spec.replicas must be an integer from 0 to 65535");
}

#[test]
fn a_timeout_that_comes_with_a_release_does_not_reach_old_machines() {
    let timeout = "inPlaceUpdateTimeout";
    let pool = due(1, 0, 1).set(DEPLOYMENT, &format!("spec/template/spec/{timeout}"), "1m");
    pool.run("simulate --fail-on failed").exits(0);
    pool.set("Machine/m0", &format!("spec/{timeout}"), "1m")
        .run("simulate --fail-on failed")
        .exits(1);
}

//! One add-on as it stands.

use serde_json::{Value, json};

use super::*;
use crate::support::{actions, codes, items, pipe, text};

fn with_agent_down(since: &str) -> Objects {
    let down = json!({"type": "Available", "status": "False", "message": "no pod is ready", "lastTransitionTime": since});
    hub().set("ManagedClusterAddOn/edge-2", "status/conditions/2", down)
}

#[test]
fn an_agent_that_is_not_available_is_never_complete() {
    assert_eq!(hub().plan("")["phase"], "Complete");
    assert_eq!(
        with_agent_down("2026-09-14T11:58:00Z").plan("")["phase"],
        "Progressing"
    );
    let down = with_agent_down("2026-09-14T11:00:00Z");
    assert_eq!(down.plan("")["phase"], "CompleteWithFailures");
    down.run("explain --fail-on failed")
        .exits(1)
        .prints("no pod is ready");
}

#[test]
fn the_conditions_stand_in_for_works_that_are_not_loaded() {
    let bare = hub().without("ManifestWork");
    bare.run("plan")
        .prints("Complete")
        .prints("used as they are");
    assert_eq!(
        actions(&recorded("window-slides").without("ManifestWork").plan("")),
        ["update cluster3"]
    );
}

#[test]
fn a_hosted_work_counts_and_a_hook_does_not() {
    let work = "ManifestWork/edge-1";
    let failing = || {
        hub()
            .only(work)
            .set(work, "status/conditions/0/status", "False")
    };
    let hook = failing().set(work, "metadata/name", "addon-logs-pre-delete");
    assert_eq!(hub().and(hook).plan("")["phase"], "Complete");
    let labels = json!({"open-cluster-management.io/addon-name": "logs", "open-cluster-management.io/addon-namespace": "edge-3"});
    let hosted =
        failing()
            .set(work, "metadata/labels", labels)
            .set(work, "metadata/name", "hosting");
    let rollout = hub().and(hosted).plan("");
    let reasons = Vec::from_iter(
        items(&rollout["targets"])
            .iter()
            .map(|it| text(&it["reason"])),
    );
    assert_eq!(reasons, ["applied", "applied", "apply-failed", "applied"]);
}

#[test]
fn a_bad_soak_is_refused_as_v1beta1_and_stops_every_add_on_as_v1alpha1() {
    let bad = |objects| {
        with_strategy(
            objects,
            json!({"maxConcurrency": 1, "minSuccessTime": "1d"}),
        )
    };
    bad(manifest(CMA))
        .run("check")
        .exits(1)
        .prints("webhook rejects");
    let alpha = bad(release().only(CMA)).set(CMA, "metadata/name", "other");
    alpha.run("check").exits(1).prints("stops for every add-on");
    let rollout = hub()
        .without("ManagedClusterAddOn/edge-1")
        .and(alpha)
        .plan("cma/logs");
    assert_eq!(
        (text(&rollout["phase"]), actions(&rollout).len()),
        ("Stuck", 0)
    );
}

#[test]
fn v1beta1_needs_a_release_that_serves_it() {
    manifest(CMA).run("check --ocm-version 1.2").exits(0);
    manifest(CMA)
        .run("check --ocm-version 1.1")
        .exits(1)
        .prints("v1alpha1");
}

#[test]
fn check_needs_no_hub_and_fix_corrects_the_strategy() {
    release().run("check --fail-on warnings").exits(0);
    let quoted = with_strategy(release(), json!({"maxConcurrency": "2"}));
    quoted
        .run("check")
        .exits(1)
        .prints("no cluster gets new configs");
    pipe("check -f -", pipe("fix -f -", quoted.yaml()).stdout).exits(0);
    let untyped = release().set(CMA, "spec/installStrategy/type", Value::Null);
    untyped
        .run("check")
        .exits(1)
        .prints("ignored-strategy-block");
}

#[test]
fn missing_input_is_unknown_and_uninstalls_nothing() {
    let rollout = hub().only(CMA).and(hub().only(ADD_ON)).plan("");
    assert_eq!(
        (text(&rollout["phase"]), actions(&rollout).len()),
        ("Unknown", 0)
    );
    let unnamed = hub().set(CMA, "spec/defaultConfigs/0/name", "logs-v9");
    let report = unnamed.run("plan -o json").json();
    assert_eq!(codes(&report)[..2], ["input-incomplete", "config-missing"]);
}

#[test]
fn a_way_out_has_its_result_and_its_command() {
    recorded("max-failures-above-cluster-count")
        .run("explain")
        .prints("Raise maxFailures to 1")
        .prints("kubectl patch clustermanagementaddons.addon.open-cluster-management.io/addon18 --type json");
}

#[test]
fn a_cluster_has_a_story() {
    recorded("config-edited-in-place")
        .run("explain --cluster cluster4")
        .prints("AddOnDeploymentConfig addon7/info, as it was before an edit");
}

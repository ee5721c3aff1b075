//! Each hazard of an add-on, mostly on the states in which the real manager showed it.

use serde_json::{Value, json};

use super::*;
use crate::findings::{Input, Row, row};

fn merge(change: Objects) -> Input {
    Input(vec![hub(), change], "diff")
}

fn second_placement() -> Objects {
    hub()
        .only("Placement")
        .set("Placement", "metadata/name", "all")
}

/// The hub has a second Placement for the same clusters, and the merge names these.
fn naming(placements: &[&str]) -> Input {
    let decision = (hub().only("PlacementDecision"))
        .set("PlacementDecision", "metadata/name", "all-decision-1")
        .set(
            "PlacementDecision",
            "metadata/labels",
            json!({
                "cluster.open-cluster-management.io/placement": "all",
                "cluster.open-cluster-management.io/decision-group-index": "0",
            }),
        );
    let entry = |name: &&str| json!({"namespace": "platform", "name": name, "rolloutStrategy": {"type": "Progressive", "progressive": {"maxConcurrency": 1}}});
    let entries: Value = placements.iter().map(entry).collect();
    let change = release().set(CMA, "spec/installStrategy/placements", entries);
    Input(
        vec![hub().and(second_placement()).and(decision), change],
        "diff",
    )
}

pub fn add_on_rows() -> Vec<Row> {
    let sound = || recorded("new-template-progressive");
    let case = |code, severity, name| row(code, severity, recorded(name), sound());
    let configs = |names: &[&str]| {
        let configs: Value = names.iter().map(|it| config_named(it)).collect();
        hub().set(CMA, &format!("{ENTRY}/configs"), configs)
    };
    let soaking = || with_strategy(hub(), json!({"maxConcurrency": 1, "minSuccessTime": "10m"}));
    let new_placement = second_placement().manifests();
    let moved = manifest(CMA).set(CMA, &format!("{ENTRY}/name"), "all");
    let regrouped = manifest("Placement").set(
        "Placement",
        "spec/decisionStrategy",
        json!({"groupStrategy": {"clustersPerDecisionGroup": 2}}),
    );
    let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "spool", "namespace": "logs"}});
    let with_claim = hub().set(TEMPLATE, MANIFESTS, json!([claim]));
    vec![
        row(
            "config-edited-in-place",
            "error",
            merge(Objects::example("add-ons/debug")),
            merge(release()),
        ),
        row(
            "placement-renamed",
            "error",
            naming(&["all"]),
            naming(&["fleet", "all"]),
        ),
        row(
            "placement-recreated",
            "warning",
            merge(new_placement.and(moved)),
            naming(&["all"]),
        ),
        row(
            "decision-shuffle",
            "warning",
            merge(regrouped),
            merge(release()),
        ),
        row(
            "config-shadowed",
            "warning",
            configs(&["logs", "more"]),
            configs(&["logs"]),
        ),
        row(
            "soak-skipped",
            "warning",
            soaking().without(ADD_ON),
            soaking(),
        ),
        row(
            "data-loss",
            "error",
            Input(vec![with_claim, release()], "diff"),
            merge(release()),
        ),
        row(
            "hub-disagrees",
            "warning",
            hub().set(
                CMA,
                "status/installProgressions/0/conditions/0/status",
                "True",
            ),
            hub(),
        ),
        row(
            "degraded-counts-as-success",
            "warning",
            recorded("unhealthy-agent-counts-as-success"),
            recorded("new-template-with-no-strategy"),
        ),
        row(
            "unbounded-concurrency",
            "error",
            recorded("concurrency-unbounded"),
            recorded("concurrency-defaults-to-the-group-size"),
        ),
        row(
            "updates-not-staged",
            "error",
            recorded("config-removed-goes-everywhere"),
            recorded("renamed-copy-goes-everywhere"),
        ),
        row(
            "overlapping-placements",
            "error",
            recorded("overlap-stalls-the-earlier-placement"),
            recorded("last-placement-wins"),
        ),
        row("hub-behind", "warning", sound(), recorded("window-slides")),
        case(
            "updates-not-staged",
            "warning",
            "own-config-edit-skips-the-queue",
        ),
        case("config-missing", "error", "config-missing"),
        case("config-unsupported", "error", "own-config-unsupported"),
        case("config-unsupported", "error", "template-kind-not-declared"),
        case("soak-never-ends", "error", "relapse-soaks-for-ever"),
        case(
            "window-overrun",
            "warning",
            "earlier-names-exceed-the-window",
        ),
        case(
            "window-overrun",
            "warning",
            "timeout-halts-later-names-only",
        ),
        case("window-overrun", "warning", "install-ignores-the-strategy"),
        case("self-managed", "error", "self-managed"),
        case("apply-failed", "error", "apply-failure-is-no-failure"),
        case(
            "failed-holds-slot",
            "warning",
            "apply-failure-is-no-failure",
        ),
        case("agent-silent", "error", "silent-install-never-times-out"),
        case(
            "deadline-inherited",
            "warning",
            "fix-inherits-the-old-clock",
        ),
        case("placement-missing", "error", "placement-missing"),
        case("placement-empty", "error", "placement-emptied"),
        case(
            "invalid-value",
            "error",
            "quoted-number-freezes-every-placement",
        ),
        case("ignored-strategy-block", "warning", "install-type-left-out"),
        case("group-index-gap", "error", "group-index-gap"),
        case(
            "unknown-mandatory-group",
            "error",
            "mandatory-group-misspelled",
        ),
        case(
            "mandatory-group-failed",
            "error",
            "mandatory-group-timed-out",
        ),
        case(
            "max-failures-breached",
            "error",
            "max-failures-above-cluster-count",
        ),
        case(
            "max-failures-reset",
            "error",
            "max-failures-above-cluster-count",
        ),
        case(
            "timeout-halts-rollout",
            "error",
            "timeout-outside-mandatory-group",
        ),
        case("cluster-failed", "warning", "timeout-tolerated"),
    ]
}

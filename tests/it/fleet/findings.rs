//! The rows of its codes.

use serde_json::{Value, json};

use super::hub::{RUN, binding as bound, condition, ended, settled, staged, without_heartbeat};
use crate::findings::{Row, row};
use crate::support::Objects;

pub fn fleet_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("fleet/{name}"));
    let (done, placement, binding) = (
        || case("all-up-to-date"),
        "ClusterResourcePlacement",
        "ClusterResourceBinding",
    );
    let surge = || case("eviction-frees-surge-slot").without("ClusterResourcePlacementEviction");
    let to_zero = |hub: Objects| {
        hub.set(placement, "spec/policy", json!({"placementType": "PickN"}))
            .set(binding, "spec/state", "Unscheduled")
    };
    let overrides = || case("override-changes-matching-clusters");
    let applying = |since: &str| {
        let report = condition("Applied", "False", "ApplyInProgress");
        let which = "ClusterResourceBinding/web-a";
        settled().set(which, "status/conditions/0", report).set(
            which,
            "status/conditions/0/lastTransitionTime",
            since,
        )
    };
    let (long_ago, just_now) = ("2026-09-01T08:00:00Z", "2026-09-01T11:59:00Z");
    let waiting = || staged("UpdateRunWaiting");
    vec![
        row(
            "cluster-unavailable",
            "error",
            without_heartbeat(applying(just_now), "a"),
            without_heartbeat(settled(), "a"),
        ),
        row(
            "agent-silent",
            "error",
            applying(long_ago),
            applying(just_now),
        ),
        row(
            "approval-pending",
            "error",
            waiting(),
            waiting().set(
                RUN,
                "status/stagesStatus/0/afterStageTaskStatus",
                Value::Null,
            ),
        ),
        row("update-run-failed", "error", ended("False"), ended("True")),
        row(
            "update-run-needed",
            "error",
            ended("True").and(bound("d").set(binding, "spec/state", "Scheduled")),
            ended("True"),
        ),
        row(
            "paused",
            "error",
            waiting().set(RUN, "spec/state", Value::Null),
            waiting(),
        ),
        row(
            "clusters-not-ready",
            "error",
            case("failed-update-halts-rollout"),
            case("second-wave-after-first-is-ready"),
        ),
        row(
            "max-unavailable-zero",
            "error",
            case("max-unavailable-zero-is-stuck"),
            case("defaults-round-up"),
        ),
        row(
            "too-few-clusters",
            "error",
            case("pickn-shortfall-is-stuck"),
            done(),
        ),
        row(
            "surge-slots-held",
            "error",
            surge().set("ClusterResourceBinding/north", "status", Value::Null),
            case("move-surges-before-removing"),
        ),
        row(
            "scale-to-zero-stuck",
            "error",
            to_zero(done()).set(binding, "status", Value::Null),
            to_zero(done()),
        ),
        row(
            "deleting-binding-blocks",
            "warning",
            case("deleting-twin-pauses-placement"),
            done(),
        ),
        row(
            "duplicate-bindings",
            "error",
            done().set(binding, "spec/targetCluster", "east"),
            done(),
        ),
        row(
            "waiting-period",
            "note",
            case("untrackable-exactly-at-period"),
            case("untrackable-period-elapsed"),
        ),
        row(
            "no-resource-snapshot",
            "error",
            done().set(
                "ClusterResourceSnapshot",
                "metadata/annotations",
                Value::Null,
            ),
            done(),
        ),
        row(
            "overrides-unresolved",
            "error",
            overrides().without("MemberCluster/north"),
            overrides(),
        ),
        row(
            "overrides-not-loaded",
            "warning",
            overrides().without("ClusterResourceOverrideSnapshot"),
            overrides(),
        ),
        row(
            "apply-strategy-changed",
            "warning",
            case("apply-strategy-change-voids-readiness"),
            done(),
        ),
        row(
            "eviction-allowed",
            "note",
            case("eviction-allowed-by-budget"),
            case("eviction-blocked-by-budget"),
        ),
        row(
            "eviction-refused",
            "warning",
            case("eviction-blocked-by-budget"),
            case("eviction-allowed-by-budget"),
        ),
        row(
            "eviction-invalid",
            "warning",
            case("eviction-invalid-for-pickfixed"),
            case("eviction-allowed-by-budget"),
        ),
    ]
}

#[test]
fn unresolved_overrides_are_located() {
    let hub =
        Objects::case("fleet/override-changes-matching-clusters").without("MemberCluster/north");
    let finding = &hub.plan("")["findings"][0];
    assert_eq!(finding["code"], "overrides-unresolved");
    assert!(finding["object"].is_string() && finding["line"].is_number());
}

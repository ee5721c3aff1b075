//! The rows of the codes of Fleet, Karmada, Cluster API and Gardener.

use serde_json::{Value, json};

use super::{Input, Row, row};
use crate::agreement::condition;
use crate::support::hub::LONG_AGO;
use crate::support::{Objects, text};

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
    vec![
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

pub fn karmada_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("karmada/{name}"));
    let steady = || case("steady-state");
    let owner =
        |uid: &str| json!([{"kind": "Service", "name": "web", "uid": uid, "controller": true}]);
    let uid = steady().only("Service").0[0]["metadata"]["uid"].clone();
    let dispatched = |status: &str| {
        let conditions = json!([{"type": "EndpointSliceDispatched", "status": status}]);
        steady().set("MultiClusterService", "status/conditions", conditions)
    };
    let suspended = || steady().set("Work/karmada-es-west", "spec/suspendDispatching", true);
    let unseen = || steady().set("MultiClusterService", "status", Value::Null);
    vec![
        row(
            "feature-gate-off",
            "warning",
            unseen().set("MultiClusterService", "metadata/finalizers", Value::Null),
            unseen(),
        ),
        row(
            "dispatch-suspended",
            "error",
            suspended().set("Work/karmada-es-west", "status", Value::Null),
            suspended(),
        ),
        row(
            "endpoints-not-dispatched",
            "warning",
            dispatched("False"),
            dispatched("True"),
        ),
        row(
            "service-missing",
            "error",
            case("service-missing"),
            steady(),
        ),
        row(
            "cluster-not-registered",
            "error",
            case("unknown-cluster-names"),
            steady(),
        ),
        row(
            "cluster-not-ready",
            "error",
            case("provider-not-ready-is-skipped"),
            steady(),
        ),
        row(
            "cluster-unschedulable",
            "error",
            case("tainted-provider-gets-marker-only"),
            steady(),
        ),
        row(
            "no-endpointslice-api",
            "error",
            case("provider-lacks-endpointslice"),
            steady(),
        ),
        row(
            "marker-terminating",
            "error",
            steady().set("Work/7548968995", "metadata/deletionTimestamp", LONG_AGO),
            steady(),
        ),
        row(
            "binding-owned-by-other",
            "error",
            steady().set("ResourceBinding", "metadata/ownerReferences", owner("old")),
            steady().set(
                "ResourceBinding",
                "metadata/ownerReferences",
                owner(text(&uid)),
            ),
        ),
        row(
            "service-apply-failed",
            "error",
            case("mixed-member-reports"),
            steady(),
        ),
        row(
            "deprecated-cluster-fields",
            "warning",
            case("deprecated-fields-are-ignored"),
            case("empty-lists-mean-all-clusters"),
        ),
        row(
            "service-left-running",
            "warning",
            case("deletion-leaves-service-works"),
            steady(),
        ),
        row(
            "not-cross-cluster",
            "note",
            case("load-balancer-type-does-nothing"),
            steady(),
        ),
        row(
            "work-overridden",
            "warning",
            steady().set(
                "Work/b97f76f44",
                "metadata/annotations/policy.karmada.io~applied-overrides",
                "{}",
            ),
            steady(),
        ),
    ]
}

pub fn cluster_api_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("cluster-api/{name}"));
    let (done, first) = (|| case("up-to-date"), || case("control-plane-goes-first"));
    let scaled = |hub: Objects| {
        hub.set(
            "Cluster",
            "spec/topology/workers/machineDeployments/0/replicas",
            9,
        )
    };
    let (extension, pools) = (
        || case("extension-plan-read-from-status"),
        || case("pools-have-their-own-slots"),
    );
    let with_replicas = |replicas: u8| {
        Objects::case("cluster-api/up-to-date").set(
            "Cluster",
            "spec/topology/controlPlane/replicas",
            replicas,
        )
    };
    vec![
        row(
            "machines-removed",
            "note",
            with_replicas(1),
            with_replicas(5),
        ),
        row("paused", "error", case("paused"), first()),
        row(
            "upgrade-deferred",
            "error",
            case("hold-sequence-stops-the-rest"),
            case("first-worker-in-list-order"),
        ),
        row(
            "hook-blocks",
            "error",
            case("before-upgrade-annotation-blocks"),
            first(),
        ),
        row(
            "control-plane-stalled",
            "warning",
            case("workers-wait-for-upgrading-control-plane"),
            first(),
        ),
        row(
            "worker-stalled",
            "warning",
            case("old-kubelet-keeps-the-slot"),
            done(),
        ),
        row(
            "worker-stalled",
            "error",
            done().set("Machine", "status/nodeInfo/kubeletVersion", "v1.33.4+k3s1"),
            done(),
        ),
        row("change-held", "warning", scaled(first()), scaled(done())),
        row(
            "no-upgrade-plan",
            "error",
            case("minor-skipped-without-version-list"),
            case("chained-first-step"),
        ),
        row(
            "upgrade-plan-unknown",
            "warning",
            extension().set("Cluster", "status/workers", Value::Null),
            extension(),
        ),
        row(
            "unsupported-version-skew",
            "error",
            done().set("MachineDeployment", "spec/template/spec/version", "v1.29.0"),
            done(),
        ),
        row(
            "class-not-ready",
            "error",
            done().set("ClusterClass", "metadata/generation", 9),
            done(),
        ),
        row(
            "node-missing",
            "error",
            pools().without("Node/mp-1"),
            pools(),
        ),
        row(
            "topology-broken",
            "error",
            done().set("Machine", "spec/version", Value::Null),
            done(),
        ),
    ]
}

pub fn gardener_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("gardener/{name}"));
    let draining = |since: &str| {
        case("draining-machine-uses-the-budget").set(
            "Node/0-11",
            "status/conditions/1/lastTransitionTime",
            since,
        )
    };
    let grown = || case("rollout-complete").set("MachineDeployment", "spec/replicas", 9);
    let going = || case("transfer-then-next-selection");
    let complete = || Objects::case("gardener/rollout-complete");
    let rolling = complete()
        .only("MachineDeployment")
        .set("MachineDeployment", "metadata/name", "rolling")
        .set("MachineDeployment", "spec/strategy/type", "RollingUpdate");
    let failure = condition("ReplicaFailure", "True", "FailedCreate");
    vec![
        row("not-judged", "warning", complete().and(rolling), complete()),
        row(
            "hub-reports-failure",
            "error",
            complete().set("MachineDeployment", "status/conditions", failure),
            complete(),
        ),
        row(
            "update-failed",
            "error",
            case("failed-update-blocks-and-is-not-replaced"),
            going(),
        ),
        row(
            "machines-unavailable",
            "error",
            Input(
                vec![case("unhealthy-machine-uses-the-budget")],
                "--now 2026-09-14T10:00:00Z",
            ),
            going(),
        ),
        row(
            "drain-stalled",
            "warning",
            draining("2026-09-14T11:00:00Z"),
            draining("2026-09-14T11:59:00Z"),
        ),
        row(
            "manual-selection-needed",
            "error",
            case("manual-selects-nothing"),
            going(),
        ),
        row("paused", "error", case("paused"), going()),
        row(
            "replicas-changed-mid-rollout",
            "error",
            case("replicas-changed-mid-rollout"),
            grown(),
        ),
        row(
            "machine-without-node",
            "warning",
            Input(
                vec![case("new-machine-without-node-halts-the-pass")],
                "--now 2026-09-14T10:00:00Z",
            ),
            case("surge-machine-is-created-first"),
        ),
        row(
            "invalid-strategy",
            "error",
            case("missing-max-surge-is-invalid"),
            case("zero-budget-becomes-one"),
        ),
        row(
            "scale-up-disabled",
            "error",
            grown().set(
                "MachineSet",
                "metadata/labels/node.machine.sapcloud.io~scale-up-disabled",
                "true",
            ),
            grown(),
        ),
    ]
}

//! The rows of its codes.

use serde_json::{Value, json};

use super::settled;
use crate::findings::{Input, Row, row};
use crate::support::hub::LONG_AGO;
use crate::support::{Objects, edit, text};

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
    let evicting = |suppresses: bool| {
        let tasks = json!([{"fromCluster": "west", "suppressDeletion": suppresses}]);
        steady().set("ResourceBinding", "spec/gracefulEvictionTasks", tasks)
    };
    let both_ways = || {
        let both = json!([{"name": "east"}, {"name": "west"}]);
        settled().set("MultiClusterService", "spec/providerClusters", both)
    };
    let over = |change: Objects| Input(vec![steady(), change], "");
    let unseen = || steady().set("MultiClusterService", "status", Value::Null);
    vec![
        row(
            "feature-gate-off",
            "error",
            unseen().set("MultiClusterService", "metadata/finalizers", Value::Null),
            unseen(),
        ),
        row("dispatch-suspended", "error", suspended(), steady()),
        row(
            "eviction-task-blocks",
            "error",
            evicting(true),
            evicting(false),
        ),
        row(
            "endpoints-removed",
            "warning",
            both_ways().set(
                "MultiClusterService",
                "spec/consumerClusters",
                json!([{"name": "east"}]),
            ),
            both_ways(),
        ),
        row(
            "update-refused",
            "error",
            over(edit(
                &steady(),
                "MultiClusterService",
                "spec/types",
                json!(["LoadBalancer"]),
            )),
            over(edit(
                &steady(),
                "MultiClusterService",
                "spec/types",
                json!(["CrossCluster"]),
            )),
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

//! The rows of its codes.

use serde_json::Value;

use super::hub;
use crate::findings::{Row, row};
use crate::support::{NOW, Objects};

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
    let on_delete = |hub: Objects| {
        hub.set(
            "MachineDeployment",
            "spec/rollout/strategy/type",
            "OnDelete",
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
            "kubelet-version-differs",
            "error",
            done().set("Machine", "status/nodeInfo/kubeletVersion", "v1.33.4+k3s1"),
            done(),
        ),
        row(
            "machine-not-joined",
            "error",
            hub("new-machine-never-boots"),
            hub("quiet-new-machine-is-booting"),
        ),
        row(
            "machine-deletion-blocked",
            "error",
            hub("drain-is-blocked"),
            hub("drain-is-blocked").set("Machine/web-a", "metadata/deletionTimestamp", NOW),
        ),
        row(
            "worker-on-delete",
            "error",
            on_delete(hub("worker-is-paused").set("MachineDeployment", "spec/paused", false)),
            on_delete(hub("quiet-new-machine-is-booting")),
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

//! Cluster API's kinds, labels and annotations.

use serde_json::Value;

use super::engine::WorkerKind;
use crate::controllers::nodes::NODE;
use crate::k8s::{Kind, Role, retain};

const GROUP: &str = "cluster.x-k8s.io";
const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub const CLUSTER_NAME: &str = "cluster.x-k8s.io/cluster-name";
pub const OWNED: &str = "topology.cluster.x-k8s.io/owned";
pub const DEPLOYMENT_NAME: &str = "topology.cluster.x-k8s.io/deployment-name";
pub const POOL_NAME: &str = "topology.cluster.x-k8s.io/pool-name";
pub const PAUSED: &str = "cluster.x-k8s.io/paused";
pub const CONCURRENCY: &str = "topology.cluster.x-k8s.io/upgrade-concurrency";
pub const DEFER: &str = "topology.cluster.x-k8s.io/defer-upgrade";
pub const HOLD_SEQUENCE: &str = "topology.cluster.x-k8s.io/hold-upgrade-sequence";

pub const CLUSTER: Kind = Kind {
    role: Role::Rollout,
    ..Kind::new(GROUP, VERSIONS, "Cluster", "clusters")
};
pub const CLASS: Kind = Kind::new(GROUP, VERSIONS, "ClusterClass", "clusterclasses");
pub const DEPLOYMENT: Kind = Kind::new(GROUP, VERSIONS, "MachineDeployment", "machinedeployments");
pub const POOL: Kind = Kind::new(GROUP, VERSIONS, "MachinePool", "machinepools");
pub const MACHINE: Kind = Kind {
    slim: slim_machine,
    ..Kind::new(GROUP, VERSIONS, "Machine", "machines")
};
/// Any provider's kind. A Cluster names its own.
pub const CONTROL_PLANE: Kind = Kind {
    family: Some(|group, kind| {
        (group.starts_with("controlplane.")
            && !kind.ends_with("Template")
            && !kind.ends_with("List"))
            || kind.ends_with("ControlPlane")
    }),
    // The rest of its spec can hold the contents of files, keys among them.
    slim: |plane| retain(plane, "/spec", &["version", "replicas"]),
    ..Kind::new(
        "controlplane.cluster.x-k8s.io",
        VERSIONS,
        "ControlPlane",
        "controlplanes",
    )
};

pub const ALL: &[&Kind] = &[
    &CLUSTER,
    &CLASS,
    &DEPLOYMENT,
    &POOL,
    &MACHINE,
    &CONTROL_PLANE,
    &NODE,
];

pub fn of_worker(kind: WorkerKind) -> &'static Kind {
    match kind {
        WorkerKind::Deployment => &DEPLOYMENT,
        WorkerKind::Pool => &POOL,
    }
}

fn slim_machine(machine: &mut Value) {
    retain(machine, "/spec", &["version"]);
    retain(machine, "/status", &["nodeInfo"]);
    retain(machine, "/status/nodeInfo", &["kubeletVersion"]);
}

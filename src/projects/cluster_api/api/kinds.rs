//! Cluster API's kinds, labels and annotations.

use serde_json::Value;

use super::fields::{JOINING, LEAVING, class_of, text};
use super::{conversion, defaults};
use crate::k8s::{Kind, Role, Store, Webhooks, retain};
use crate::projects::nodes::NODE;

const GROUP: &str = "cluster.x-k8s.io";
const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];

pub const CLUSTER_NAME: &str = "cluster.x-k8s.io/cluster-name";
pub const OWNED: &str = "topology.cluster.x-k8s.io/owned";
pub const DEPLOYMENT_NAME: &str = "topology.cluster.x-k8s.io/deployment-name";
pub const POOL_NAME: &str = "topology.cluster.x-k8s.io/pool-name";
pub const OF_CONTROL_PLANE: &str = "cluster.x-k8s.io/control-plane";
pub const PAUSED: &str = "cluster.x-k8s.io/paused";
pub const CONCURRENCY: &str = "topology.cluster.x-k8s.io/upgrade-concurrency";
pub const DEFER: &str = "topology.cluster.x-k8s.io/defer-upgrade";
pub const HOLD_SEQUENCE: &str = "topology.cluster.x-k8s.io/hold-upgrade-sequence";

pub const CLUSTER: Kind = Kind {
    role: Role::Rollout,
    defaults: defaults::of_cluster,
    webhooks: Some(Webhooks {
        convert: conversion::cluster,
        mutate: default_variables,
    }),
    ..Kind::new(GROUP, VERSIONS, "Cluster", "clusters")
};
pub const CLASS: Kind = Kind {
    defaults: defaults::of_class,
    webhooks: Some(Webhooks {
        convert: conversion::class,
        mutate: |_, _, _| {},
    }),
    // A patch's plain value can be cloud-init's, or a script.
    is_final_text: |keys| {
        is_naming(keys)
            || matches!(
                keys,
                ["spec", "patches", "enabledIf" | "description"]
                    | ["spec", "patches", "external", "settings", ..]
                    | ["spec", "patches", "definitions", "jsonPatches", "value", ..]
                    | ["spec", "patches", .., "valueFrom", "template"]
            )
    },
    ..Kind::new(GROUP, VERSIONS, "ClusterClass", "clusterclasses")
};
pub const DEPLOYMENT: Kind = Kind {
    is_final_text: is_naming,
    ..Kind::new(GROUP, VERSIONS, "MachineDeployment", "machinedeployments")
};
pub const POOL: Kind = Kind::new(GROUP, VERSIONS, "MachinePool", "machinepools");
pub const MACHINE: Kind = Kind {
    slim: slim_machine,
    ..Kind::new(GROUP, VERSIONS, "Machine", "machines")
};
/// This stands for any provider's kind of control plane. A Cluster names its own.
pub const CONTROL_PLANE: Kind = Kind {
    family: Some(|group, kind| {
        (group.starts_with("controlplane.")
            && !kind.ends_with("Template")
            && !kind.ends_with("List"))
            || kind.ends_with("ControlPlane")
    }),
    // The rest of its spec can hold the contents of files, keys among them.
    slim: |plane| retain(plane, "/spec", &["version", "replicas"]),
    // Each provider has its own fields for cloud-init.
    is_final_text: |keys| match keys {
        ["spec", "version" | "replicas"] => false,
        ["spec", rest @ ..] => !rest.iter().any(|key| key.ends_with("Ref")),
        _ => false,
    },
    ..Kind::new(
        "controlplane.cluster.x-k8s.io",
        VERSIONS,
        "ControlPlane",
        "controlplanes",
    )
};

/// The two kinds of add-on are read only to see which labels they select by, and what they name.
pub const RESOURCE_SET: Kind = Kind {
    role: Role::Consumer,
    slim: |it| {
        retain(it, "", &["apiVersion", "kind", "metadata", "spec"]);
        retain(it, "/spec", &["clusterSelector", "resources"]);
    },
    ..Kind::new(
        "addons.cluster.x-k8s.io",
        VERSIONS,
        "ClusterResourceSet",
        "clusterresourcesets",
    )
};

pub const CHART_PROXY: Kind = Kind {
    name: "HelmChartProxy",
    plural: "helmchartproxies",
    versions: &["v1alpha1"],
    ..RESOURCE_SET
};

pub const ALL: &[&Kind] = &[
    &CLUSTER,
    &CLASS,
    &DEPLOYMENT,
    &POOL,
    &MACHINE,
    &CONTROL_PLANE,
    &NODE,
    &RESOURCE_SET,
    &CHART_PROXY,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkerKind {
    Deployment,
    Pool,
}

impl WorkerKind {
    pub const ALL: [Self; 2] = [Self::Deployment, Self::Pool];

    pub fn kind(self) -> &'static Kind {
        match self {
            Self::Deployment => &DEPLOYMENT,
            Self::Pool => &POOL,
        }
    }

    /// The list under `workers`, in a topology and in a class.
    pub fn list(self) -> &'static str {
        match self {
            Self::Deployment => "machineDeployments",
            Self::Pool => "machinePools",
        }
    }
}

/// The ClusterClass that a Cluster in `namespace` names. It is null if the input lacks it.
pub fn class(store: &Store, cluster: &Value, namespace: &str) -> Value {
    let (namespace, name) = class_of(cluster, namespace);
    let class = store.get(&CLASS, namespace, name);
    class.and_then(|it| it.decode().ok()).unwrap_or_default()
}

fn default_variables(before: &mut Value, after: &mut Value, store: &Store) {
    let namespace = text(after, "/metadata/namespace").unwrap_or_default();
    let class = class(store, after, namespace);
    defaults::of_variables(before, after, &class);
}

/// Whether the field is `naming.template`, `machineNamingStrategy.template` and the like.
fn is_naming(keys: &[&str]) -> bool {
    matches!(keys, ["spec", .., parent, "template"] if parent.to_lowercase().contains("naming"))
}

fn slim_machine(machine: &mut Value) {
    retain(machine, "/spec", &["version"]);
    retain(
        machine,
        "/status",
        &["phase", "nodeRef", "nodeInfo", "conditions", "v1beta2"],
    );
    retain(machine, "/status/nodeInfo", &["kubeletVersion"]);
    retain(machine, "/status/v1beta2", &["conditions"]);
    // Only the conditions that say why a Machine is slow to come or go are kept.
    let is_evidence = |condition: &Value| match condition["type"].as_str() {
        Some("Deleting") => condition["status"] == "True",
        Some(kind) => {
            condition["status"] != "True" && (JOINING.contains(&kind) || LEAVING.contains(&kind))
        }
        None => false,
    };
    for place in ["/status/conditions", "/status/v1beta2/conditions"] {
        if let Some(Value::Array(conditions)) = machine.pointer_mut(place) {
            conditions.retain(is_evidence);
        }
    }
}

//! Cluster API's kinds, labels and annotations.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::fields::{JOINING, LEAVING, class_of, text};
use super::{conversion, defaults};
use crate::k8s::{Edit, Kind, Object, Role, Store, Webhooks, retain};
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

pub const AUTOSCALER_LIMITS: [&str; 2] = [
    "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size",
    "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size",
];
pub const KUBEADM: &str = "KubeadmControlPlane";
pub const EXTERNAL_ETCD: &str = "/spec/kubeadmConfigSpec/clusterConfiguration/etcd/external";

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
    slim: slim_control_plane,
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

/// The name of the Cluster that a worker belongs to. A manifest does not have the label yet.
pub fn cluster_of(worker: &Object) -> Option<String> {
    let named = || {
        Some(
            worker.decode_spec::<Value>().ok()?["clusterName"]
                .as_str()?
                .to_owned(),
        )
    };
    worker.label(CLUSTER_NAME).map(str::to_owned).or_else(named)
}

/// A Cluster's workers by name, with those that a merge adds or removes.
pub fn workers_of<'a>(
    store: &'a Store,
    kind: WorkerKind,
    cluster: &Object,
) -> Vec<&'a Arc<Object>> {
    let is_own = |it: &&Arc<Object>| {
        it.namespace == cluster.namespace && cluster_of(it).as_ref() == Some(&cluster.name)
    };
    let edited = store
        .edits
        .of_kind(kind.kind())
        .map(Edit::object)
        .filter(is_own);
    let labelled = store.labelled_in(
        kind.kind(),
        &cluster.namespace,
        (CLUSTER_NAME, &cluster.name),
    );
    let by_name: BTreeMap<_, _> = edited.chain(labelled).map(|it| (&it.name, it)).collect();
    by_name.into_values().collect()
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

/// The rest of its spec can hold the contents of files, keys among them.
fn slim_control_plane(plane: &mut Value) {
    retain(
        plane,
        "/spec",
        &[
            "version",
            "replicas",
            "machineTemplate",
            "kubeadmConfigSpec",
        ],
    );
    retain(plane, "/spec/kubeadmConfigSpec", &["clusterConfiguration"]);
    retain(
        plane,
        "/spec/kubeadmConfigSpec/clusterConfiguration",
        &["etcd"],
    );
    retain(
        plane,
        "/spec/kubeadmConfigSpec/clusterConfiguration/etcd",
        &["external"],
    );
    retain(plane, EXTERNAL_ETCD, &[]);
}

/// What a webhook sets once nothing sets `replicas` any more.
pub fn default_replicas(annotations: &Value, present: i64) -> i64 {
    match AUTOSCALER_LIMITS.map(|key| annotations[key].as_str()?.parse::<i64>().ok()) {
        [Some(least), Some(most)] => present.min(most).max(least),
        _ => 1,
    }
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

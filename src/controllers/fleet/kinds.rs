//! Fleet's kinds. Most have a cluster-scoped form and a namespaced one.

use serde_json::Value;

use crate::k8s::{Kind, Role, each, retain};

const GROUP: &str = "placement.kubernetes-fleet.io";
const VERSIONS: &[&str] = &["v1beta1", "v1", "v1alpha1"];

pub const PARENT: &str = "kubernetes-fleet.io/parent-CRP";
pub const IS_LATEST: &str = "kubernetes-fleet.io/is-latest-snapshot";

const fn namespaced(name: &'static str, plural: &'static str) -> Kind {
    Kind::new(GROUP, VERSIONS, name, plural)
}

const fn cluster(name: &'static str, plural: &'static str) -> Kind {
    Kind {
        namespaced: false,
        ..namespaced(name, plural)
    }
}

pub const CLUSTER_PLACEMENT: Kind = Kind {
    role: Role::Rollout,
    aliases: &["crp"],
    slim: slim_placement,
    defaults: super::placement::fill_defaults,
    is_whole: |spec| spec.get("resourceSelectors").is_some(),
    ..cluster("ClusterResourcePlacement", "clusterresourceplacements")
};
pub const PLACEMENT: Kind = Kind {
    name: "ResourcePlacement",
    plural: "resourceplacements",
    aliases: &["rp"],
    namespaced: true,
    ..CLUSTER_PLACEMENT
};
pub const CLUSTER_BINDING: Kind = Kind {
    slim: slim_binding,
    ..cluster("ClusterResourceBinding", "clusterresourcebindings")
};
pub const BINDING: Kind = Kind {
    slim: slim_binding,
    ..namespaced("ResourceBinding", "resourcebindings")
};
pub const CLUSTER_SNAPSHOT: Kind = Kind {
    slim: slim_snapshot,
    ..cluster("ClusterResourceSnapshot", "clusterresourcesnapshots")
};
pub const SNAPSHOT: Kind = Kind {
    slim: slim_snapshot,
    ..namespaced("ResourceSnapshot", "resourcesnapshots")
};
pub const CLUSTER_OVERRIDE_SNAPSHOT: Kind = cluster(
    "ClusterResourceOverrideSnapshot",
    "clusterresourceoverridesnapshots",
);
pub const OVERRIDE_SNAPSHOT: Kind =
    namespaced("ResourceOverrideSnapshot", "resourceoverridesnapshots");
/// Read only to notice that a merge edits one.
pub const CLUSTER_OVERRIDE: Kind = cluster("ClusterResourceOverride", "clusterresourceoverrides");
pub const OVERRIDE: Kind = namespaced("ResourceOverride", "resourceoverrides");
pub const EVICTION: Kind = Kind {
    role: Role::Shared,
    ..cluster(
        "ClusterResourcePlacementEviction",
        "clusterresourceplacementevictions",
    )
};
pub const BUDGET: Kind = Kind {
    role: Role::Shared,
    ..cluster(
        "ClusterResourcePlacementDisruptionBudget",
        "clusterresourceplacementdisruptionbudgets",
    )
};
pub const MEMBER: Kind = Kind {
    group: "cluster.kubernetes-fleet.io",
    slim: |member| retain(member, "", &["apiVersion", "kind", "metadata", "spec"]),
    ..cluster("MemberCluster", "memberclusters")
};

pub const ALL: &[&Kind] = &[
    &CLUSTER_PLACEMENT,
    &PLACEMENT,
    &CLUSTER_BINDING,
    &BINDING,
    &CLUSTER_SNAPSHOT,
    &SNAPSHOT,
    &CLUSTER_OVERRIDE_SNAPSHOT,
    &OVERRIDE_SNAPSHOT,
    &CLUSTER_OVERRIDE,
    &OVERRIDE,
    &EVICTION,
    &BUDGET,
    &MEMBER,
];

/// The kinds of a placement's bindings and of its resource snapshots.
pub fn children(placement: &Kind) -> (&'static Kind, &'static Kind) {
    if placement.namespaced {
        (&BINDING, &SNAPSHOT)
    } else {
        (&CLUSTER_BINDING, &CLUSTER_SNAPSHOT)
    }
}

/// The status can quote values that have drifted on a member, a Secret's among them.
fn slim_placement(placement: &mut Value) {
    retain(placement, "/status", &["conditions", "placementStatuses"]);
    each(placement, "/status/placementStatuses").for_each(|one| retain(one, "", &["clusterName"]));
}

fn slim_binding(binding: &mut Value) {
    retain(binding, "/status", &["conditions", "failedPlacements"]);
}

/// Only the identity of each selected object matters, which also leaves Secret values behind.
fn slim_snapshot(snapshot: &mut Value) {
    for object in each(snapshot, "/spec/selectedResources") {
        retain(object, "", &["apiVersion", "kind", "metadata"]);
        retain(object, "/metadata", &["name", "namespace"]);
    }
}

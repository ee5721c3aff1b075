//! Fleet's kinds. Most have a cluster-scoped form and a namespaced one.

use serde_json::{Value, json};

use super::defaults::{fill_override, fill_placement};
use crate::k8s::{Kind, Role, apply, each, keep_content, retain};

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
    defaults: fill_placement,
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
pub const CLUSTER_OVERRIDE: Kind = Kind {
    role: Role::Shared,
    defaults: fill_override,
    is_whole: |spec| spec.get("policy").is_some(),
    ..cluster("ClusterResourceOverride", "clusterresourceoverrides")
};
pub const OVERRIDE: Kind = Kind {
    name: "ResourceOverride",
    plural: "resourceoverrides",
    namespaced: true,
    ..CLUSTER_OVERRIDE
};
pub const CLUSTER_RUN: Kind = Kind {
    slim: slim_run,
    defaults: |spec| apply::fill(spec, json!({"state": "Initialize"})),
    ..cluster("ClusterStagedUpdateRun", "clusterstagedupdateruns")
};
pub const RUN: Kind = Kind {
    name: "StagedUpdateRun",
    plural: "stagedupdateruns",
    namespaced: true,
    ..CLUSTER_RUN
};
pub const CLUSTER_STRATEGY: Kind = cluster(
    "ClusterStagedUpdateStrategy",
    "clusterstagedupdatestrategies",
);
pub const STRATEGY: Kind = namespaced("StagedUpdateStrategy", "stagedupdatestrategies");
pub const CLUSTER_APPROVAL: Kind = cluster("ClusterApprovalRequest", "clusterapprovalrequests");
pub const APPROVAL: Kind = namespaced("ApprovalRequest", "approvalrequests");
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
    slim: |member| {
        retain(
            member,
            "/status",
            &["agentStatus", "conditions", "namespaces"],
        )
    },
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
    &CLUSTER_RUN,
    &RUN,
    &CLUSTER_STRATEGY,
    &STRATEGY,
    &CLUSTER_APPROVAL,
    &APPROVAL,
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

pub fn run_of(placement: &Kind) -> &'static Kind {
    if placement.namespaced {
        &RUN
    } else {
        &CLUSTER_RUN
    }
}

pub fn strategy_of(kind: &Kind) -> &'static Kind {
    if kind.namespaced {
        &STRATEGY
    } else {
        &CLUSTER_STRATEGY
    }
}

/// The kind of the approval requests of a placement or a run.
pub fn approval_of(kind: &Kind) -> &'static Kind {
    if kind.namespaced {
        &APPROVAL
    } else {
        &CLUSTER_APPROVAL
    }
}

fn slim_run(run: &mut Value) {
    retain(
        run,
        "/status",
        &["conditions", "resourceSnapshotIndexUsed", "stagesStatus"],
    );
}

/// The status can quote values that have drifted on a member, a Secret's among them.
fn slim_placement(placement: &mut Value) {
    retain(
        placement,
        "/status",
        &["conditions", "observedResourceIndex", "placementStatuses"],
    );
    each(placement, "/status/placementStatuses").for_each(|one| retain(one, "", &["clusterName"]));
}

fn slim_binding(binding: &mut Value) {
    retain(binding, "/status", &["conditions", "failedPlacements"]);
}

fn slim_snapshot(snapshot: &mut Value) {
    each(snapshot, "/spec/selectedResources").for_each(keep_content);
}

//! OCM's kinds and labels, and what is kept of each object.

use serde_json::Value;

use super::schema;
use super::summary::{picked, summarise};
use crate::k8s::schema::fill_defaults;
use crate::k8s::{Kind, Role, each, retain};

pub const ADD_ON_GROUP: &str = "addon.open-cluster-management.io";
const WORK_GROUP: &str = "work.open-cluster-management.io";
const CLUSTER_GROUP: &str = "cluster.open-cluster-management.io";
pub const APPS_GROUP: &str = "apps.open-cluster-management.io";

pub const ADD_ON_NAME: &str = "open-cluster-management.io/addon-name";
pub const PLACEMENT_REF: &str = "work.open-cluster-management.io/placementname";
pub const PLACEMENT_LABEL: &str = "cluster.open-cluster-management.io/placement";
pub const GROUP_INDEX: &str = "cluster.open-cluster-management.io/decision-group-index";
pub const GROUP_NAME: &str = "cluster.open-cluster-management.io/decision-group-name";
pub const CLUSTER_SET_LABEL: &str = "cluster.open-cluster-management.io/clusterset";
pub const SCHEDULING_DISABLED: &str =
    "cluster.open-cluster-management.io/experimental-scheduling-disable";

/// The reasons of a condition whose rule the agent could not evaluate.
pub const RULE_ERRORS: [&str; 2] = ["ConditionRuleExpressionError", "ConditionRuleInternalError"];

pub const REPLICA_SET: Kind = Kind {
    role: Role::Rollout,
    aliases: &["mwrs"],
    is_whole: |spec| {
        spec.get("placementRefs").is_some()
            && spec["manifestWorkTemplate"].get("workload").is_some()
    },
    defaults: |spec| fill_defaults(&schema::REPLICA_SET, spec),
    ..Kind::new(
        WORK_GROUP,
        &["v1alpha1"],
        "ManifestWorkReplicaSet",
        "manifestworkreplicasets",
    )
};
pub const WORK: Kind = Kind {
    role: Role::Replica,
    is_per_cluster: true,
    aliases: &["manifestwork"],
    slim: slim_work,
    ..Kind::new(WORK_GROUP, &["v1"], "ManifestWork", "manifestworks")
};
pub const PLACEMENT: Kind = Kind {
    role: Role::Authored,
    is_whole: |_| true,
    defaults: |spec| fill_defaults(&schema::PLACEMENT, spec),
    ..Kind::new(CLUSTER_GROUP, &["v1beta1"], "Placement", "placements")
};
pub const DECISION: Kind = Kind::new(
    CLUSTER_GROUP,
    &["v1beta1"],
    "PlacementDecision",
    "placementdecisions",
);
pub const CLUSTER: Kind = Kind {
    namespaced: false,
    slim: slim_cluster,
    ..Kind::new(CLUSTER_GROUP, &["v1"], "ManagedCluster", "managedclusters")
};
pub const CLUSTER_SET: Kind = Kind {
    role: Role::Shared,
    namespaced: false,
    ..Kind::new(
        CLUSTER_GROUP,
        &["v1beta2"],
        "ManagedClusterSet",
        "managedclustersets",
    )
};
pub const BINDING: Kind = Kind {
    role: Role::Shared,
    ..Kind::new(
        CLUSTER_GROUP,
        &["v1beta2"],
        "ManagedClusterSetBinding",
        "managedclustersetbindings",
    )
};
pub const SCORE: Kind = Kind {
    is_per_cluster: true,
    ..Kind::new(
        CLUSTER_GROUP,
        &["v1alpha1"],
        "AddOnPlacementScore",
        "addonplacementscores",
    )
};
pub const CLUSTER_MANAGER: Kind = Kind {
    namespaced: false,
    slim: |manager| {
        retain(manager, "", &["apiVersion", "kind", "metadata", "spec"]);
        retain(
            manager,
            "/spec",
            &["workImagePullSpec", "workConfiguration"],
        );
    },
    ..Kind::new(
        "operator.open-cluster-management.io",
        &["v1"],
        "ClusterManager",
        "clustermanagers",
    )
};
/// Red Hat's operator, which tells the release where images are digests.
pub const ENGINE: Kind = Kind {
    namespaced: false,
    slim: |engine| {
        retain(engine, "", &["apiVersion", "kind", "metadata", "status"]);
        retain(engine, "/status", &["currentVersion"]);
    },
    ..Kind::new(
        "multicluster.openshift.io",
        &["v1"],
        "MultiClusterEngine",
        "multiclusterengines",
    )
};

pub const PLACEMENT_RULE: Kind = consumer(
    (APPS_GROUP, &["v1"]),
    "PlacementRule",
    "placementrules",
    |rule| {
        summarise(rule, |whole| {
            let fields = [
                "clusters",
                "clusterSelector",
                "clusterConditions",
                "clusterReplicas",
                "schedulerName",
            ];
            let mut kept = picked(&whole["spec"], &fields);
            if kept.get("clusterReplicas").is_some() {
                let decisions = whole["status"]["decisions"]
                    .as_array()
                    .into_iter()
                    .flatten();
                kept["decided"] = decisions.map(|it| it["clusterName"].clone()).collect();
            }
            kept
        });
    },
);

pub const fn consumer(
    (group, versions): (&'static str, &'static [&'static str]),
    name: &'static str,
    plural: &'static str,
    slim: fn(&mut Value),
) -> Kind {
    Kind {
        role: Role::Consumer,
        slim,
        ..Kind::new(group, versions, name, plural)
    }
}

/// Of the manifests' statuses, only those that tell of trouble are kept.
fn slim_work(work: &mut Value) {
    retain(work, "/status", &["conditions", "resourceStatus"]);
    let Some(Value::Array(manifests)) = work.pointer_mut("/status/resourceStatus/manifests") else {
        return;
    };
    manifests.retain_mut(|manifest| {
        retain(manifest, "", &["conditions", "resourceMeta"]);
        let Some(Value::Array(conditions)) = manifest.get_mut("conditions") else {
            return false;
        };
        conditions.retain(|condition| match condition["type"].as_str() {
            _ if RULE_ERRORS.iter().any(|it| condition["reason"] == *it) => true,
            Some("Applied" | "Available" | "StatusFeedbackSynced") => condition["status"] != "True",
            Some("Degraded" | "Progressing") => condition["status"] == "True",
            _ => false,
        });
        !conditions.is_empty()
    });
    if manifests.is_empty() {
        retain(work, "/status", &["conditions"]);
    }
}

/// A CEL selector can read any field, so only the certificates go.
fn slim_cluster(cluster: &mut Value) {
    each(cluster, "/spec/managedClusterClientConfigs")
        .for_each(|config| retain(config, "", &["url"]));
}

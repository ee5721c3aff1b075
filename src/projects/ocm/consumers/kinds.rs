//! The kinds that deliver to the clusters of a Placement, or stand between the two.

use serde_json::{Value, json};

use super::summaries::{application_set, klusterlet, policy, subscription};
use crate::k8s::Kind;
pub use crate::projects::ocm::api::kinds::PLACEMENT_RULE;
use crate::projects::ocm::api::kinds::{APPS_GROUP, consumer};
pub use crate::projects::ocm::api::summary::ROOT_POLICY;
use crate::projects::ocm::api::summary::{digest_without, picked, summarise};

pub const POLICY_GROUP: &str = "policy.open-cluster-management.io";

pub const PLACEMENT_BINDING: Kind = consumer(
    (POLICY_GROUP, &["v1"]),
    "PlacementBinding",
    "placementbindings",
    |binding| {
        let fields = ["placementRef", "subjects", "subFilter", "bindingOverrides"];
        summarise(binding, |whole| picked(whole, &fields));
    },
);
pub const POLICY: Kind = consumer((POLICY_GROUP, &["v1"]), "Policy", "policies", |it| {
    summarise(it, policy::of);
});
pub const POLICY_SET: Kind = consumer(
    (POLICY_GROUP, &["v1beta1"]),
    "PolicySet",
    "policysets",
    |set| summarise(set, |it| picked(&it["spec"], &["policies", "exclusions"])),
);
pub const APPLICATION_SET: Kind = consumer(
    ("argoproj.io", &["v1alpha1"]),
    "ApplicationSet",
    "applicationsets",
    |set| summarise(set, application_set::of),
);
pub const GITOPS_CLUSTER: Kind = consumer(
    (APPS_GROUP, &["v1beta1"]),
    "GitOpsCluster",
    "gitopsclusters",
    |cluster| {
        summarise(cluster, |whole| {
            let mut kept = with_digest(whole, &["placementRef", "argoServer"]);
            kept["gitopsAddon"] = json!({"enabled": whole["spec"]["gitopsAddon"]["enabled"]});
            kept
        });
    },
);
pub const SUBSCRIPTION: Kind = consumer(
    (APPS_GROUP, &["v1"]),
    "Subscription",
    "subscriptions",
    |it| summarise(it, subscription::of),
);
pub const CHANNEL: Kind = consumer((APPS_GROUP, &["v1"]), "Channel", "channels", |channel| {
    let fields = ["pathname", "type", "configMapRef", "secretRef"];
    summarise(channel, |it| with_digest(it, &fields));
});
pub const RECOVERY_CONTROL: Kind = consumer(
    ("ramendr.openshift.io", &["v1alpha1"]),
    "DRPlacementControl",
    "drplacementcontrols",
    |control| {
        let fields = [
            "placementRef",
            "drPolicyRef",
            "action",
            "preferredCluster",
            "failoverCluster",
        ];
        summarise(control, |it| with_digest(it, &fields));
    },
);
pub const KLUSTERLET_CONFIG: Kind = Kind {
    is_per_cluster: true,
    ..consumer(
        ("agent.open-cluster-management.io", &["v1"]),
        "KlusterletAddonConfig",
        "klusterletaddonconfigs",
        |config| summarise(config, klusterlet::of),
    )
};

/// Those that use a Placement, or lead to one that does.
pub const OF_PLACEMENTS: [&Kind; 7] = [
    &PLACEMENT_BINDING,
    &POLICY,
    &POLICY_SET,
    &APPLICATION_SET,
    &GITOPS_CLUSTER,
    &SUBSCRIPTION,
    &RECOVERY_CONTROL,
];
pub const OTHERS: [&Kind; 3] = [&PLACEMENT_RULE, &CHANNEL, &KLUSTERLET_CONFIG];

/// These fields of the spec, and a digest of the rest.
fn with_digest(whole: &Value, fields: &[&str]) -> Value {
    let mut kept = picked(&whole["spec"], fields);
    kept["digest"] = digest_without(&whole["spec"], fields);
    kept
}

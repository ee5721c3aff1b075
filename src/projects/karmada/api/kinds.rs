//! Karmada's kinds and labels.

use serde_json::{Value, json};

use crate::k8s::{Kind, Role, apply, each, retain, secret};

pub const ID: &str = "multiclusterservice.karmada.io/permanent-id";
pub const NAME: &str = "multiclusterservice.karmada.io/name";
pub const NAMESPACE: &str = "multiclusterservice.karmada.io/namespace";
pub const BINDING_ID: &str = "resourcebinding.karmada.io/permanent-id";

pub const MULTI_CLUSTER_SERVICE: Kind = Kind {
    role: Role::Rollout,
    aliases: &["mcs"],
    is_whole: |spec| spec.get("types").is_some(),
    defaults: |spec| apply::fill(spec, json!({"range": {}})),
    ..Kind::new(
        "networking.karmada.io",
        &["v1alpha1"],
        "MultiClusterService",
        "multiclusterservices",
    )
};
pub const CLUSTER: Kind = Kind {
    namespaced: false,
    slim: slim_cluster,
    ..Kind::new("cluster.karmada.io", &["v1alpha1"], "Cluster", "clusters")
};
pub const WORK: Kind = Kind {
    is_per_cluster: true,
    slim: slim_work,
    ..Kind::new("work.karmada.io", &["v1alpha1"], "Work", "works")
};
pub const BINDING: Kind = Kind {
    aliases: &["rb"],
    slim: slim_binding,
    ..Kind::new(
        "work.karmada.io",
        &["v1alpha2"],
        "ResourceBinding",
        "resourcebindings",
    )
};
pub const SERVICE: Kind = Kind {
    defaults: service_defaults,
    ..Kind::new("", &["v1"], "Service", "services")
};

pub const POLICY: Kind = Kind {
    role: Role::Consumer,
    slim: slim_policy,
    ..Kind::new(
        "policy.karmada.io",
        &["v1alpha1"],
        "PropagationPolicy",
        "propagationpolicies",
    )
};

pub const CLUSTER_POLICY: Kind = Kind {
    name: "ClusterPropagationPolicy",
    plural: "clusterpropagationpolicies",
    namespaced: false,
    ..POLICY
};

pub const OVERRIDE: Kind = Kind {
    name: "OverridePolicy",
    plural: "overridepolicies",
    ..POLICY
};

pub const CLUSTER_OVERRIDE: Kind = Kind {
    name: "ClusterOverridePolicy",
    plural: "clusteroverridepolicies",
    ..CLUSTER_POLICY
};

pub const CLUSTER_BINDING: Kind = Kind {
    name: "ClusterResourceBinding",
    plural: "clusterresourcebindings",
    namespaced: false,
    aliases: &["crb"],
    ..BINDING
};

pub const POLICIES: [&Kind; 4] = [&POLICY, &CLUSTER_POLICY, &OVERRIDE, &CLUSTER_OVERRIDE];

pub const ALL: &[&Kind] = &[
    &MULTI_CLUSTER_SERVICE,
    &CLUSTER,
    &WORK,
    &BINDING,
    &SERVICE,
    &POLICY,
    &CLUSTER_POLICY,
    &OVERRIDE,
    &CLUSTER_OVERRIDE,
    &CLUSTER_BINDING,
];

pub fn service_defaults(spec: &mut Value) {
    apply::fill(
        spec,
        json!({"type": "ClusterIP", "sessionAffinity": "None"}),
    );
    for port in each(spec, "/ports") {
        let defaults = json!({"protocol": "TCP", "targetPort": port["port"]});
        apply::fill(port, defaults);
    }
}

/// An overrider can hold a credential, so only its digest is kept.
fn slim_policy(policy: &mut Value) {
    retain(policy, "", &["apiVersion", "kind", "metadata", "spec"]);
    let digest = |rule: &mut Value| {
        if let Some(overriders) = rule.get_mut("overriders").filter(|it| it.is_object()) {
            let patches = overriders["plaintext"].as_array().into_iter().flatten();
            let paths: Value = patches.map(|it| it["path"].clone()).collect();
            *overriders = secret::fingerprint(overriders).into();
            rule["patchedPaths"] = paths;
        }
    };
    each(policy, "/spec/overrideRules").for_each(digest);
    policy.get_mut("spec").map(digest);
}

/// A Cluster's spec can hold credentials for a proxy.
fn slim_cluster(cluster: &mut Value) {
    retain(
        cluster,
        "/spec",
        &["taints", "provider", "region", "zone", "zones"],
    );
    retain(
        cluster,
        "/status",
        &["conditions", "apiEnablements", "resourceSummary"],
    );
    retain(
        cluster,
        "/status/resourceSummary",
        &["allocatable", "allocated", "allocating"],
    );
    for group in each(cluster, "/status/apiEnablements") {
        each(group, "/resources").for_each(|it| retain(it, "", &["kind"]));
    }
}

/// Works of other resources are of no interest here, and may hold Secrets.
fn slim_work(work: &mut Value) {
    for manifest in each(work, "/spec/workload/manifests")
        .filter(|m| m["kind"] != "Service" && m["kind"] != "MultiClusterService")
    {
        retain(manifest, "", &["apiVersion", "kind"]);
    }
    each(work, "/status/manifestStatuses").for_each(|status| retain(status, "", &["health"]));
    // The record of applied overrides quotes their values.
    for (key, value) in work
        .pointer_mut("/metadata/annotations")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten()
    {
        if key.starts_with("policy.karmada.io/applied-") {
            *value = "".into();
        }
    }
}

fn slim_binding(binding: &mut Value) {
    each(binding, "/status/aggregatedStatus").for_each(|status| {
        retain(
            status,
            "",
            &["clusterName", "applied", "appliedMessage", "health"],
        )
    });
}

//! Karmada's shapes.

use serde_json::json;

use super::{Hub, object};

/// Workloads that each have a policy of their own, which the change moves to other clusters.
pub fn policies(hub: &mut Hub, size: usize) {
    let members = Vec::from_iter((0..20).map(|number| format!("member{number}")));
    for name in &members {
        hub.add(object("cluster.karmada.io/v1alpha1", "Cluster", name).true_conditions(&["Ready"]));
    }
    for name in (0..size).map(|number| format!("app{number}")) {
        let resource = json!({"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": name});
        let placement = |names: &[String]| json!({"clusterAffinity": {"clusterNames": names}});
        let spec = |names| json!({"resourceSelectors": [resource], "placement": placement(names)});
        let policy =
            object("policy.karmada.io/v1alpha1", "PropagationPolicy", &name).namespace("shop");
        hub.add_changing(policy, spec(&members[..5]), spec(&members[2..7]));
        let clusters = Vec::from_iter(
            members[..5]
                .iter()
                .map(|it| json!({"name": it, "replicas": 2})),
        );
        let claim = json!({"propagationpolicy.karmada.io/name": name, "propagationpolicy.karmada.io/namespace": "shop"});
        let binding = object(
            "work.karmada.io/v1alpha2",
            "ResourceBinding",
            &format!("{name}-deployment"),
        );
        let spec = json!({"resource": resource, "replicas": 2, "placement": placement(&members[..5]), "clusters": clusters});
        hub.add(
            binding
                .namespace("shop")
                .metadata("annotations", claim)
                .spec(spec),
        );
    }
}

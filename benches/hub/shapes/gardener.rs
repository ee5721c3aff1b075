//! The shape of a Gardener seed.

use serde_json::{Value, json};

use super::{Hub, object};

/// Pools of `replicas` machines in one namespace, each with a new class due. The change gives another.
pub fn pools(hub: &mut Hub, size: usize, replicas: usize) {
    let in_shoot = |kind: &str, name: &str| {
        object("machine.sapcloud.io/v1alpha1", kind, name).namespace("shoot--dev--alpha")
    };
    let machines = |labels: &Value, class: &str| {
        json!({
            "replicas": replicas,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"class": {"kind": "MachineClass", "name": class}}},
        })
    };
    for pool in (0..size).map(|index| format!("pool{index}")) {
        let spec = |class| {
            let mut spec = machines(&json!({"name": pool}), class);
            let in_place = json!({"orchestrationType": "Auto", "maxSurge": 0, "maxUnavailable": 2});
            spec["strategy"] = json!({"type": "InPlaceUpdate", "inPlaceUpdate": in_place});
            spec
        };
        hub.add_changing(in_shoot("MachineDeployment", &pool), spec("v2"), spec("v3"));
        let mut labels = json!({"name": pool, "machine-template-hash": "1"});
        let set = in_shoot("MachineSet", &format!("{pool}-1"))
            .labels(labels.clone())
            .metadata(
                "annotations",
                json!({"deployment.kubernetes.io/desired-replicas": replicas.to_string()}),
            )
            .spec(machines(&labels, "v1"));
        hub.add(set.status(json!({"replicas": replicas, "availableReplicas": replicas})));
        for name in (0..replicas).map(|index| format!("{pool}-1-{index}")) {
            labels["node"] = name.as_str().into();
            let machine = in_shoot("Machine", &name).labels(labels.clone());
            hub.add(machine.status(json!({"currentStatus": {"phase": "Running"}})));
            hub.add(object("v1", "Node", &name).true_conditions(&["Ready"]));
        }
    }
}

//! Shapes of a Cluster API management cluster.

use serde_json::{Value, json};

use super::{Hub, object};

const CLUSTER_API: &str = "cluster.x-k8s.io";

/// Clusters at rest, which the change upgrades by one minor version.
pub fn clusters(hub: &mut Hub, clusters: usize, workers: usize) {
    const VERSION: &str = "v1.31.12";
    let api = format!("{CLUSTER_API}/v1beta2");
    let infra = |kind: &str, name: &str| object(&api, kind, name).namespace("infra");
    let owned = format!("topology.{CLUSTER_API}/owned");
    let settled = json!({"observedGeneration": 1, "replicas": 1, "upToDateReplicas": 1, "availableReplicas": 1});
    let class = infra("ClusterClass", "standard").spec(json!({}));
    let class = class.status(json!({"observedGeneration": 1}));
    hub.add(class.true_conditions(&["VariablesReady"]));
    let pools: Vec<String> = (0..workers).map(|index| format!("w{index}")).collect();
    let entry = |pool| json!({"class": "worker", "name": pool, "replicas": 1});
    let entries: Value = pools.iter().map(entry).collect();
    for name in (0..clusters).map(|index| format!("app{index}")) {
        let spec = |version: &str| {
            json!({
                "controlPlaneRef": {"apiGroup": format!("controlplane.{CLUSTER_API}"), "kind": "KubeadmControlPlane", "name": name},
                "topology": {"classRef": {"name": "standard"}, "version": version, "workers": {"machineDeployments": entries}},
            })
        };
        let cluster = infra("Cluster", &name).true_conditions(&["TopologyReconciled"]);
        hub.add_changing(cluster, spec(VERSION), spec("v1.32.8"));
        let mut status = settled.clone();
        status["version"] = VERSION.into();
        let control_plane = object(&format!("controlplane.{api}"), "KubeadmControlPlane", &name)
            .namespace("infra")
            .labels(json!({&owned: ""}));
        hub.add(
            control_plane
                .spec(json!({"version": VERSION}))
                .status(status),
        );
        for pool in &pools {
            let labels = json!({
                &owned: "",
                format!("{CLUSTER_API}/cluster-name"): name,
                format!("topology.{CLUSTER_API}/deployment-name"): pool,
            });
            let spec = json!({"replicas": 1, "selector": {"matchLabels": labels}, "template": {"spec": {"version": VERSION}}});
            let deployment = infra("MachineDeployment", &format!("{name}-{pool}")).spec(spec);
            hub.add(deployment.labels(labels.clone()).status(settled.clone()));
            let machine = infra("Machine", &format!("{name}-{pool}-a"))
                .labels(labels)
                .spec(json!({"version": VERSION}));
            hub.add(machine.status(json!({"nodeInfo": {"kubeletVersion": VERSION}})));
        }
    }
}

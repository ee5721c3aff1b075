//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use serde_json::{Value, json};

use super::{VERSION, hub};
use crate::live::{plan_every_way, run, start};
use crate::support::api_server::ApiServer;
use crate::support::{Folder, Objects, edit, mwrs};
use crate::wait::Waiting;

#[test]
fn the_live_plan_is_that_of_a_dump() {
    let Some(server) = start() else { return };
    server.install(
        "cluster.x-k8s.io/v1beta2",
        "Cluster ClusterClass MachineDeployment Machine",
    );
    server.install(
        "controlplane.cluster.x-k8s.io/v1beta2",
        "KubeadmControlPlane",
    );
    let hub = Objects::example("cluster-api/hub");
    server.create(&hub.0);
    server.bind(
        "reader",
        "mwrs-cluster-api",
        "/apis/cluster.x-k8s.io/v1beta2/machines",
    );
    assert_eq!(
        plan_every_way(&server, &hub, "-n infra")["phase"],
        "Complete"
    );
    let line = "diff -f testdata/cluster-api/upgrade.yaml -o json";
    let upgrade = run(&server, line, "").rollout();
    assert_eq!(upgrade["actions"][0]["version"], "v1.32.8");
    assert_eq!(
        upgrade["actions"],
        mwrs(&format!("{line} --base testdata/cluster-api/hub.yaml")).rollout()["actions"]
    );
}

/// A hub at rest whose second worker is a MachinePool, with that pool's Node.
fn with_pool() -> Objects {
    let hub = hub("defaulted-variable-left-out")
        .without("MachineDeployment/batch")
        .without("Machine/batch");
    let entry = |name| json!([{"class": "worker", "name": name, "replicas": 1}]);
    let pool = (hub.clone().only("MachineDeployment"))
        .set("MachineDeployment", "kind", "MachinePool")
        .set(
            "MachinePool",
            "metadata/labels/topology.cluster.x-k8s.io~pool-name",
            "spot",
        )
        .set(
            "MachinePool",
            "status/nodeRefs",
            json!([{"name": "spot-1"}]),
        );
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "spot-1"}, "status": {"nodeInfo": {"kubeletVersion": "v1.31.12"}}});
    hub.set(
        "Cluster",
        "spec/topology/workers",
        json!({"machineDeployments": entry("web"), "machinePools": entry("spot")}),
    )
    .set("Cluster", "status/conditions/0/observedGeneration", 1)
    .and(pool)
    .and(Objects(vec![node]))
}

/// The user `partial` stands for the workload cluster: it alone may read Nodes, and nothing else.
fn install(server: &ApiServer, hub: &Objects) {
    server.install(
        "cluster.x-k8s.io/v1beta2",
        "Cluster ClusterClass MachineDeployment MachinePool Machine",
    );
    server.install(
        "controlplane.cluster.x-k8s.io/v1beta2",
        "KubeadmControlPlane",
    );
    server.create(&hub.0);
    for (user, role, list) in [
        (
            "reader",
            "mwrs-cluster-api",
            "/apis/cluster.x-k8s.io/v1beta2/machines",
        ),
        ("partial", "mwrs-nodes", "/api/v1/nodes"),
    ] {
        server.bind(user, role, list);
        server.bind(
            user,
            &format!("{role}-wait"),
            &format!("{list}?watch=true&timeoutSeconds=1&labelSelector=none"),
        );
    }
}

#[test]
fn wait_follows_an_upgrade_to_the_last_node() {
    let Some(server) = start() else { return };
    let hub = with_pool();
    install(&server, &hub);
    let write = |which: &str, part: &str, content: Value| {
        server.update(
            &hub.clone().only(which).set(which, part, content).0[0],
            part,
        );
    };
    let reconciled = |generation: u8, status: &str, reason: &str| {
        let condition = json!({"type": "TopologyReconciled", "status": status, "reason": reason, "observedGeneration": generation});
        write("Cluster", "status", json!({"conditions": [condition]}));
    };
    let wait = |flags: &str| {
        Waiting::start(
            &server.file("kubeconfig"),
            &format!("-n infra --workload-context partial {flags}"),
        )
    };
    wait("").end().exits(0);

    // In v1beta1, with no v, and without a variable that has a default.
    let manifest = edit(&hub, "Cluster", VERSION, "1.32.8")
        .set("Cluster", "apiVersion", "cluster.x-k8s.io/v1beta1")
        .set("Cluster", "spec/controlPlaneRef", Value::Null)
        .set("Cluster", "spec/topology/classRef", Value::Null)
        .set("Cluster", "spec/topology/class", "standard")
        .set(
            "Cluster",
            "spec/topology/variables",
            json!([{"name": "region", "value": "eu"}]),
        );
    let folder = Folder::new();
    let mut waiting = wait(&format!(
        "-f {}",
        folder.write("prod.json", manifest.json())
    ));
    waiting.sees("does not match the files for Cluster infra/prod");
    let new = json!({"version": "v1.32.8"});
    write("Cluster", "spec", json!({"topology": new}));
    waiting.sees("has not reconciled the current spec of Cluster infra/prod");
    reconciled(2, "False", "ClusterUpgrading");
    write("KubeadmControlPlane", "spec", new.clone());
    write(
        "KubeadmControlPlane",
        "status",
        json!({"version": "v1.32.8", "observedGeneration": 2}),
    );
    for worker in ["MachineDeployment", "MachinePool"] {
        write(worker, "spec", json!({"template": {"spec": new}}));
    }
    write("MachinePool", "status", json!({"observedGeneration": 2}));
    waiting.sees("1 Succeeded, 2 Progressing");
    let kubelet = json!({"nodeInfo": {"kubeletVersion": "v1.32.8"}});
    write("Machine/web", "spec", new.clone());
    write("Machine/web", "status", kubelet.clone());
    reconciled(2, "True", "ReconcileSucceeded");
    waiting.sees("2 Succeeded, 1 Progressing");
    write("Node", "status", kubelet);
    waiting.sees("MachineDeployment infra/prod-web has a status that is about an earlier spec");
    write(
        "MachineDeployment",
        "status",
        json!({"observedGeneration": 2, "replicas": 2}),
    );
    waiting.sees("has status.replicas 2, and needs 1");
    write("MachineDeployment", "status", json!({"replicas": 1}));
    waiting.end().exits(0).prints("infra/prod  Complete");
    let requests = server.requests();
    let is_node_watch = |(verb, uri): &(String, String)| {
        verb == "watch" && uri.starts_with("/api/v1/nodes") && uri.contains("resourceVersion")
    };
    assert!(requests.iter().any(is_node_watch));
    assert!(
        requests
            .iter()
            .all(|(verb, _)| ["get", "list", "watch"].contains(&verb.as_str()))
    );

    let class = folder.write(
        "class.json",
        hub.clone().only("ClusterClass").manifests().json(),
    );
    wait(&format!("-f {class}"))
        .end()
        .exits(0)
        .prints("Success is assumed");

    reconciled(2, "False", "ReconcileFailed");
    wait("--grace 1s")
        .end()
        .exits(1)
        .prints("Cause: The hub reports a failure");
}

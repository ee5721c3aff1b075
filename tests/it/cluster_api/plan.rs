//! Plans and diffs, where no recorded case reaches.

use serde_json::{Value, json};

use super::at_rest;
use crate::support::{Objects, actions, diff, text};

#[test]
fn replicas_land_now_unless_their_target_is_held() {
    let hub = Objects::example("cluster-api/hub");
    let upgrade = Objects::example("cluster-api/upgrade").set(
        "Cluster",
        "spec/topology/controlPlane/replicas",
        5,
    );
    diff(&hub, &upgrade, "")
        .prints("update 1 to v1.32.8 (with replicas 3 → 5): control-plane")
        .prints("wait for the upgrade: web (replicas 1 → 4)");
    let scale_only =
        Objects::example("cluster-api/upgrade").set("Cluster", "spec/topology/version", "v1.31.12");
    diff(&hub, &scale_only, "").prints("update 1 (replicas 1 → 4): web");
    diff(
        &hub,
        &scale_only.set(
            "Cluster",
            "spec/topology/variables",
            json!([{"name": "image", "value": "new"}]),
        ),
        "",
    )
    .prints("update 1 (replicas 1 → 4): web");
}

#[test]
fn workers_skip_minors_and_build_words_can_stall_them() {
    let versions = json!([
        "v1.30.0", "v1.31.1", "v1.31.2", "v1.32.0", "v1.33.0", "v1.34.0", "v1.35.0"
    ]);
    let at = |plane: &str, workers: &str, target: &str| {
        let hub =
            Objects::example("cluster-api/hub").set("Cluster", "spec/topology/version", target);
        let hub = hub.set("KubeadmControlPlane", "spec/version", plane).set(
            "KubeadmControlPlane",
            "status/version",
            plane,
        );
        hub.set("MachineDeployment", "spec/template/spec/version", workers)
            .set("Machine", "spec/version", workers)
            .set("Machine", "status", Value::Null)
    };
    let chained = at("v1.30.0", "v1.30.0", "v1.34.0")
        .set("ClusterClass", "spec/kubernetesVersions", versions)
        .run("explain");
    chained
        .prints("Control plane steps: v1.31.2 → v1.32.0 → v1.33.0 → v1.34.0")
        .prints("Worker steps: v1.33.0 → v1.34.0");
    let words = |plane| {
        at(plane, "v1.30.0+rke2r1", "v1.30.0+rke2r2")
            .set("ClusterClass", "spec", json!({}))
            .plan("")
    };
    assert_eq!(actions(&words("v1.30.0+rke2r1")), ["update control-plane"]);
    assert_eq!(words("v1.30.0+rke2r2")["phase"], "Stuck");
}

#[test]
fn a_pool_without_nodes_is_unknown() {
    let rollout = Objects::case("cluster-api/pools-have-their-own-slots")
        .without("Node")
        .plan("");
    assert_eq!(
        (text(&rollout["phase"]), actions(&rollout)),
        ("Unknown", vec!["update md-0".to_owned()])
    );
}

#[test]
fn workers_that_show_no_ready_machine_are_not_complete() {
    let with_status = |status: Value| at_rest().set("MachineDeployment", "status", status);
    assert_eq!(at_rest().plan("")["phase"], "Complete");
    let zeros_left_out = with_status(json!({"replicas": 1, "unavailableReplicas": 1}));
    zeros_left_out
        .run("plan")
        .prints("Progressing")
        .prints("has 0 of 1 machines ready");
    let stripped = with_status(Value::Null).without("Machine");
    assert_eq!(stripped.plan("")["phase"], "Unknown");
}

//! What the webhooks convert, default and refuse.

use serde_json::{Value, json};

use super::{PENDING_HOOKS, VERSION, WORKERS, at_rest, hub};
use crate::support::{Objects, actions, codes, diff, edit, items};

const V1BETA1: &str = "cluster.x-k8s.io/v1beta1";

#[track_caller]
fn assert_no_change(hub: &Objects, manifests: &Objects) {
    let report = diff(hub, manifests, "-o json --fail-on changes,warnings,unknown")
        .exits(0)
        .json();
    assert!(
        items(&report["rollouts"])
            .iter()
            .all(|it| items(&it["changes"]).is_empty()),
        "{report:#}"
    );
}

fn is_refused(hub: &Objects, change: &Objects) -> bool {
    let report = diff(hub, change, "-o json").json();
    let is_refused = codes(&report).contains(&"update-refused");
    assert!(
        !is_refused
            || items(&report["rollouts"])
                .iter()
                .all(|it| actions(it).is_empty() && items(&it["waves"]).is_empty())
    );
    is_refused
}

#[test]
fn a_version_may_rise_by_one_minor_unless_the_class_has_steps() {
    let to =
        |hub: &Objects, version: &str| is_refused(hub, &edit(hub, "Cluster", VERSION, version));
    let plain = at_rest();
    assert_eq!(
        ["v1.31.11", "v1.32.99", "v1.33.0-rc.1", "v2.0.0"].map(|it| to(&plain, it)),
        [true, false, true, true]
    );
    let extension = "spec/upgrade/external/generateUpgradePlanExtension";
    assert!(!to(
        &at_rest().set("ClusterClass", extension, "plan"),
        "v1.34.0"
    ));
    let unchecked =
        "metadata/annotations/unsafe.topology.cluster.x-k8s.io~disable-update-version-check";
    assert!(!to(&at_rest().set("Cluster", unchecked, ""), "v1.31.11"));
}

#[test]
fn the_version_cannot_change_until_the_last_one_is_through() {
    let raised = |hub: Objects| is_refused(&hub, &edit(&hub, "Cluster", VERSION, "v1.32.9"));
    assert!(!raised(at_rest()));
    assert!(raised(at_rest().set(
        "Cluster",
        PENDING_HOOKS,
        "AfterClusterUpgrade"
    )));
    assert!(raised(at_rest().set(
        "KubeadmControlPlane",
        "status/version",
        Value::Null
    )));
    assert!(raised(at_rest().set(
        "Machine/web",
        "status/nodeInfo/kubeletVersion",
        "v1.31.1"
    )));
    let busy = hub("control-plane-says-why-it-waits");
    assert!(!is_refused(
        &busy,
        &edit(&busy, "Cluster", &format!("{WORKERS}/0/replicas"), 2)
    ));
    assert!(raised(busy));
    // A later dump shows what the hub has taken.
    assert!(!is_refused(
        &at_rest(),
        &at_rest().set("Cluster", VERSION, "v1.31.11")
    ));
}

#[test]
fn a_topology_can_be_neither_removed_nor_added() {
    let manifest = at_rest().only("Cluster").manifests();
    let mut cleared = manifest.clone();
    cleared.0[0]["spec"]["topology"] = Value::Null;
    assert!(is_refused(&at_rest(), &cleared));
    assert!(is_refused(
        &at_rest().set("Cluster", "spec/topology", Value::Null),
        &manifest
    ));
}

#[test]
fn defaults_inside_variables_and_their_order_are_no_edit() {
    let schema = json!({"default": {}, "properties": {"disks": {"default": [{}], "items": {"properties": {"gb": {"default": 20}}}}}});
    let full = json!({"name": "size", "value": {"disks": [{"gb": 20}]}});
    let (region, overrides) = (
        json!({"name": "region", "value": "eu"}),
        format!("{WORKERS}/0/variables/overrides"),
    );
    let hub = hub("defaulted-variable-left-out")
        .set(
            "ClusterClass",
            "status/variables/1/definitions/0/schema/openAPIV3Schema",
            schema,
        )
        .set("Cluster", "spec/topology/variables", json!([full, region]))
        .set("Cluster", &overrides, json!([full]));
    let manifest = edit(&hub, "Cluster", "spec/topology/variables", json!([region])).set(
        "Cluster",
        &overrides,
        json!([{"name": "size", "value": {}}]),
    );
    assert_no_change(&hub, &manifest);
    let larger = hub.set("Cluster", "spec/topology/variables/0/value/disks/0/gb", 50);
    diff(&larger, &manifest, "").prints("50 → 20");
}

#[test]
fn a_cluster_is_the_same_in_either_api_version() {
    let new = json!({"class": "worker", "name": "web", "replicas": 1,
        "deletion": {"nodeDrainTimeoutSeconds": 90, "order": "Oldest"},
        "rollout": {"strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 2}}},
        "healthCheck": {"enabled": true, "checks": {"unhealthyNodeConditions": [{"type": "Ready", "status": "False", "timeoutSeconds": 300}]}}});
    let old = json!({"class": "worker", "name": "web", "replicas": 1, "nodeDrainTimeout": "90s", "metadata": {},
        "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 2, "deletePolicy": "Oldest"}},
        "machineHealthCheck": {"enable": true, "unhealthyConditions": [{"type": "Ready", "status": "False", "timeout": "5m"}]}});
    let web = format!("{WORKERS}/0");
    let reference = json!({"apiVersion": "controlplane.cluster.x-k8s.io/v1beta1", "kind": "KubeadmControlPlane", "name": "prod-cp", "namespace": "infra"});
    let new = at_rest().set("Cluster", &web, new);
    let old = at_rest()
        .set("Cluster", "apiVersion", V1BETA1)
        .set("Cluster", "spec/controlPlaneRef", reference)
        .set("Cluster", "spec/topology/classRef", Value::Null)
        .set("Cluster", "spec/topology/class", "standard")
        .set("Cluster", &web, old);
    assert_no_change(&new, &old.clone().only("Cluster").manifests());
    assert_no_change(&old, &new.clone().only("Cluster").manifests());
    let longer = edit(&old, "Cluster", &format!("{web}/nodeDrainTimeout"), "1h");
    diff(&new, &longer, "").prints(r#"nodeDrainTimeout: "1m30s" → "1h0m0s""#);
    diff(
        &new,
        &edit(&old, "Cluster", "spec/topology/class", "other"),
        "--fail-on unknown",
    )
    .exits(1);
}

#[test]
fn a_class_is_the_same_in_either_api_version() {
    let reference = |group: &str, kind: &str, name: &str| json!({"ref": {"apiVersion": format!("{group}.cluster.x-k8s.io/v1beta2"), "kind": kind, "name": name, "namespace": "infra"}});
    let class = |image: &str| {
        let spec = json!({
            "infrastructure": reference("infrastructure", "DemoClusterTemplate", "standard"),
            "controlPlane": reference("controlplane", "KubeadmControlPlaneTemplate", "standard"),
            "workers": {"machineDeployments": [{"class": "worker", "template": {
                "bootstrap": reference("bootstrap", "KubeadmConfigTemplate", "worker"),
                "infrastructure": reference("infrastructure", "DemoMachineTemplate", image),
            }}]},
        });
        edit(&at_rest(), "ClusterClass", "spec", spec).set("ClusterClass", "apiVersion", V1BETA1)
    };
    assert_no_change(&at_rest(), &class("worker"));
    diff(&at_rest(), &class("newer"), "--fail-on changes")
        .exits(1)
        .prints("may replace its machines");
}

#[test]
fn a_new_cluster_gets_its_v() {
    let new = edit(&at_rest(), "Cluster", VERSION, "1.32.8")
        .set("Cluster", "metadata/name", "test")
        .set("Cluster", "spec/controlPlaneRef", Value::Null);
    assert_eq!(
        diff(&at_rest(), &new, "-o json").rollout()["actions"][0]["version"],
        "v1.32.8"
    );
}

#[test]
fn a_class_must_list_the_version_of_its_clusters() {
    let list = "spec/kubernetesVersions";
    let hub = at_rest().set("ClusterClass", list, json!(["v1.31.12", "v1.32.8"]));
    let class = |versions: &[&str]| edit(&hub, "ClusterClass", list, versions);
    assert!(is_refused(&hub, &class(&["v1.32.8"])));
    assert!(!is_refused(&hub, &class(&["v1.31.12"])));
    for next in ["v1.33.4", "v1.31.1", "v1.31.12"] {
        assert!(is_refused(&hub, &class(&["v1.31.12", next])), "{next}");
    }
    let with_cluster_at = |to| class(&[to]).and(edit(&hub, "Cluster", VERSION, to));
    assert!(!is_refused(&hub, &with_cluster_at("v1.32.8")));
    // Each of the two edits needs the other to be there first.
    assert!(is_refused(&hub, &with_cluster_at("v1.32.9")));
}

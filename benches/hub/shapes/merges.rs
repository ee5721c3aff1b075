//! Shapes of OCM hubs whose merges are the hard part.

use serde_json::{Value, json};

use super::ocm::{
    CLUSTER, WORK, by_labels, decided, finished_rollout, managed_clusters, placement, template,
    work,
};
use super::{EARLIER, Hub, object};

fn relabel(hub: &mut Hub, cluster: &str, labels: Value) {
    let cluster = object(&format!("{CLUSTER}/v1"), "ManagedCluster", cluster);
    hub.change.push(cluster.labels(labels).0.to_string());
}

fn small_rollout(hub: &mut Hub, clusters: &[String]) {
    let progressive = json!({"maxConcurrency": 2});
    finished_rollout(
        hub,
        "web",
        &progressive,
        &json!({"shard": "1"}),
        &clusters[5..10],
    );
}

/// The change brings objects that no model reads, each with many fields.
pub fn ledger(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, 10);
    small_rollout(hub, &clusters);
    for name in (0..size).map(|index| format!("part{index}")) {
        let other = object("example.com/v1", "Widget", &name).namespace("shop");
        hub.add_changing(other, template(&name, "1.0"), template(&name, "2.0"));
    }
}

/// A release comes with a new label on every cluster, by which the Placement then selects.
pub fn apply_order(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, size);
    finished_rollout(
        hub,
        "web",
        &json!({"maxConcurrency": "25%"}),
        &json!({}),
        &clusters,
    );
    let labels = json!({"tier": "edge"});
    let placement = object(&format!("{CLUSTER}/v1beta1"), "Placement", "web").namespace("shop");
    hub.change
        .push(placement.spec(by_labels(&labels)).0.to_string());
    for name in &clusters {
        relabel(hub, name, labels.clone());
    }
}

/// One rollout, with a placementRef for each site of five clusters.
pub fn refs(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, size * 5);
    let mut refs = Vec::new();
    for (shard, members) in clusters.chunks(5).enumerate() {
        let site = format!("site{shard}");
        placement(hub, &site, &json!({"shard": shard.to_string()}), members);
        for cluster in members {
            let mut work = work("web", cluster, EARLIER, false);
            work.0["metadata"]["labels"][format!("{WORK}/placementname")] = site.as_str().into();
            hub.add(work);
        }
        let strategy = json!({"type": "Progressive", "progressive": {"maxConcurrency": 1}});
        refs.push(json!({"name": site, "rolloutStrategy": strategy}));
    }
    let spec =
        |release| json!({"manifestWorkTemplate": template("web", release), "placementRefs": refs});
    let set = object(&format!("{WORK}/v1alpha1"), "ManifestWorkReplicaSet", "web");
    hub.add_changing(set.namespace("shop"), spec("1.0"), spec("2.0"));
}

/// A Placement with this spec for each five clusters. The change relabels one cluster.
fn one_relabelled(hub: &mut Hub, size: usize, spec: impl Fn(usize) -> Value) {
    let clusters = managed_clusters(hub, size * 5);
    small_rollout(hub, &clusters);
    for (shard, members) in clusters.chunks(5).enumerate() {
        decided(hub, &format!("site{shard}"), spec(shard), members);
    }
    relabel(hub, &clusters[0], json!({"shard": "none"}));
}

pub fn cel_selectors(hub: &mut Hub, size: usize) {
    one_relabelled(hub, size, |shard| {
        let source = format!("managedCluster.metadata.labels['shard'] == '{shard}'");
        json!({"predicates": [{"requiredClusterSelector": {"celSelector": {"celExpressions": [source]}}}]})
    });
}

/// Each Placement ranks every cluster.
pub fn prioritizers(hub: &mut Hub, size: usize) {
    one_relabelled(hub, size, |_| json!({"numberOfClusters": 5}));
}

//! Shapes of an Open Cluster Management hub.

use base64::Engine as _;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use super::{Draft, EARLIER, Hub, NOW, object};

pub(super) const WORK: &str = "work.open-cluster-management.io";
pub(super) const CLUSTER: &str = "cluster.open-cluster-management.io";
const UNFINISHED: &str = "object.?status.?observedGeneration.orValue(0) < object.metadata.generation \
    || object.?status.?updatedReplicas.orValue(0) < object.spec.replicas \
    || object.?status.?replicas.orValue(0) > object.?status.?updatedReplicas.orValue(0) \
    || object.?status.?availableReplicas.orValue(0) < object.?status.?updatedReplicas.orValue(0)";

fn cluster_name(index: usize) -> String {
    format!("edge-{index:06}")
}

/// Adds ManagedClusters in shards of five, and returns their names.
pub(super) fn managed_clusters(hub: &mut Hub, count: usize) -> Vec<String> {
    let api = format!("{CLUSTER}/v1beta2");
    hub.add(object(&api, "ManagedClusterSet", "all").spec(json!({})));
    let binding = object(&api, "ManagedClusterSetBinding", "all").namespace("shop");
    hub.add(
        binding
            .spec(json!({"clusterSet": "all"}))
            .true_conditions(&["Bound"]),
    );
    let names: Vec<String> = (0..count).map(cluster_name).collect();
    for (index, name) in names.iter().enumerate() {
        let shard = (index / 5).to_string();
        let cluster = object(&format!("{CLUSTER}/v1"), "ManagedCluster", name)
            .labels(json!({format!("{CLUSTER}/clusterset"): "all", "shard": shard}))
            .spec(json!({"hubAcceptsClient": true}));
        hub.add(cluster.true_conditions(&["ManagedClusterConditionAvailable"]));
    }
    names
}

pub fn template(app: &str, release: &str) -> Value {
    let pods = json!({"app": app});
    let container = json!({"name": app, "image": format!("registry.example.com/{app}:{release}")});
    let deployment = object("apps/v1", "Deployment", app)
        .namespace("shop")
        .spec(json!({
            "replicas": 2,
            "selector": {"matchLabels": pods},
            "template": {"metadata": {"labels": pods}, "spec": {"containers": [container]}},
        }));
    json!({
        "workload": {"manifests": [deployment.0]},
        "manifestConfigs": [{
            "resourceIdentifier": {"group": "apps", "resource": "deployments", "name": app, "namespace": "shop"},
            "conditionRules": [{"condition": "Progressing", "type": "CEL", "celExpressions": [UNFINISHED]}],
        }],
    })
}

/// A ManifestWorkReplicaSet, to which the change gives a new image.
fn replica_set(hub: &mut Hub, app: &str, progressive: &Value) {
    let spec = |release| {
        let strategy = json!({"type": "Progressive", "progressive": progressive});
        json!({
            "manifestWorkTemplate": template(app, release),
            "placementRefs": [{"name": app, "rolloutStrategy": strategy}],
        })
    };
    let set = object(&format!("{WORK}/v1alpha1"), "ManifestWorkReplicaSet", app);
    hub.add_changing(set.namespace("shop"), spec("1.0"), spec("2.0"));
}

/// A Placement whose `labels` select `clusters`, and its decisions.
pub(super) fn placement(hub: &mut Hub, app: &str, labels: &Value, clusters: &[String]) {
    decided(hub, app, by_labels(labels), clusters);
}

pub(super) fn by_labels(labels: &Value) -> Value {
    json!({"predicates": [{"requiredClusterSelector": {"labelSelector": {"matchLabels": labels}}}]})
}

pub(super) fn decided(hub: &mut Hub, app: &str, spec: Value, clusters: &[String]) {
    let api = format!("{CLUSTER}/v1beta1");
    let placement = object(&api, "Placement", app).namespace("shop").spec(spec);
    hub.add(placement.status(json!({"numberOfSelectedClusters": clusters.len()})));
    for (page, number) in clusters.chunks(100).zip(1..) {
        let entry = |name| json!({"clusterName": name, "reason": ""});
        let decisions: Value = page.iter().map(entry).collect();
        let labels = json!({
            format!("{CLUSTER}/placement"): app,
            format!("{CLUSTER}/decision-group-index"): "0",
            format!("{CLUSTER}/decision-group-name"): "",
        });
        let decision = object(
            &api,
            "PlacementDecision",
            &format!("{app}-decision-{number}"),
        );
        let decision = decision.namespace("shop").labels(labels);
        hub.add(decision.status(json!({"decisions": decisions})));
    }
}

pub(super) fn work(app: &str, cluster: &str, since: &str, has_failed: bool) -> Draft {
    let labels = json!({
        format!("{WORK}/manifestworkreplicaset"): format!("shop.{app}"),
        format!("{WORK}/placementname"): app,
    });
    let states = [
        ("Applied", true),
        ("Available", true),
        ("Progressing", has_failed),
        ("Degraded", has_failed),
    ];
    object(&format!("{WORK}/v1"), "ManifestWork", app)
        .namespace(cluster)
        .labels(labels)
        .spec(template(app, "1.0"))
        .conditions_since(since, &states)
}

pub(super) fn finished_rollout(
    hub: &mut Hub,
    app: &str,
    progressive: &Value,
    labels: &Value,
    clusters: &[String],
) {
    replica_set(hub, app, progressive);
    placement(hub, app, labels, clusters);
    for cluster in clusters {
        hub.add(work(app, cluster, EARLIER, false));
    }
}

/// Beside one rollout, each cluster has a work with a Secret of its own, as importing it leaves.
pub fn secrets(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, size);
    finished_rollout(
        hub,
        "web",
        &json!({"maxConcurrency": "25%"}),
        &json!({}),
        &clusters,
    );
    for (index, cluster) in clusters.iter().enumerate() {
        let Draft(mut secret) = object("v1", "Secret", "bootstrap").namespace("agent");
        for key in ["ca", "key", "token"] {
            let value = format!("{:x}", Sha256::digest(format!("{key}{index}")));
            secret["data"][key] = base64::engine::general_purpose::STANDARD
                .encode(value)
                .into();
        }
        let work = object(&format!("{WORK}/v1"), "ManifestWork", "import")
            .namespace(cluster)
            .spec(json!({"workload": {"manifests": [secret]}}));
        hub.add(work.true_conditions(&["Applied", "Available"]));
    }
}

/// Many rollouts in one namespace, each with its own Placement of 5 clusters among 50.
pub fn placements(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, 50);
    let progressive = json!({"maxConcurrency": 2});
    let shards = clusters.chunks(5).enumerate().cycle();
    for (index, (shard, members)) in shards.take(size).enumerate() {
        let labels = json!({"shard": shard.to_string()});
        finished_rollout(hub, &format!("app{index}"), &progressive, &labels, members);
    }
}

/// The change takes as many waves as there are clusters.
pub fn one_at_a_time(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, size);
    finished_rollout(
        hub,
        "web",
        &json!({"maxConcurrency": 1}),
        &json!({}),
        &clusters,
    );
}

/// The first cluster has failed, the first half soak until different times, and the rest wait.
pub fn staggered_soaks(hub: &mut Hub, size: usize) {
    let clusters = managed_clusters(hub, size);
    replica_set(
        hub,
        "web",
        &json!({"maxConcurrency": "50%", "minSuccessTime": "168h"}),
    );
    placement(hub, "web", &json!({}), &clusters);
    let mut since: Timestamp = NOW.parse().unwrap();
    for (index, cluster) in clusters[..size.div_ceil(2)].iter().enumerate() {
        since -= SignedDuration::from_secs(1);
        hub.add(work("web", cluster, &since.to_string(), index == 0));
    }
}

/// `size` Placements with five Policies each, and one rollout. A Policy is bound to two Placements,
/// and the change takes a cluster out of every shard, so that each Placement loses one.
pub fn policies(hub: &mut Hub, size: usize) {
    let api = "policy.open-cluster-management.io/v1";
    let clusters = managed_clusters(hub, 50);
    let progressive = json!({"maxConcurrency": 2});
    finished_rollout(hub, "web", &progressive, &json!({}), &clusters);
    let shards = clusters.chunks(5).enumerate().cycle();
    for (index, (shard, members)) in shards.take(size).enumerate() {
        let name = format!("team{index}");
        placement(hub, &name, &json!({"shard": shard.to_string()}), members);
        let own = |team: usize| (0..5).map(move |number| format!("team{team}-rule{number}"));
        for policy in own(index) {
            let body =
                json!({"complianceType": "musthave", "objectDefinition": template(&policy, "1.0")});
            let definition = object(api, "ConfigurationPolicy", &policy)
                .spec(json!({"pruneObjectBehavior": "DeleteAll", "object-templates": [body]}));
            let spec = json!({"remediationAction": "enforce", "policy-templates": [{"objectDefinition": definition.0}]});
            hub.add(object(api, "Policy", &policy).namespace("shop").spec(spec));
        }
        let subjects = own(index).chain(own((index + 1) % size));
        let mut binding = object(api, "PlacementBinding", &name).namespace("shop");
        binding.0["placementRef"] = json!({"kind": "Placement", "name": name});
        binding.0["subjects"] =
            (subjects.map(|name| json!({"kind": "Policy", "name": name}))).collect();
        hub.add(binding);
    }
    for name in clusters.iter().step_by(5) {
        let cluster = object(&format!("{CLUSTER}/v1"), "ManagedCluster", name);
        (hub.change).push(cluster.labels(json!({"shard": "none"})).0.to_string());
    }
}

//! Generates a hub in mid-rollout: the first third of its clusters have the new release.

use std::fs::File;
use std::io::{BufWriter, Write as _};
use std::path::Path;

use serde::Serialize as _;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

pub const OWNER: &str = "work.open-cluster-management.io/manifestworkreplicaset";
const WORK: &str = "work.open-cluster-management.io";
const CLUSTER: &str = "cluster.open-cluster-management.io";
const THEN: &str = "2026-09-14T09:00:00Z";

#[derive(Clone, Copy)]
pub struct Fleet {
    pub clusters: usize,
    pub rollouts: usize,
    pub concurrency: usize,
}

pub fn object(
    api_version: String,
    kind: &str,
    namespace: Option<&str>,
    name: &str,
    labels: Value,
    mut rest: Value,
) -> Value {
    let uid = format!("{kind}-{}-{name}", namespace.unwrap_or_default());
    rest["metadata"] = json!({"name": name, "labels": labels, "uid": uid, "generation": 1, "creationTimestamp": THEN});
    if let Some(namespace) = namespace {
        rest["metadata"]["namespace"] = namespace.into();
    }
    (rest["apiVersion"], rest["kind"]) = (api_version.into(), kind.into());
    rest
}

pub fn conditions(states: &[(&str, &str)]) -> Value {
    let condition = |(kind, status): &(&str, &str)| {
        let message = format!("{kind} is {status}");
        json!({"type": kind, "status": status, "reason": "Reported", "message": message, "observedGeneration": 1, "lastTransitionTime": THEN})
    };
    states.iter().map(condition).collect()
}

pub fn template(app: &str, release: &str) -> Value {
    let (metadata, pods) = (
        json!({"name": app, "namespace": "shop"}),
        json!({"app": app}),
    );
    let env: Value = (0..8)
        .map(|n| json!({"name": format!("SETTING_{n}"), "value": format!("value-{n}")}))
        .collect();
    let container = json!({
        "name": app, "image": format!("registry.example.com/{app}:{release}"), "env": env,
        "ports": [{"containerPort": 8080}], "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
    });
    let deployment = json!({"replicas": 2, "selector": {"matchLabels": pods}, "template": {"metadata": {"labels": pods}, "spec": {"containers": [container]}}});
    json!({
        "manifestConfigs": [{
            "resourceIdentifier": {"group": "apps", "resource": "deployments", "name": app, "namespace": "shop"},
            "conditionRules": [{"condition": "Progressing", "type": "CEL", "celExpressions": ["object.status.readyReplicas < object.spec.replicas"]}],
            "feedbackScrapeType": "Poll",
        }],
        "workload": {"manifests": [
            {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": deployment},
            {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"selector": pods, "ports": [{"port": 80, "targetPort": 8080}]}},
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"app.conf": "listen = 8080\nworkers = 4\n".repeat(8)}},
        ]},
    })
}

pub fn work(app: &str, cluster: &str, release: &str) -> Value {
    let manifest = |(ordinal, (group, kind)): (usize, (&str, &str))| {
        let resource = format!("{}s", kind.to_lowercase());
        json!({
            "resourceMeta": {"ordinal": ordinal, "group": group, "version": "v1", "kind": kind, "resource": resource, "name": app, "namespace": "shop"},
            "conditions": conditions(&[("Applied", "True"), ("Available", "True"), ("StatusFeedbackSynced", "True")]),
            "statusFeedback": {},
        })
    };
    let manifests: Value = [("apps", "Deployment"), ("", "Service"), ("", "ConfigMap")]
        .into_iter()
        .enumerate()
        .map(manifest)
        .collect();
    let status = json!({"conditions": conditions(&[("Applied", "True"), ("Available", "True"), ("Progressing", "False")]), "resourceStatus": {"manifests": manifests}});
    let labels = json!({OWNER: format!("shop.{app}"), format!("{WORK}/placementname"): "fleet"});
    object(
        format!("{WORK}/v1"),
        "ManifestWork",
        Some(cluster),
        app,
        labels,
        json!({"spec": template(app, release), "status": status}),
    )
}

pub fn cluster_name(index: usize) -> String {
    format!("edge-{index:06}")
}

/// As kubectl prints it.
pub fn write_yaml(objects: impl Iterator<Item = Value>, path: &Path) {
    let mut out = BufWriter::new(File::create(path).unwrap());
    out.write_all(b"apiVersion: v1\nitems:\n").unwrap();
    objects.for_each(|object| serde_yaml::to_writer(&mut out, &[object]).unwrap());
    out.write_all(b"kind: List\n").unwrap();
}

impl Fleet {
    pub fn objects(self) -> impl Iterator<Item = Value> {
        let clusters = (0..self.clusters).map(move |index| {
            let rest = json!({"spec": {"hubAcceptsClient": true}, "status": {"conditions": conditions(&[("ManagedClusterConditionAvailable", "True")])}});
            object(format!("{CLUSTER}/v1"), "ManagedCluster", None, &cluster_name(index), json!({"env": "prod"}), rest)
        });
        let beta = |kind: &str, name: &str, labels, rest| {
            object(
                format!("{CLUSTER}/v1beta1"),
                kind,
                Some("shop"),
                name,
                labels,
                rest,
            )
        };
        let placement = beta(
            "Placement",
            "fleet",
            json!({}),
            json!({"spec": {}, "status": {"numberOfSelectedClusters": self.clusters}}),
        );
        let decisions = (0..self.clusters).step_by(100).map(move |first| {
            let labels =
                json!({format!("{CLUSTER}/placement"): "fleet", format!("{CLUSTER}/decision-group-index"): "0"});
            let decisions: Value = (first..self.clusters.min(first + 100))
                .map(|index| json!({"clusterName": cluster_name(index), "reason": ""}))
                .collect();
            beta(
                "PlacementDecision",
                &format!("fleet-decision-{}", first / 100 + 1),
                labels,
                json!({"status": {"decisions": decisions}}),
            )
        });
        let rollouts = (0..self.rollouts).flat_map(move |rollout| {
            let app = format!("app{rollout}");
            let strategy = json!({"type": "Progressive", "progressive": {"maxConcurrency": self.concurrency}});
            let spec = json!({"placementRefs": [{"name": "fleet", "rolloutStrategy": strategy}], "manifestWorkTemplate": template(&app, "2.0")});
            let set = object(format!("{WORK}/v1alpha1"), "ManifestWorkReplicaSet", Some("shop"), &app, json!({}), json!({"spec": spec}));
            let works = (0..self.clusters).map(move |index| work(&app, &cluster_name(index), if index < self.clusters / 3 { "2.0" } else { "1.0" }));
            std::iter::once(set).chain(works)
        });
        clusters.chain([placement]).chain(decisions).chain(rollouts)
    }

    pub fn write_yaml(self, path: &Path) {
        write_yaml(self.objects(), path);
    }

    pub fn write_json(self, path: &Path) {
        let list =
            json!({"apiVersion": "v1", "items": self.objects().collect::<Value>(), "kind": "List"});
        let out = BufWriter::new(File::create(path).unwrap());
        list.serialize(&mut Serializer::with_formatter(
            out,
            PrettyFormatter::with_indent(b"    "),
        ))
        .unwrap();
    }
}

//! Makes up the clusters of a hub, and the works of a rollout that has finished on them.

use std::collections::BTreeSet;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::k8s::{Kind, LabelSelector, Labels, Store, duration};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds::{
    self, BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, REPLICA_SET, WORK,
};
use crate::report::{Rollout, Target};

const MOST_CLUSTERS: usize = 10_000;
/// A hub that is made up has no other objects of these kinds.
pub const KINDS: [&Kind; 6] = [
    &REPLICA_SET,
    &WORK,
    &PLACEMENT,
    &CLUSTER,
    &CLUSTER_SET,
    &BINDING,
];

/// Some clusters with the same labels.
#[derive(Clone)]
pub struct Group {
    count: usize,
    labels: Labels,
}

/// What the clusters run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Running {
    ThisRelease,
    /// The same manifests with other images.
    EarlierRelease,
}

impl FromStr for Group {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (count, labels) = text.split_once(':').unwrap_or((text, ""));
        let count = count
            .parse()
            .ok()
            .filter(|it| (1..=MOST_CLUSTERS).contains(it));
        let selector = if labels.is_empty() {
            Some(LabelSelector::default())
        } else {
            labels.parse().ok()
        };
        let selector = selector
            .map(|it| it.simplified())
            .filter(|it| it.match_expressions.is_empty());
        let group = count.zip(selector).map(|(count, it)| Self {
            count,
            labels: it.match_labels,
        });
        group.ok_or(format!("give a count from 1 to {MOST_CLUSTERS}, and perhaps labels, such as 3:env=prod,canary=true"))
    }
}

fn long_ago(now: Timestamp) -> Timestamp {
    duration::after(now, SignedDuration::from_hours(-24 * 30))
}

fn status(conditions: &[(&str, &str)], now: Timestamp) -> Value {
    let condition = |(kind, status): &(&str, &str)| json!({"type": kind, "status": status, "observedGeneration": 1, "lastTransitionTime": long_ago(now)});
    json!({"conditions": Vec::from_iter(conditions.iter().map(condition))})
}

/// The ManagedClusters, and the sets and bindings that the Placements need and the input lacks.
pub fn clusters(groups: &[Group], store: &Store, now: Timestamp) -> Result<Vec<Value>, Problem> {
    if let Some(kind) = [&CLUSTER, &DECISION, &WORK]
        .into_iter()
        .find(|it| store.count(it) > 0)
    {
        let message = format!(
            "--clusters makes up a hub, and the input already has a {}",
            kind.name
        );
        return Err(Problem::new(
            message,
            "Give only the manifests, or leave out --clusters.",
        ));
    }
    let total: usize = groups.iter().map(|it| it.count).sum();
    if total > MOST_CLUSTERS {
        return Err(Problem::new(
            format!("--clusters makes up at most {MOST_CLUSTERS} clusters"),
            "Ask for fewer.",
        ));
    }
    let (version, width) = (
        "cluster.open-cluster-management.io/v1beta2",
        total.to_string().len(),
    );
    let labels = groups
        .iter()
        .flat_map(|it| std::iter::repeat_n(&it.labels, it.count));
    let mut all = Vec::from_iter(labels.zip(1..).map(|(labels, number): (_, usize)| json!({
        "apiVersion": "cluster.open-cluster-management.io/v1", "kind": CLUSTER.name,
        "metadata": {"name": format!("cluster-{number:0width$}"), "labels": labels, "creationTimestamp": long_ago(now)},
        "spec": {"hubAcceptsClient": true},
        "status": status(&[("ManagedClusterConditionAvailable", "True")], now),
    })));
    let mut bindings = BTreeSet::from_iter(
        store
            .all(&BINDING)
            .map(|it| (it.namespace.clone(), it.name.clone())),
    );
    for placement in store
        .all(&PLACEMENT)
        .filter(|it| store.in_namespace(&BINDING, &it.namespace).next().is_none())
    {
        let spec: Value = placement.decode_spec()?;
        let sets = spec["clusterSets"]
            .as_array()
            .cloned()
            .unwrap_or(vec!["global".into()]);
        for set in sets.iter().filter_map(Value::as_str) {
            if bindings.insert((placement.namespace.clone(), set.into())) {
                all.push(json!({"apiVersion": version, "kind": BINDING.name, "metadata": {"name": set, "namespace": placement.namespace}, "spec": {"clusterSet": set}}));
            }
        }
    }
    let sets = BTreeSet::from_iter(
        bindings
            .iter()
            .map(|(_, set)| set)
            .filter(|it| store.get(&CLUSTER_SET, "", it).is_none()),
    );
    all.extend(sets.into_iter().map(|set| {
        json!({
            "apiVersion": version, "kind": CLUSTER_SET.name, "metadata": {"name": set},
            "spec": {"clusterSelector": {"selectorType": "LabelSelector", "labelSelector": {}}},
        })
    }));
    Ok(all)
}

/// A work for each cluster that the rollout's plan selects.
pub fn works(
    rollout: &Rollout,
    store: &Store,
    running: Running,
    now: Timestamp,
) -> Result<Vec<Value>, Problem> {
    let namespace = rollout.namespace.as_deref().unwrap_or_default();
    let Some(object) = store
        .get(&REPLICA_SET, namespace, &rollout.name)
        .filter(|it| it.kind_name() == rollout.kind)
    else {
        return Ok(Vec::new());
    };
    let spec: Value = object.with_defaults()?.decode_spec()?;
    let mut template = spec["manifestWorkTemplate"].clone();
    if running == Running::EarlierRelease {
        make_earlier(&mut template);
    }
    let healthy = status(
        &[
            ("Applied", "True"),
            ("Available", "True"),
            ("Progressing", "False"),
        ],
        now,
    );
    let work = |(number, target): (usize, &Target)| {
        json!({
            "apiVersion": "work.open-cluster-management.io/v1", "kind": WORK.name,
            "metadata": {
                "name": format!("{}-{namespace}-{number}", object.name), "namespace": target.name, "generation": 1, "creationTimestamp": long_ago(now),
                "labels": {
                    "work.open-cluster-management.io/manifestworkreplicaset": format!("{namespace}.{}", object.name),
                    kinds::PLACEMENT_REF: target.placement.as_deref().or(spec["placementRefs"][0]["name"].as_str()),
                },
            },
            "spec": template, "status": healthy,
        })
    };
    Ok(rollout.targets.iter().enumerate().map(work).collect())
}

/// A Job's image cannot change, and a template with no image differs in an annotation.
fn make_earlier(template: &mut Value) {
    let Some(Value::Array(manifests)) = template.pointer_mut("/workload/manifests") else {
        return;
    };
    let mut has_image = false;
    for manifest in manifests.iter_mut().filter(|it| it["kind"] != "Job") {
        let containers = manifest
            .pointer_mut("/spec/template/spec/containers")
            .and_then(Value::as_array_mut);
        for container in containers.into_iter().flatten() {
            if let Some(Value::String(image)) = container.get_mut("image") {
                image.push_str("-earlier");
                has_image = true;
            }
        }
    }
    let last = manifests.last_mut().filter(|_| !has_image);
    if let Some(Value::Object(metadata)) = last.and_then(|it| it.get_mut("metadata"))
        && let Value::Object(annotations) = metadata.entry("annotations").or_insert(json!({}))
    {
        annotations.insert("release".into(), "earlier".into());
    }
}

//! A policy's placement, and the clusters that it is held against.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::k8s::{LabelSelector, Labels, Object, Store, quantity};
use crate::projects::karmada::api::kinds::CLUSTER;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Placement {
    cluster_affinity: Option<Affinity>,
    cluster_affinities: Vec<Affinity>,
    cluster_tolerations: Vec<Toleration>,
    pub spread_constraints: Vec<Spread>,
    replica_scheduling: Option<ReplicaScheduling>,
    pub workload_affinity: Option<Value>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Affinity {
    pub affinity_name: String,
    label_selector: Option<LabelSelector>,
    field_selector: Option<LabelSelector>,
    cluster_names: Vec<String>,
    exclude: Vec<String>,
    pub overflow_affinities: Vec<Value>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Toleration {
    key: String,
    operator: String,
    value: String,
    effect: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spread {
    spread_by_field: String,
    spread_by_label: String,
    pub max_groups: usize,
    pub min_groups: usize,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ReplicaScheduling {
    replica_scheduling_type: String,
    replica_division_preference: String,
    weight_preference: Weights,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Weights {
    static_weight_list: Vec<Weight>,
    dynamic_weight: String,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Weight {
    pub target_cluster: Affinity,
    pub weight: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Division<'p> {
    Duplicated,
    Static(&'p [Weight]),
    Dynamic,
    Aggregated,
}

/// The webhook fills in defaults, so a manifest and what the hub stores differ in their text.
impl PartialEq for Spread {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &'_ Self| (it.is_by_cluster(), it.max_groups, it.min_groups.max(1));
        key(self) == key(other)
            && (self.is_by_cluster()
                || (&self.spread_by_field, &self.spread_by_label)
                    == (&other.spread_by_field, &other.spread_by_label))
    }
}

impl PartialEq for ReplicaScheduling {
    fn eq(&self, other: &Self) -> bool {
        self.division() == other.division()
    }
}

impl Spread {
    pub fn is_by_cluster(&self) -> bool {
        ["", "cluster"].contains(&self.spread_by_field.as_str()) && self.spread_by_label.is_empty()
    }
}

impl ReplicaScheduling {
    fn division(&self) -> Division<'_> {
        let weights = &self.weight_preference;
        match (
            self.replica_scheduling_type.as_str(),
            self.replica_division_preference.as_str(),
        ) {
            ("Duplicated", _) => Division::Duplicated,
            (_, "Aggregated") => Division::Aggregated,
            _ if !weights.dynamic_weight.is_empty() => Division::Dynamic,
            _ => Division::Static(&weights.static_weight_list),
        }
    }
}

impl Placement {
    pub fn division(&self) -> Division<'_> {
        (self.replica_scheduling.as_ref()).map_or(Division::Duplicated, ReplicaScheduling::division)
    }

    /// The affinities to try, beginning at the one that the scheduler is on. It never goes back.
    pub fn groups_from(&self, name: &str) -> Vec<Affinity> {
        let groups = &self.cluster_affinities;
        match groups.iter().position(|it| it.affinity_name == name) {
            _ if groups.is_empty() => vec![self.cluster_affinity.clone().unwrap_or_default()],
            place => groups[place.unwrap_or(0)..].to_vec(),
        }
    }

    pub fn untolerated<'m>(&self, member: &'m Member) -> Option<&'m str> {
        let tolerates = |it: &Toleration, taint: &Toleration| {
            ["", &taint.effect].contains(&it.effect.as_str())
                && ["", &taint.key].contains(&it.key.as_str())
                && (it.operator == "Exists" || it.value == taint.value)
        };
        let mut taints = member
            .taints
            .iter()
            .filter(|it| it.effect != "PreferNoSchedule");
        let taint = taints.find(|taint| {
            !self
                .cluster_tolerations
                .iter()
                .any(|it| tolerates(it, taint))
        });
        Some(&taint?.key)
    }
}

impl Affinity {
    /// The field that leaves the cluster out, if one does.
    pub fn objection(&self, member: &Member) -> Option<&'static str> {
        let misses = |selector: &Option<LabelSelector>, labels: &Labels| {
            selector.as_ref().is_some_and(|it| !it.matches(labels))
        };
        // A cluster can be in several zones.
        let misses_fields = member
            .fields
            .iter()
            .all(|it| misses(&self.field_selector, it));
        let objections = [
            (self.exclude.contains(&member.name), "exclude"),
            (
                misses(&self.label_selector, &member.labels),
                "labelSelector",
            ),
            (misses_fields, "fieldSelector"),
            (
                !self.cluster_names.is_empty() && !self.cluster_names.contains(&member.name),
                "clusterNames",
            ),
        ];
        Some(objections.into_iter().find(|it| it.0)?.1)
    }

    pub fn matches(&self, member: &Member) -> bool {
        self.objection(member).is_none()
    }
}

/// What the scheduler reads of a Cluster.
#[derive(PartialEq)]
pub struct Member {
    pub name: String,
    pub is_deleting: bool,
    labels: Labels,
    /// Its provider and region, once for each zone.
    fields: Vec<Labels>,
    taints: Vec<Toleration>,
    status: Value,
}

pub type Members = BTreeMap<String, Member>;

pub fn members(store: &Store) -> Members {
    store
        .all(&CLUSTER)
        .map(|it| (it.name.clone(), Member::new(it)))
        .collect()
}

impl Member {
    fn new(object: &Object) -> Self {
        let mut content = object.content();
        let spec = &content["spec"];
        let in_zone = |zone: &Value| {
            let fields = [
                ("provider", &spec["provider"]),
                ("region", &spec["region"]),
                ("zone", zone),
            ];
            Labels::from_iter(
                fields
                    .into_iter()
                    .filter_map(|(key, it)| Some((key.into(), it.as_str()?.into()))),
            )
        };
        let zones = spec["zones"].as_array().filter(|it| !it.is_empty());
        Self {
            name: object.name.clone(),
            is_deleting: !content["metadata"]["deletionTimestamp"].is_null(),
            labels: Labels::clone(&object.labels),
            fields: zones.map_or_else(
                || vec![in_zone(&spec["zone"])],
                |it| it.iter().map(in_zone).collect(),
            ),
            taints: Vec::deserialize(&spec["taints"]).unwrap_or_default(),
            status: content
                .get_mut("status")
                .map(Value::take)
                .unwrap_or_default(),
        }
    }

    /// A cluster that has yet to report is taken to serve everything.
    pub fn serves(&self, api_version: &str, kind: &str) -> bool {
        let Some(groups) = self.status["apiEnablements"].as_array() else {
            return true;
        };
        let own = groups.iter().filter(|it| it["groupVersion"] == api_version);
        own.filter_map(|it| it["resources"].as_array())
            .flatten()
            .any(|it| it["kind"] == kind)
    }

    /// How many more replicas fit. `None` if the cluster does not say.
    pub fn room(&self, requests: &BTreeMap<String, f64>) -> Option<i64> {
        let summary = self.status.get("resourceSummary")?;
        let free = |name: &str| {
            let [all, used, due] =
                ["allocatable", "allocated", "allocating"].map(|it| amount(&summary[it][name]));
            all - used - due
        };
        // The addend keeps 0.3 / 0.1 from rounding down to 2.
        let fitting = requests
            .iter()
            .filter(|(_, it)| **it > 0.0)
            .map(|(name, it)| free(name) / it + 1e-9);
        Some(fitting.fold(free("pods"), f64::min).max(0.0) as i64)
    }
}

pub fn amount(value: &Value) -> f64 {
    (value.as_str().and_then(quantity::parse).or(value.as_f64())).unwrap_or(0.0)
}

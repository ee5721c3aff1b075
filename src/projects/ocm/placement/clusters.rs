//! The ManagedClusters, and what else on the hub the scheduler looks at.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::spec::{Selector, TaintEffect, Toleration};
use crate::controller::Context;
use crate::k8s::{LabelSelector, Labels, Object, View, duration, quantity};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;

/// The key is the cluster and the name of the AddOnPlacementScore.
pub type AllScores = BTreeMap<(String, String), Scores>;

pub struct ManagedClusters {
    /// By name.
    pub all: Vec<Cluster>,
    edited: Vec<String>,
    /// Whether any has a NoSelectIfNew taint.
    pub bars_new: bool,
    pub scores: Arc<AllScores>,
}

pub struct Cluster {
    pub object: Arc<Object>,
    pub is_terminating: bool,
    pub taints: Vec<Taint>,
    claims: Labels,
    pub cpu: Option<f64>,
    pub memory: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: TaintEffect,
    pub time_added: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scores {
    pub scores: Vec<Named<i64>>,
    pub valid_until: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Named<T> {
    pub name: String,
    pub value: T,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClusterSpec {
    taints: Vec<Taint>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClusterStatus {
    cluster_claims: Vec<Named<String>>,
    allocatable: BTreeMap<String, serde_json::Value>,
    capacity: BTreeMap<String, serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SetSpec {
    cluster_selector: SetSelector,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SetSelector {
    selector_type: SetType,
    label_selector: Option<LabelSelector>,
}

#[derive(Default, Deserialize)]
enum SetType {
    #[default]
    ExclusiveClusterSetLabel,
    LabelSelector,
}

/// Which labels make a cluster a member of the set; `None` if none do.
pub fn set_selector(set: &Object) -> Result<Option<LabelSelector>, Problem> {
    let selector = set.decode_spec::<SetSpec>()?.cluster_selector;
    Ok(match selector.selector_type {
        SetType::LabelSelector => selector.label_selector,
        SetType::ExclusiveClusterSetLabel => {
            let match_labels = Labels::from([(kinds::CLUSTER_SET_LABEL.into(), set.name.clone())]);
            Some(LabelSelector {
                match_labels,
                ..LabelSelector::default()
            })
        }
    })
}

impl ManagedClusters {
    pub fn new(cx: &Context<'_>) -> Result<Self, Problem> {
        let scores = |object: &Arc<Object>| {
            let view: View<(), Scores> = object.decode_head()?;
            Ok(((object.namespace.clone(), object.name.clone()), view.status))
        };
        let all = cx.store.all(&kinds::CLUSTER).map(Cluster::new);
        let all: Vec<Cluster> = all.collect::<Result<_, _>>()?;
        let edits = cx.store.edits.of_kind(&kinds::CLUSTER);
        Ok(Self {
            edited: edits.map(|it| it.object().name.clone()).collect(),
            bars_new: (all.iter().flat_map(|it| &it.taints))
                .any(|it| matches!(it.effect, TaintEffect::NoSelectIfNew)),
            all,
            scores: Arc::new(
                cx.store
                    .all(&kinds::SCORE)
                    .map(scores)
                    .collect::<Result<_, Problem>>()?,
            ),
        })
    }

    /// The clusters that are edited or named, by name.
    pub fn edited_or<'s, 'n>(
        &'s self,
        names: impl Iterator<Item = &'n String>,
    ) -> Vec<&'s Cluster> {
        let place = |name: &String| self.all.binary_search_by(|it| it.name().cmp(name)).ok();
        let mut places = Vec::from_iter(self.edited.iter().filter_map(place));
        places.extend(names.filter_map(place));
        places.sort();
        places.dedup();
        places.into_iter().map(|at| &self.all[at]).collect()
    }
}

impl Cluster {
    fn new(object: &Arc<Object>) -> Result<Self, Problem> {
        let View::<ClusterSpec, ClusterStatus> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        // The scheduler scores a resource only where the cluster gives its capacity too.
        let allocatable = |resource: &str| {
            let amount = status
                .allocatable
                .get(resource)
                .filter(|_| status.capacity.contains_key(resource))?;
            amount.as_str().map_or(amount.as_f64(), quantity::parse)
        };
        Ok(Self {
            object: object.clone(),
            is_terminating: metadata.is_deleting(),
            taints: spec.taints,
            cpu: allocatable("cpu"),
            memory: allocatable("memory"),
            claims: status
                .cluster_claims
                .into_iter()
                .map(|claim| (claim.name, claim.value))
                .collect(),
        })
    }

    pub fn name(&self) -> &str {
        &self.object.name
    }

    /// Says which of the label and claim selectors the cluster fails, if any.
    pub fn mismatch<'s>(&self, selector: &'s Selector) -> Option<Mismatch<'s>> {
        if !selector.label_selector.matches(&self.object.labels) {
            return Some(Mismatch::Labels(&selector.label_selector));
        }
        (!selector.claim_selector.matches(&self.claims))
            .then_some(Mismatch::Claims(&selector.claim_selector))
    }
}

pub enum Mismatch<'s> {
    Labels(&'s LabelSelector),
    Claims(&'s LabelSelector),
    Expression(String),
}

impl fmt::Display for Mismatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Labels(selector) => write!(f, "labels do not match {selector}"),
            Self::Claims(selector) => write!(f, "claims do not match {selector}"),
            Self::Expression(why) => f.write_str(why),
        }
    }
}

impl Taint {
    pub fn is_tolerated(
        &self,
        tolerations: &[Toleration],
        is_decided: bool,
        now: Timestamp,
    ) -> bool {
        // The hub's webhook dates a taint as it is added.
        let added = self.time_added.unwrap_or(now);
        let tolerates = |toleration: &Toleration| {
            toleration.matches(&self.key, &self.value, self.effect)
                && toleration.toleration_seconds.is_none_or(|seconds| {
                    now < duration::after(added, SignedDuration::from_secs(seconds))
                })
        };
        match self.effect {
            TaintEffect::PreferNoSelect => true,
            TaintEffect::NoSelectIfNew if is_decided => true,
            _ => tolerations.iter().any(tolerates),
        }
    }
}

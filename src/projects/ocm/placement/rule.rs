//! PlacementRule, the older API, which knows no cluster sets and no taints. It follows
//! <https://github.com/open-cluster-management-io/multicloud-operators-subscription/tree/f5fb624/pkg/placementrule>.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use crate::k8s::{Ignored, LabelSelector, Object, OnlyConditions, Store, View};
use crate::projects::ocm::api::kinds::CLUSTER;

/// A Subscription can have these fields too.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    clusters: Vec<Value>,
    cluster_selector: LabelSelector,
    cluster_conditions: Vec<Value>,
    cluster_replicas: Option<usize>,
    scheduler_name: String,
    /// The clusters in its status, which it keeps while they match.
    pub decided: BTreeSet<String>,
}

impl Rule {
    /// Returns `None` if the input does not tell.
    pub fn select(&self, store: &Store) -> Option<BTreeSet<String>> {
        let is_own = ["", "default", "mcm"].contains(&self.scheduler_name.as_str());
        if !(is_own && store.is_loaded(&CLUSTER) && store.shows_hub(&CLUSTER)) {
            return None;
        }
        self.cluster_selector.fault().map_or(Some(()), |_| None)?;
        let matching = store.all(&CLUSTER).filter(|it| self.takes(it));
        let matching = BTreeSet::from_iter(matching.map(|it| it.name.clone()));
        match self.cluster_replicas {
            Some(0) => Some(BTreeSet::new()),
            // Beyond its earlier picks, it picks in no fixed order.
            Some(most) if most < matching.len() => {
                Some(&matching & &self.decided).filter(|kept| kept.len() == most)
            }
            _ => Some(matching),
        }
    }

    fn takes(&self, cluster: &Object) -> bool {
        // The hub sets this label, so a manifest may lack it.
        let name = cluster.label("name").unwrap_or(&cluster.name);
        let is_wanted = match self.clusters.as_slice() {
            [] => self.cluster_selector.matches(&cluster.labels),
            named => named.iter().any(|it| it["name"] == name),
        };
        if !is_wanted {
            return false;
        }
        let needs_head = !self.cluster_conditions.is_empty() || cluster.head.contains("deletionT");
        let head = needs_head.then(|| cluster.decode_head::<View<Ignored, OnlyConditions>>());
        head.and_then(Result::ok).is_none_or(|head| {
            // A cluster that lacks the condition passes.
            let holds = |wanted: &Value| {
                let own = (head.status.conditions).get(wanted["type"].as_str().unwrap_or_default());
                own.is_none_or(|own| wanted["status"] == format!("{:?}", own.status))
            };
            !head.metadata.is_deleting() && self.cluster_conditions.iter().all(holds)
        })
    }
}

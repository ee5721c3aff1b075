//! Which PlacementDecision lists each cluster. That matters where decisions are read one by one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::decisions;
use crate::k8s::{Labels, Object, Store};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::report::PlacementGroup;

pub const DECISION_SIZE: usize = 100;

#[derive(PartialEq)]
pub struct Decision {
    pub name: String,
    pub labels: Arc<Labels>,
}

#[derive(Default)]
pub struct Layout {
    pub all: Vec<Decision>,
    /// The position in `all` of each cluster's decision.
    positions: BTreeMap<String, usize>,
}

impl Layout {
    pub fn stored(store: &Store, placement: &Object) -> Result<Self, Problem> {
        let mut layout = Self::default();
        for object in decisions::decisions_of(store, placement) {
            let decision = Decision {
                name: object.name.clone(),
                labels: object.labels.clone(),
            };
            layout.add(decision, decisions::clusters_in(object)?);
        }
        Ok(layout)
    }

    /// The scheduler numbers decisions from 1, across the groups, and always keeps one.
    pub fn computed(placement: &Object, groups: &[PlacementGroup]) -> Self {
        let mut chunks: Vec<(i64, &str, &[String])> = Vec::new();
        for group in groups {
            let own = group.clusters.chunks(DECISION_SIZE);
            chunks.extend(own.map(|clusters| (group.index, group.name.as_str(), clusters)));
        }
        if chunks.is_empty() {
            chunks.push((0, "", &[]));
        }
        let mut layout = Self::default();
        for ((index, group, clusters), number) in chunks.into_iter().zip(1..) {
            let labels = Labels::from([
                (kinds::PLACEMENT_LABEL.into(), placement.name.clone()),
                (kinds::GROUP_INDEX.into(), index.to_string()),
                (kinds::GROUP_NAME.into(), group.into()),
            ]);
            let decision = Decision {
                name: format!("{}-decision-{number}", placement.name),
                labels: Arc::new(labels),
            };
            layout.add(decision, clusters.to_vec());
        }
        layout
    }

    fn add(&mut self, decision: Decision, clusters: Vec<String>) {
        let position = self.all.len();
        self.all.push(decision);
        (self.positions).extend(clusters.into_iter().map(|cluster| (cluster, position)));
    }

    pub fn decision_of(&self, cluster: &str) -> Option<&Decision> {
        self.all.get(*self.positions.get(cluster)?)
    }

    pub fn clusters(&self) -> impl ExactSizeIterator<Item = &String> {
        self.positions.keys()
    }

    /// The clusters that are in both layouts, but not in the same decision.
    pub fn moved_since(&self, earlier: &Self) -> Vec<String> {
        let moves = |cluster: &&String| {
            let decisions = earlier.decision_of(cluster).zip(self.decision_of(cluster));
            decisions.is_some_and(|(old, new)| old.name != new.name)
        };
        self.clusters().filter(moves).cloned().collect()
    }
}

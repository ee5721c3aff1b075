//! The PlacementDecisions that a hub has stored for a Placement.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::k8s::{Ignored, Object, Store, View};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::report::PlacementGroup;

/// There are never more groups than clusters.
const MOST_GROUP_INDEX: f64 = 1e6;

#[derive(Default)]
pub struct Decisions {
    /// The groups are sorted by index, and their clusters by name.
    pub groups: Vec<PlacementGroup>,
    /// `status.numberOfSelectedClusters`.
    pub reported: usize,
    /// A decision whose group index is not a number.
    pub bad_index: Option<Arc<Object>>,
    /// The clusters of such decisions. A rollout cannot use them, but other consumers do.
    pub ungrouped: Vec<String>,
    /// How many clusters the decisions list, where the Placement's status counts another number.
    pub torn_at: Option<usize>,
}

/// The status of a Placement or of a decision.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DecisionStatus {
    number_of_selected_clusters: Option<usize>,
    decisions: Vec<ClusterDecision>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClusterDecision {
    cluster_name: String,
}

fn status(object: &Object) -> Result<DecisionStatus, Problem> {
    Ok(object
        .decode_head::<View<Ignored, DecisionStatus>>()?
        .status)
}

pub fn decisions_of<'a>(store: &'a Store, placement: &Object) -> &'a [Arc<Object>] {
    store.labelled_in(
        &kinds::DECISION,
        &placement.namespace,
        (kinds::PLACEMENT_LABEL, &placement.name),
    )
}

pub fn clusters_in(decision: &Object) -> Result<Vec<String>, Problem> {
    let entries = status(decision)?.decisions.into_iter();
    Ok(entries.map(|entry| entry.cluster_name).collect())
}

/// Whether the hub leaves the Placement's decisions alone.
pub fn is_unscheduled(placement: &Object) -> Result<bool, Problem> {
    let meta = placement.meta()?;
    let is_disabled = meta
        .annotations
        .get(kinds::SCHEDULING_DISABLED)
        .is_some_and(|value| value == "true");
    Ok(meta.is_deleting() || is_disabled)
}

/// Returns `None` for a label that is no number, which can happen on a real hub.
fn group_index(decision: &Object) -> Result<Option<i64>, Problem> {
    let label = decision.label(kinds::GROUP_INDEX).unwrap_or_default();
    let is_integer = label
        .trim_start_matches(['+', '-'])
        .bytes()
        .all(|byte| byte.is_ascii_digit());
    let is_huge = label
        .parse::<f64>()
        .is_ok_and(|index| index.abs() > MOST_GROUP_INDEX);
    if is_integer && is_huge {
        let message = format!(
            "{} has a group index beyond {MOST_GROUP_INDEX}",
            decision.title()
        );
        let hint = "Number the groups from 0. The hub does not see a group after a gap, and deletes its ManifestWorks.";
        return Err(Problem::new(message, hint).at(decision.origin.clone()));
    }
    Ok(label.parse().ok())
}

impl Decisions {
    /// Returns `None` if the Placement has no stored decisions.
    pub fn stored(store: &Store, placement: &Object) -> Result<Option<Self>, Problem> {
        let counted = status(placement)?.number_of_selected_clusters;
        let objects = decisions_of(store, placement);
        if objects.is_empty() {
            return Ok(None);
        }
        let mut groups: BTreeMap<(i64, &str), Vec<String>> = BTreeMap::new();
        let (mut listed, mut bad_index, mut ungrouped) = (0, None, Vec::new());
        for decision in objects {
            let clusters = clusters_in(decision)?;
            let name = decision.label(kinds::GROUP_NAME).unwrap_or_default();
            listed += clusters.len();
            match group_index(decision)? {
                Some(index) => groups.entry((index, name)).or_default().extend(clusters),
                None => {
                    bad_index = Some(decision.clone());
                    ungrouped.extend(clusters);
                }
            }
        }
        let group = |((index, name), mut clusters): ((i64, &str), Vec<String>)| {
            clusters.sort();
            clusters.dedup();
            PlacementGroup {
                index,
                name: name.to_owned(),
                clusters,
            }
        };
        let is_torn =
            counted.is_some_and(|counted| counted != listed) && !is_unscheduled(placement)?;
        Ok(Some(Self {
            groups: groups.into_iter().map(group).collect(),
            reported: counted.unwrap_or(0),
            bad_index,
            ungrouped,
            torn_at: is_torn.then_some(listed),
        }))
    }

    /// The groups, and then one more for any clusters that have none.
    pub fn all_groups(&self) -> Vec<PlacementGroup> {
        let mut groups = self.groups.clone();
        let mut clusters = self.ungrouped.clone();
        clusters.sort();
        clusters.dedup();
        if !clusters.is_empty() {
            groups.push(PlacementGroup {
                index: groups.last().map_or(0, |last| last.index + 1),
                name: String::new(),
                clusters,
            });
        }
        groups
    }
}

pub fn any_torn(store: &Store) -> bool {
    let mut all = store
        .all(&kinds::PLACEMENT)
        .filter_map(|placement| Decisions::stored(store, placement).ok()?);
    all.any(|decisions| decisions.torn_at.is_some())
}

//! The clusters of one Placement: its stored decisions, or computed ones where those will not do.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::inventory::Inventory;
use super::{kinds, placement};
use crate::k8s::{Edit, Ignored, Object, Store, View};
use crate::problem::Problem;
use crate::report::PlacementGroup;

const DECISION_SIZE: usize = 100;
/// There are never more groups than clusters.
const MOST_GROUP_INDEX: f64 = 1e6;

pub struct Selection {
    pub placement: Arc<Object>,
    /// By index, with clusters by name.
    pub groups: Vec<PlacementGroup>,
    /// `status.numberOfSelectedClusters`.
    pub reported: usize,
    /// A decision whose group index is not a number.
    pub bad_index: Option<Arc<Object>>,
    /// Why the groups were computed, if they were.
    pub computed: Option<&'static str>,
    /// What keeps the groups from being trusted.
    pub unknown: Vec<String>,
    /// Clusters that stay selected, but move from one PlacementDecision to another.
    pub moved: Vec<String>,
}

type Head = View<Ignored, Status>;

/// The status of a Placement or of a decision.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    number_of_selected_clusters: Option<usize>,
    decisions: Vec<Decision>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Decision {
    cluster_name: String,
}

pub fn decisions_of<'a>(
    store: &'a Store,
    placement: &'a Object,
) -> impl Iterator<Item = &'a Arc<Object>> {
    let decisions = store.in_namespace(&kinds::DECISION, &placement.namespace);
    decisions.filter(|decision| decision.label(kinds::PLACEMENT_LABEL) == Some(&placement.name))
}

pub fn clusters_in(decision: &Object) -> Result<Vec<String>, Problem> {
    Ok(decision
        .decode_head::<Head>()?
        .status
        .decisions
        .into_iter()
        .map(|entry| entry.cluster_name)
        .collect())
}

/// Whether the hub leaves the Placement's decisions alone.
pub fn is_unscheduled(placement: &Object) -> Result<bool, Problem> {
    let meta = placement.meta()?;
    Ok(meta.is_deleting()
        || meta
            .annotations
            .get(kinds::SCHEDULING_DISABLED)
            .is_some_and(|value| value == "true"))
}

/// `None` if it is no number, which the hub too can meet.
fn group_index(decision: &Object) -> Result<Option<i64>, Problem> {
    let label = decision.label(kinds::GROUP_INDEX).unwrap_or_default();
    let is_integer = label
        .trim_start_matches(['+', '-'])
        .bytes()
        .all(|byte| byte.is_ascii_digit());
    if is_integer
        && label
            .parse::<f64>()
            .is_ok_and(|index| index.abs() > MOST_GROUP_INDEX)
    {
        let message = format!(
            "{} has a group index beyond {MOST_GROUP_INDEX}",
            decision.title()
        );
        let hint = "Number the groups from 0. The hub does not see a group after a gap, and deletes its works.";
        return Err(Problem::new(message, hint).at(decision.origin.clone()));
    }
    Ok(label.parse().ok())
}

/// `None` if the Placement has no decisions.
pub fn stored(store: &Store, placement: &Arc<Object>) -> Result<Option<Selection>, Problem> {
    let count = placement
        .decode_head::<Head>()?
        .status
        .number_of_selected_clusters;
    let mut selection = Selection::empty(placement);
    let mut groups: BTreeMap<(i64, &str), Vec<String>> = BTreeMap::new();
    let mut listed = None;
    for decision in decisions_of(store, placement) {
        let clusters = clusters_in(decision)?;
        *listed.get_or_insert(0) += clusters.len();
        match group_index(decision)? {
            Some(index) => {
                groups
                    .entry((index, decision.label(kinds::GROUP_NAME).unwrap_or_default()))
                    .or_default()
                    .extend(clusters);
            }
            None => selection.bad_index = Some(decision.clone()),
        }
    }
    let Some(listed) = listed else {
        return Ok(None);
    };
    selection.reported = count.unwrap_or(0);
    if let Some(count) = count.filter(|count| *count != listed)
        && !is_unscheduled(placement)?
    {
        selection.unknown.push(format!(
            "its status counts {count} clusters, but its decisions list {listed}: some are missing, or they were being rewritten"
        ));
    }
    for ((index, name), mut clusters) in groups {
        clusters.sort();
        clusters.dedup();
        selection.groups.push(PlacementGroup {
            index,
            name: name.to_owned(),
            clusters,
        });
    }
    Ok(Some(selection))
}

pub fn any_torn(store: &Store) -> bool {
    store.all(&kinds::PLACEMENT).any(|placement| {
        stored(store, placement).is_ok_and(|s| s.is_some_and(|s| !s.unknown.is_empty()))
    })
}

pub fn select(inventory: &Inventory<'_>, placement: &Arc<Object>) -> Result<Selection, Problem> {
    let store = inventory.cx.store;
    let stored = stored(store, placement)?;
    let why = if stored.is_none() {
        Some("it has no stored decisions")
    } else {
        outdated_by(store, placement)
    };
    let has_decisions = stored.is_some();
    let mut selection = stored.unwrap_or_else(|| Selection::empty(placement));
    if is_unscheduled(placement)? {
        if !has_decisions && !store.is_listed(&kinds::DECISION) {
            selection.unknown.push(
                "the hub does not schedule it, and its decisions are not among the input".into(),
            );
        }
    } else if let Some(why) = why {
        let evaluation = placement::evaluate(inventory, placement)?;
        selection.unknown = match evaluation.unknown.as_slice() {
            [] => Vec::new(),
            unknown => vec![format!("{why}, and {}", unknown.join("; "))],
        };
        if let Some(groups) = evaluation.groups {
            selection = Selection {
                reported: groups.iter().map(|group| group.clusters.len()).sum(),
                bad_index: None,
                computed: Some(why),
                moved: moved(store, placement, &groups)?,
                groups,
                ..selection
            };
        }
    }
    Ok(selection)
}

/// Which overlay, if any, has made the stored decisions out of date.
fn outdated_by(store: &Store, placement: &Object) -> Option<&'static str> {
    let is_own = |edit: &Edit| matches!(edit, Edit::Changed { .. }) && edit.is_of(placement);
    let is_bound_here = |edit: &Edit| edit.object().namespace == placement.namespace;
    let uses_scores = placement
        .spec
        .as_ref()
        .is_some_and(|spec| spec.contains("addOn") || spec.contains("scores"));
    [
        (
            store.edits.of_kind(&kinds::PLACEMENT).any(is_own),
            "it is edited",
        ),
        (
            store.edits.of_kind(&kinds::CLUSTER).next().is_some(),
            "a ManagedCluster is edited",
        ),
        (
            store.edits.of_kind(&kinds::CLUSTER_SET).next().is_some(),
            "a ManagedClusterSet is edited",
        ),
        (
            store.edits.of_kind(&kinds::BINDING).any(is_bound_here),
            "a ManagedClusterSetBinding is edited",
        ),
        (
            uses_scores && store.edits.of_kind(&kinds::SCORE).next().is_some(),
            "an AddOnPlacementScore is edited",
        ),
    ]
    .into_iter()
    .find_map(|(applies, why)| applies.then_some(why))
}

/// The scheduler numbers decisions from 1, across the groups.
fn moved(
    store: &Store,
    placement: &Object,
    groups: &[PlacementGroup],
) -> Result<Vec<String>, Problem> {
    let mut homes = BTreeMap::new();
    for decision in decisions_of(store, placement) {
        homes.extend(
            clusters_in(decision)?
                .into_iter()
                .map(|cluster| (cluster, &decision.name)),
        );
    }
    let mut moved = Vec::new();
    for (clusters, number) in groups
        .iter()
        .flat_map(|group| group.clusters.chunks(DECISION_SIZE))
        .zip(1..)
    {
        let name = format!("{}-decision-{number}", placement.name);
        moved.extend(
            clusters
                .iter()
                .filter(|cluster| homes.get(*cluster).is_some_and(|home| **home != name))
                .cloned(),
        );
    }
    Ok(moved)
}

impl Selection {
    fn empty(placement: &Arc<Object>) -> Self {
        let placement = placement.clone();
        Self {
            placement,
            groups: Vec::new(),
            reported: 0,
            bad_index: None,
            computed: None,
            unknown: Vec::new(),
            moved: Vec::new(),
        }
    }
}

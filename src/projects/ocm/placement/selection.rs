//! The clusters of one Placement: its stored decisions, or computed ones where those will not do.

use std::cell::OnceCell;

use super::cache::Placements;
use super::decisions::Decisions;
use super::drift::{self, Stale};
use super::layout::Layout;
use super::scheduler::Evaluation;
use super::spec::Placement;
use crate::k8s::{Edit, Kind, Object, Store};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;

pub struct Selection {
    pub placement: Placement,
    pub decisions: Decisions,
    /// Why the decisions were computed, if they were.
    pub computed: Option<&'static str>,
    /// What keeps the decisions from being trusted.
    pub unknown: Vec<String>,
    /// Clusters that stay selected, but move from one PlacementDecision to another.
    pub moved: Vec<String>,
    /// Whether a file brings the Placement to a hub that has neither it nor decisions of it.
    pub is_created: bool,
    stale: OnceCell<Option<Stale>>,
}

impl Selection {
    pub fn new(placements: &Placements<'_>, placement: Placement) -> Result<Self, Problem> {
        let store = placements.store;
        let stored = Decisions::stored(store, &placement.object)?;
        let has_decisions = stored.is_some();
        let decisions = stored.unwrap_or_default();
        let torn = decisions.torn_at.map(|listed| {
            format!(
                "its status counts {} clusters, but its decisions list {listed}: some are missing, or they were being rewritten",
                decisions.reported
            )
        });
        let mut edits = store.edits.of_object(&placement.object);
        let mut selection = Self {
            placement,
            decisions,
            computed: None,
            unknown: Vec::from_iter(torn),
            moved: Vec::new(),
            is_created: !has_decisions && edits.any(is_new_manifest),
            stale: OnceCell::new(),
        };
        if selection.placement.is_unscheduled {
            if !has_decisions && !store.is_listed(&kinds::DECISION) {
                selection.unknown.push(
                    "the hub does not schedule it, and its decisions are not in the input".into(),
                );
            }
        } else if !has_decisions {
            let evaluation = placements.evaluate(&selection.placement)?;
            selection.take(store, evaluation, "it has no stored decisions")?;
        } else if let Some(why) = outdated_by(store, &selection.placement.object) {
            selection.take(store, placements.evaluate(&selection.placement)?, why)?;
        } else if store.edits.of_kind(&kinds::CLUSTER).next().is_some() {
            // Torn decisions do not tell which clusters were left out.
            let evaluation = match selection.unknown.is_empty() {
                true => placements.reevaluate(&selection.placement)?,
                false => placements.evaluate(&selection.placement)?,
            };
            selection.take(store, evaluation, "a ManagedCluster is edited")?;
        }
        Ok(selection)
    }

    pub fn stale(&self, placements: &Placements<'_>) -> Option<&Stale> {
        let stale = self.stale.get_or_init(|| self.find_stale(placements));
        stale.as_ref()
    }

    /// Nothing is found where the Placement cannot be evaluated, or no `managedFields` date an edit.
    fn find_stale(&self, placements: &Placements<'_>) -> Option<Stale> {
        let placement = &self.placement;
        if placement.is_unscheduled || self.computed.is_some() || !self.unknown.is_empty() {
            return None;
        }
        let edited = placement.object.meta().ok()?.spec_written();
        let since = edited.max(placements.clusters_edited())?;
        let evaluation = placements.evaluate(placement).ok()?;
        let groups = evaluation
            .groups
            .filter(|_| evaluation.unknown.is_empty())?;
        let change = drift::between(&placement.object, &self.decisions.groups, &groups);
        // Scores change with no new scheduling, so which clusters are the best may rightly differ.
        let differs = match placement.spec.number_of_clusters {
            Some(_) => change.joined.len() != change.left.len(),
            None => !(change.joined.is_empty() && change.left.is_empty()),
        };
        differs.then_some(Stale { change, since })
    }

    /// Returns `None` if the selection is not known.
    pub fn layout(&self, store: &Store) -> Option<Layout> {
        let object = &self.placement.object;
        match self.computed {
            _ if !self.unknown.is_empty() => None,
            Some(_) => Some(Layout::computed(object, &self.decisions.groups)),
            None => Layout::stored(store, object).ok(),
        }
    }

    fn take(
        &mut self,
        store: &Store,
        evaluation: Evaluation,
        why: &'static str,
    ) -> Result<(), Problem> {
        self.unknown = match evaluation.unknown.as_slice() {
            [] => Vec::new(),
            unknown => vec![format!("{why}, and {}", unknown.join("; "))],
        };
        if let Some(groups) = evaluation.groups {
            let reported = groups.iter().map(|group| group.clusters.len()).sum();
            self.computed = Some(why);
            let object = &self.placement.object;
            let stored = Layout::stored(store, object)?;
            self.moved = Layout::computed(object, &groups).moved_since(&stored);
            self.decisions = Decisions {
                groups,
                reported,
                ..Decisions::default()
            };
        }
        Ok(())
    }
}

fn is_new_manifest(edit: &Edit) -> bool {
    matches!(edit, Edit::Added(object) if !object.stored)
}

/// Which overlay of anything but a cluster, if any, has made the stored decisions out of date.
fn outdated_by(store: &Store, placement: &Object) -> Option<&'static str> {
    let edits = &store.edits;
    let is_edited = |kind: &Kind| edits.of_kind(kind).next().is_some();
    let uses_scores = || {
        placement
            .spec
            .as_ref()
            .is_some_and(|spec| spec.contains("addOn") || spec.contains("scores"))
    };
    if edits
        .of_object(placement)
        .any(|edit| matches!(edit, Edit::Changed { .. }))
    {
        Some("it is edited")
    } else if edits.of_object(placement).any(is_new_manifest) {
        Some("its stored decisions may come from another spec")
    } else if is_edited(&kinds::CLUSTER_SET) {
        Some("a ManagedClusterSet is edited")
    } else if edits
        .of_kind(&kinds::BINDING)
        .any(|edit| edit.object().namespace == placement.namespace)
    {
        Some("a ManagedClusterSetBinding is edited")
    } else if is_edited(&kinds::SCORE) && uses_scores() {
        Some("an AddOnPlacementScore is edited")
    } else {
        None
    }
}

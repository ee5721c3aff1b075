//! What a placement rolls out, and what that changes on the clusters that lack it.

use std::collections::{BTreeMap, BTreeSet};

use super::binding::StoredBinding;
use super::engine::AgentView;
use super::placement::Placement;
use super::resources::{self, Manifests, ResourceId, Selected, Snapshot, Snapshots, Tracking};
use super::update_run::UpdateRun;
use crate::engine::Revision;
use crate::problem::Problem;

pub struct Release<'a> {
    /// The newest snapshot; with `External`, the one that the update run uses.
    pub snapshot: Option<Snapshot<'a>>,
    pub selected: Selected,
    /// Whether the hub makes another snapshot, which no binding has.
    pub is_pending: bool,
    /// Held objects for which a manifest that names no namespace may be meant.
    pub namesakes: Vec<ResourceId>,
    /// What the release changes, as far as the input shows.
    changed: BTreeSet<ResourceId>,
    /// Whether the release may change anything else that is selected.
    may_change_more: bool,
    /// By the name of an older snapshot, the objects that it has and the newest lacks.
    pub dropped: BTreeMap<String, Vec<ResourceId>>,
    /// The older snapshots that bindings are on, and that cannot be compared with the newest.
    pub missing: BTreeSet<String>,
    /// The objects that an override is to delete, each with the clusters that still have it.
    pub deleted: BTreeMap<ResourceId, BTreeSet<String>>,
}

impl<'a> Release<'a> {
    pub fn new(
        placement: &Placement,
        snapshots: Snapshots<'a>,
        run: Option<&UpdateRun<'_>>,
        manifests: &Manifests<'_>,
        is_new: bool,
    ) -> Result<Self, Problem> {
        let snapshot = match run.filter(|run| !run.snapshot_index.is_empty()) {
            Some(run) => snapshots.with_index(&run.snapshot_index)?,
            None => snapshots.newest()?,
        };
        let is_reselected = is_new || placement.is_reselected;
        let selection = placement.selection();
        let selected = Selected::new(snapshot.as_ref(), &selection, manifests, is_reselected);
        let is_edited = !selected.changes.is_empty() || placement.has_new_selector;
        let can_snapshot = !placement.is_external && !placement.has_invalid_selectors;
        // What was applied on the hub since the last run is in no snapshot, and goes out too.
        let takes_snapshot = run.is_some_and(UpdateRun::takes_snapshot);
        let namesakes = (snapshot.iter()).flat_map(|it| manifests.namesakes(&it.content));
        Ok(Self {
            is_pending: takes_snapshot
                || (can_snapshot && (is_new || (is_edited && snapshot.is_some()))),
            namesakes: namesakes.cloned().collect(),
            changed: selected.changes.iter().map(|it| it.id.clone()).collect(),
            may_change_more: takes_snapshot,
            dropped: BTreeMap::new(),
            missing: BTreeSet::new(),
            deleted: BTreeMap::new(),
            snapshot,
            selected,
        })
    }

    pub fn revision(&self, placement: &Placement) -> Option<Revision> {
        let name = self.snapshot.as_ref().map(|it| &it.object.name);
        match self.is_pending {
            true => Some(Revision::of(&(
                name,
                self.selected.revision(),
                &placement.selectors_revision,
            ))),
            false => name.map(Revision::of),
        }
    }

    pub fn is_on(&self, binding: &StoredBinding) -> bool {
        let name = self.snapshot.as_ref().map(|it| &it.object.name);
        !self.is_pending && name == Some(&binding.snapshot)
    }

    /// Adds what has changed since the snapshots that bindings are still on.
    pub fn compare_with_older(
        &mut self,
        snapshots: Snapshots<'a>,
        bindings: &[StoredBinding],
    ) -> Result<(), Problem> {
        let Some(newest) = &self.snapshot else {
            return Ok(());
        };
        let bound = bindings.iter().filter(|it| it.is_placed());
        let mut names: BTreeSet<&str> = bound.map(|it| it.snapshot.as_str()).collect();
        names.retain(|name| !name.is_empty() && *name != newest.object.name);
        for name in names {
            let older = snapshots.named(name)?;
            let Some(older) = older.filter(|it| it.is_whole() && newest.is_whole()) else {
                self.may_change_more = true;
                self.missing.insert(name.to_owned());
                continue;
            };
            self.may_change_more |= !(older.has_content && newest.has_content);
            let changes = resources::changes(&older.content, &newest.content);
            let gone = changes
                .iter()
                .filter(|it| !self.selected.content.contains_key(&it.id));
            let gone = gone.map(|it| it.id.clone()).collect();
            self.dropped.insert(name.to_owned(), gone);
            self.changed.extend(changes.into_iter().map(|it| it.id));
        }
        Ok(())
    }

    /// Adds the objects that an override which comes or goes applies to. `None` is any of them.
    pub fn add_overridden(&mut self, objects: Option<Vec<ResourceId>>) {
        self.may_change_more |= objects.is_none();
        self.changed.extend(objects.into_iter().flatten());
    }

    /// Adds an object that an override deletes from a cluster, unless it is new and on none.
    pub fn add_deleted(&mut self, id: ResourceId, cluster: &str) {
        let may_be_placed = |it: &Snapshot<'_>| it.content.contains_key(&id);
        if self.snapshot.as_ref().is_some_and(may_be_placed) {
            self.changed.insert(id.clone());
            self.deleted.entry(id).or_default().insert(cluster.into());
        }
    }

    /// Whether any cluster loses an object that the release changes.
    pub fn removes(&self, id: &ResourceId) -> bool {
        !self.selected.content.contains_key(id) || self.deleted.contains_key(id)
    }

    /// Whether all that the release changes is known.
    pub fn is_known(&self) -> bool {
        !self.may_change_more && !self.changed.is_empty()
    }

    /// The objects that the release changes, or may change, whose failure no member agent sees.
    pub fn unwatched(&self) -> Vec<&ResourceId> {
        let content = &self.selected.content;
        let mut suspects: BTreeSet<&ResourceId> = self.changed.iter().collect();
        if !self.is_known() {
            suspects.extend(content.keys());
        }
        let is_watched = |id: &ResourceId| {
            let is_tracked = |it| id.tracking(it) == Tracking::Tracked;
            content.get(id).is_some_and(is_tracked) && !self.removes(id)
        };
        // A Namespace that merely comes with a workload is not taken for the fault.
        let is_incidental = |id: &ResourceId| {
            let held = self.snapshot.as_ref().map(|it| &it.content);
            id.is_namespace()
                && !(self.changed.contains(id) && held.is_some_and(|it| it.contains_key(id)))
        };
        let has_watched = suspects.iter().any(|id| is_watched(id));
        suspects.retain(|id| !(is_watched(id) || (has_watched && is_incidental(id))));
        suspects.into_iter().collect()
    }

    pub fn agent_view(&self, placement: &Placement) -> AgentView {
        let mut selected = self.selected.content.iter();
        AgentView {
            only_diffs: placement.apply_strategy["type"] == "ReportDiff",
            has_untrackable: selected.any(|(id, it)| id.tracking(it) == Tracking::Untrackable),
            hides_faults: placement.has_new_selector
                || self.selected.content.is_empty()
                || !self.unwatched().is_empty(),
        }
    }
}

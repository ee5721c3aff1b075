//! A ClusterManagementAddOn in English.

mod changes;
mod configs;
mod hub;
mod pace;
mod placements;
mod remedies;
mod stalls;
mod story;

use std::collections::BTreeSet;

pub use hub::objections;

use super::engine::{AddOnEngine, Cause, ClusterState, EntryId, Mode, Obstacle, PlacementState};
use super::kinds::ADD_ON;
use super::management::Entry;
use super::rollout::{Gap, LoadedAddOn};
use crate::controller as controllers;
use crate::controller::wording::not_loaded;
use crate::controller::{Detection, Remedy, Wording};
use crate::engine::{Stall, TargetId, Verb, Write};
use crate::k8s::FieldPath;
use crate::projects::ocm::api::kinds::CLUSTER;
use crate::report::{Action, Change, Fact, Finding, Group, Next, Phase, Target};
use crate::rules::common::admission;
use crate::rules::ocm::strategy::{self, RolloutKind, Staging};

type Assessment<'e> = controllers::Assessment<'e, AddOnEngine>;

impl Wording for LoadedAddOn<'_> {
    const NOUN: &'static str = "cluster";
    const RELEASE: &'static str = "the configs";
    const FAILURE: &'static str = "not Applied";

    fn overview(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> crate::controller::Overview {
        crate::controller::Overview {
            strategy: self.strategy(),
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: self.waiting(state),
            hub_status: None,
        }
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        let cause = match (write.cause, write.verb) {
            (Cause::Selected | Cause::Turn, _) => None,
            (Cause::Unselected, _) => {
                Some("no Placement of the add-on selects them, so it is uninstalled")
            }
            (Cause::ByHand, Verb::Delete) => {
                Some("their ManagedClusterAddOn or ManagedCluster is removed, so it is uninstalled")
            }
            (Cause::ByHand, _) => Some("a manifest adds their ManagedClusterAddOn"),
            (Cause::RolloutDeleted, _) => {
                Some("the ClusterManagementAddOn is deleted, so it is uninstalled")
            }
            (Cause::CountsAtOnce { .. }, _) => Some("each counts as succeeded before it reports"),
            (Cause::Renamed, _) => Some("only the names of the configs change"),
            (Cause::OwnConfigEdited, _) => Some("a config of their own changes"),
            (Cause::NoEntry, _) => Some("no rollout strategy applies to them"),
        };
        let deleted = write.target().filter(|_| write.verb == Verb::Delete);
        Action {
            cause: cause.map(str::to_owned),
            workload: deleted.map(|cluster| changes::fate(self, cluster)),
            ..action
        }
    }

    fn target(&self, target: &ClusterState, row: Target, state: &Assessment<'_>) -> Target {
        let entry = self.engine.setup.clusters[target.id].entry;
        Target {
            placement: entry.map(|id| self.entry(id).id()),
            group: self.group_of(target.id).cloned(),
            detail: story::detail(self, target, state),
            ..row
        }
    }

    fn story(&self, target: &ClusterState, state: &Assessment<'_>) -> Vec<Fact> {
        story::of_cluster(self, target, state)
    }

    fn group(&self, write: &Write<Cause>) -> Option<&Group> {
        self.group_of(write.target()?)
    }
}

impl LoadedAddOn<'_> {
    fn entry_ids(&self) -> impl Iterator<Item = EntryId> + use<> {
        (0..self.engine.setup.entries.len()).map(EntryId)
    }

    fn entry(&self, id: EntryId) -> &Entry {
        &self.management.entries[id]
    }

    fn names_of(&self, clusters: impl IntoIterator<Item = TargetId>) -> Vec<&String> {
        clusters.into_iter().map(|it| &self.names[it]).collect()
    }

    /// Those that belong to the entry.
    fn clusters_of(&self, entry: EntryId) -> impl Iterator<Item = TargetId> {
        let all = TargetId::each(&self.engine.setup.clusters);
        all.filter(move |(_, it)| it.entry == Some(entry))
            .map(|(id, _)| id)
    }

    fn group_of(&self, cluster: TargetId) -> Option<&Group> {
        let entry = self.engine.setup.clusters[cluster].entry?;
        let group = self.engine.setup.entries[entry].groups.group_of(cluster)?;
        Some(&self.groups[entry][group])
    }

    /// Points a finding at a field of the ClusterManagementAddOn.
    fn at(&self, finding: Finding, field: impl Into<FieldPath>) -> Finding {
        finding.at(&self.management.object, field)
    }

    fn staging(&self, id: EntryId, state: &Assessment<'_>) -> Staging<'_> {
        let (entry, setup) = (self.entry(id), &self.engine.setup.entries[id]);
        let decision = state.step.after.decision(id);
        Staging {
            object: &self.management.object,
            path: entry.path.key("rolloutStrategy"),
            holder: format!("Placement {}", entry.id()),
            rollout: RolloutKind::AddOn,
            strategy: &setup.strategy,
            groups: (setup.placement == PlacementState::Known).then_some(&setup.groups),
            selection: self.selections[id].as_deref(),
            decision,
            last_group: decision.and_then(|it| Some(&self.groups[id][it.group?])),
            is_halted: decision.is_some_and(|it| it.halt.is_some()),
        }
    }
}

impl crate::controller::Rules for LoadedAddOn<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        stalls::finding(self, &stall.kind, about, state)
    }

    fn observation(
        &self,
        seen: &Finding,
        _: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Finding {
        seen.clone()
    }

    fn hazards(&self, state: &crate::controller::Assessment<'_, Self::Engine>) -> Vec<Finding> {
        [self.invalid_values(state), self.other_hazards(state)].concat()
    }
}

impl LoadedAddOn<'_> {
    pub fn strategy(&self) -> String {
        let setup = &self.engine.setup;
        let describe = |id: EntryId| {
            let entry = &setup.entries[id];
            let is_known = entry.placement == PlacementState::Known;
            let text = entry.strategy.describe(is_known.then_some(&entry.groups));
            match setup.entries.len() {
                1 => text,
                _ => format!("{}: {text}", self.entry(id).id()),
            }
        };
        match setup.mode {
            Mode::SelfManaged => "left to the add-on's own manager".into(),
            _ if !setup.installs => "Manual, new configs go to every cluster at once".into(),
            _ if setup.entries.is_empty() => "Placements, but none is listed".into(),
            _ => Vec::from_iter(self.entry_ids().map(describe)).join("; "),
        }
    }

    pub fn gap(&self, gap: &Gap) -> Finding {
        match gap {
            Gap::AddOns => {
                let store = self.inventory.cx.store;
                let mut finding = not_loaded(
                    store,
                    &ADD_ON,
                    "it is not known which clusters have this add-on",
                );
                finding.fix = format!(
                    "Add them (`kubectl get {} -A -o yaml`), or use the live hub, or `mwrs snapshot -A`.",
                    ADD_ON.resource()
                )
                .into();
                self.at(finding, "")
            }
            Gap::Placement(id) => placements::unknown(self, *id),
            Gap::Template(clusters) => configs::no_template(self, clusters),
            Gap::Config(name) => configs::unknown(self, name),
        }
    }

    pub fn invalid_values(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::new();
        }
        let told = state
            .stalls
            .iter()
            .filter_map(|it| stalls::issue_behind(self, &it.kind));
        let told: Vec<&FieldPath> = told.map(|issue| &issue.path).collect();
        let management = &self.management;
        admission::findings(&management.object, &management.spec, |it| {
            !told.contains(&&it.path)
        })
    }

    pub fn other_hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::new();
        }
        let mut found = configs::hazards(self, state);
        found.extend(placements::hazards(self, state));
        for staging in self.entry_ids().map(|id| self.staging(id, state)) {
            found.extend(strategy::hazards(&staging));
        }
        found.extend(pace::hazards(self, state));
        found.extend(hub::behind(self, state));
        found
    }

    pub fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
        story::facts(self, state)
    }

    pub fn assumptions(&self, state: &Assessment<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        for selection in self.selections.iter().flatten() {
            let name = selection.placement.object.id();
            lines.extend(selection.computed.map(|why| format!("The decisions of Placement {name} are computed from the ManagedClusters, because {why}.")));
        }
        let has_add_ons = self.sites.iter().any(|site| site.object.is_some());
        if has_add_ons && !self.has_works {
            lines.push("No ManifestWork of this add-on is in the input, so each cluster's conditions are used as they are.".into());
        }
        if has_add_ons && !self.inventory.cx.store.is_loaded(&CLUSTER) {
            lines.push("No ManagedCluster is in the input, so an unavailable cluster looks like a silent agent.".into());
        }
        if state.targets.iter().any(ClusterState::is_queued) {
            lines.push(match self.management.is_template_add_on {
                true => "New configs are assumed to change what is rendered. If they do not, the waves run together.",
                false => "The add-on's own manager is assumed to be running, and new configs are assumed to change what it renders.",
            }.into());
        }
        lines
    }

    pub fn waiting(&self, state: &Assessment<'_>) -> Option<Next> {
        story::waiting(self, state)
    }

    pub fn to_move_changes(
        &self,
        before: Option<&Self>,
        show_secrets: bool,
    ) -> Option<Vec<Change>> {
        Some(before.map_or_else(Vec::new, |it| changes::between(it, self, show_secrets)))
    }

    pub fn to_move_prunes(&self, updated: &BTreeSet<&String>) -> Vec<Change> {
        changes::of_older_templates(self, updated)
    }

    pub fn to_move_why_prunes_are_unknown(&self, updated: &BTreeSet<&String>) -> Option<String> {
        changes::why_prunes_are_unknown(self, updated)
    }

    pub fn to_move_detection(&self, _: &AddOnEngine, _: &[bool]) -> Detection<Finding> {
        Detection::Misses(
            "an add-on succeeds once its objects exist, even with no ready pod".into(),
        )
    }

    pub fn to_move_remedies(
        &self,
        stall: &Stall<Obstacle>,
        state: &Assessment<'_>,
    ) -> Vec<Vec<Remedy<AddOnEngine>>> {
        remedies::all(self, stall, state)
    }
}

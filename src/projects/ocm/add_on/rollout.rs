//! One ClusterManagementAddOn's engine, with the objects that its indexes stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::Timestamp;

use super::config::ConfigName;
use super::engine::{
    AddOnEngine, ByHand, Cluster, ClusterState, Configs, EntryId, Mode, PlacementState, Presence,
};
use super::hash::Found;
use super::inventory::AddOnInventory;
use super::kinds::{ADD_ON, ADD_ON_NAME};
use super::management::{ManagementAddOn, Progression};
use super::wording;
use crate::controller::{Assessment, LoadedRollout, Observation, Refusal};
use crate::engine::{Step, TargetId};
use crate::k8s::{Condition, FieldPath, Kind, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds::{CLUSTER, PLACEMENT, WORK};
use crate::projects::ocm::placement::{Placement, Selection};
use crate::report::Group;

pub struct LoadedAddOn<'a> {
    pub inventory: Rc<AddOnInventory<'a>>,
    pub management: ManagementAddOn,
    pub engine: AddOnEngine,
    /// By `TargetId`.
    pub names: Vec<String>,
    /// By `TargetId`.
    pub sites: Vec<Site<'a>>,
    /// By `EntryId`. `None` if the Placement is not loaded.
    pub selections: Vec<Option<Rc<Selection>>>,
    /// By `EntryId`, then `GroupId`.
    pub groups: Vec<Vec<Group>>,
    /// Every config that a layer names.
    pub configs: BTreeMap<ConfigName, Found>,
    pub refused_configs: Vec<(&'a Object, FieldPath)>,
    /// Whether any of its works is loaded.
    pub has_works: bool,
    /// The latest time that its objects show.
    pub last_event: Option<Timestamp>,
}

/// What one cluster has of the add-on.
#[derive(Default)]
pub struct Site<'a> {
    pub object: Option<&'a Object>,
    pub by_hand: Option<ByHand>,
    pub works: Vec<&'a Object>,
    /// Its cluster's condition, if that is not available.
    pub outage: Option<Box<Condition>>,
}

pub enum Gap {
    AddOns,
    Placement(EntryId),
    Config(ConfigName),
    /// These clusters have a template, and are to have none.
    Template(Vec<TargetId>),
}

impl LoadedAddOn<'_> {
    fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.selections.iter().flatten().map(|it| &*it.placement)
    }

    fn losing_template(&self) -> Vec<TargetId> {
        let (engine, kind) = (&self.engine, ConfigName::template_kind());
        let has_template = |configs: &Configs| configs.all().iter().any(|it| it.kind == kind);
        let loses = |(id, cluster): &(TargetId, &Cluster)| {
            let add_on = engine.add_ons[*id].as_ref();
            cluster.presence != Presence::Unwanted
                && !has_template(&cluster.wanted)
                && add_on.is_some_and(|it| has_template(&it.desired()))
        };
        let all = TargetId::each(&engine.setup.clusters);
        all.filter(loses).map(|(id, _)| id).collect()
    }

    /// Files that hold no add-on are believed only where nothing says that there are some.
    fn lacks_add_ons(&self) -> bool {
        let (store, management) = (self.inventory.cx.store, &self.management);
        if store.is_listed(&ADD_ON) {
            return false;
        }
        let is_from_hub = store.coverage(&PLACEMENT).is_some() || store.coverage(&ADD_ON).is_some();
        let mut progressions = management.status.install_progressions.iter();
        let has_completed = |it: &Progression| {
            let condition = it.conditions.get("Progressing");
            condition.is_some_and(Condition::is_false)
                || it.config_references.iter().any(|it| it.applied().is_some())
        };
        let may_have_some = progressions.any(has_completed)
            || !store
                .labelled(&WORK, ADD_ON_NAME, &management.object.name)
                .is_empty()
            || (management.object.stored && !store.edits.is_empty())
            || !self.engine.setup.installs
            || self.engine.setup.mode == Mode::Deleting;
        let has_none = self.sites.iter().all(|site| site.object.is_none());
        is_from_hub || (has_none && may_have_some && !store.is_loaded(&ADD_ON))
    }
}

impl crate::controller::LoadedRollout for LoadedAddOn<'_> {
    type Engine = AddOnEngine;
    type Seen = crate::report::Finding;

    const TARGET_KIND: Option<&'static Kind> = Some(&CLUSTER);

    fn object(&self) -> &Object {
        &self.management.object
    }

    fn engine(&self) -> &AddOnEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn unreadable(&self) -> Option<Problem> {
        let own = self.management.spec.unreadable(self.object());
        own.or_else(|| self.placements().find_map(Placement::unreadable))
    }

    fn refusals(&self) -> Vec<Refusal<'_>> {
        let placements = self.placements().map(|it| (&*it.object, &it.conformed));
        let specs = [(self.object(), &self.management.spec)]
            .into_iter()
            .chain(placements);
        let refused = specs.filter_map(|(object, spec)| Some((object, spec.refused_field()?)));
        let configs = self
            .refused_configs
            .iter()
            .map(|(object, field)| (*object, field));
        let all = refused.chain(configs);
        all.map(|(object, field)| Refusal { object, field })
            .collect()
    }

    fn observations(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Vec<Observation<Self::Seen>> {
        let gaps = self.gaps(&state.step, &state.targets).into_iter();
        gaps.map(|gap| Observation::Gap(self.gap(&gap)))
            .chain(self.objections(state))
            .collect()
    }

    fn changes(
        &self,
        before: Option<&Self>,
        show_secrets: bool,
    ) -> Option<Vec<crate::report::Change>> {
        self.to_move_changes(before, show_secrets)
    }

    fn prunes(&self, updated: &std::collections::BTreeSet<&String>) -> Vec<crate::report::Change> {
        self.to_move_prunes(updated)
    }

    fn why_prunes_are_unknown(
        &self,
        updated: &std::collections::BTreeSet<&String>,
    ) -> Option<String> {
        self.to_move_why_prunes_are_unknown(updated)
    }

    fn detection(
        &self,
        end: &Self::Engine,
        reached: &[bool],
    ) -> crate::controller::Detection<Self::Seen> {
        self.to_move_detection(end, reached)
    }

    fn remedies(
        &self,
        stall: &crate::engine::Stall<<Self::Engine as crate::engine::Engine>::Stall>,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Vec<Vec<crate::controller::Remedy<Self::Engine>>> {
        self.to_move_remedies(stall, state)
    }
}

impl LoadedAddOn<'_> {
    fn gaps(&self, _: &Step<'_, AddOnEngine>, _: &[ClusterState]) -> Vec<Gap> {
        let mut gaps = Vec::from_iter(self.lacks_add_ons().then_some(Gap::AddOns));
        if self.engine.setup.mode != Mode::Deleting {
            let entries = EntryId::each(&self.engine.setup.entries);
            let unknown = entries.filter(|(_, it)| it.placement == PlacementState::Unknown);
            gaps.extend(unknown.map(|(id, _)| Gap::Placement(id)));
            let unknown = self.configs.iter().filter(|(_, it)| **it == Found::Unknown);
            gaps.extend(unknown.map(|(name, _)| Gap::Config(name.clone())));
            let losing = self.losing_template();
            gaps.extend((!losing.is_empty()).then_some(Gap::Template(losing)));
        }
        gaps
    }

    fn objections(
        &self,
        state: &Assessment<'_, AddOnEngine>,
    ) -> Vec<Observation<crate::report::Finding>> {
        wording::objections(self, state)
    }
}

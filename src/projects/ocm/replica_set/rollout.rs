//! One ManifestWorkReplicaSet's engine, with the objects that its indexes stand for.

use std::rc::Rc;

use super::engine::{ClusterState, CourseId, Mode, RefId, ReplicaSetEngine, Work};
use super::inventory::Inventory;
use super::wording;
use crate::controller::{Assessment, LoadedRollout, Observation, Refusal};
use crate::engine::{Step, TargetId};
use crate::k8s::{Condition, Kind, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::replica_set::ReplicaSet;
use crate::projects::ocm::placement::{Placement, Selection};
use crate::projects::ocm::work::{Delta, Evaluation, Subject};
use crate::report::Group;

pub struct LoadedReplicaSet<'a> {
    pub inventory: Rc<Inventory<'a>>,
    pub set: ReplicaSet,
    pub engine: ReplicaSetEngine,
    /// By `TargetId`.
    pub clusters: Vec<String>,
    /// By `TargetId`: the condition of each cluster that is not available.
    pub outages: Vec<Option<Box<Condition>>>,
    /// By `RefId`. `None` if the Placement is missing.
    pub selections: Vec<Option<Rc<Selection>>>,
    /// By `RefId`, then `GroupId`.
    pub groups: Vec<Vec<Group>>,
    /// By `WorkId`.
    pub works: Vec<&'a Object>,
    pub evaluation: Evaluation,
    /// By `CourseId`.
    pub deltas: Vec<Delta>,
    /// The update from the template that an overlay replaces, where no work shows one.
    pub course_of_edit: Option<CourseId>,
}

pub enum Gap {
    /// The status counts more works than the input holds.
    Works {
        counted: usize,
        loaded: usize,
    },
    /// The works go through this driver, and are not in the API server.
    Broker(String),
    /// The ref's Placement is not in the input, and nor is anything else of a hub.
    HubState(RefId),
    Selection(Rc<Selection>),
}

impl LoadedReplicaSet<'_> {
    pub fn subjects(&self) -> impl Iterator<Item = (&Subject, Manifest<'_>)> {
        self.evaluation
            .subjects
            .iter()
            .zip(self.set.template.manifests())
    }

    pub fn work_object(&self, work: &Work) -> Option<&Object> {
        Some(self.works[work.id?])
    }

    pub fn group_of(&self, reference: RefId, cluster: TargetId) -> Option<&Group> {
        let group = self.engine.setup.refs[reference].groups.group_of(cluster)?;
        Some(&self.groups[reference][group])
    }

    /// Whether a Placement that is not in the store really does not exist.
    pub fn is_surely_missing(&self, reference: RefId) -> bool {
        let (store, name) = (self.inventory.cx.store, &self.set.refs[reference].name);
        let mut edits = store
            .edits
            .of_name(&kinds::PLACEMENT, &self.set.object.namespace, name);
        store.is_listed(&kinds::PLACEMENT) || edits.next().is_some()
    }

    fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.selections
            .iter()
            .flatten()
            .map(|selection| &*selection.placement)
    }

    fn missing_works(&self) -> Option<Gap> {
        let (loaded, counted) = (
            self.inventory.works_of(&self.set.object).len(),
            self.set.status.summary.total,
        );
        // The status counts a cluster once for each ref that selects it.
        let is_short = loaded < counted
            && (self.engine.overlap().is_empty() || loaded * self.set.refs.len() < counted);
        // A manifest alone, with no hub state at all, says nothing of what its deletion removes.
        let is_blind =
            self.engine.setup.mode == Mode::Deleting && !self.set.object.stored && loaded == 0;
        let is_listed = self.inventory.cx.store.is_listed(&kinds::WORK);
        ((is_short || is_blind) && !is_listed).then_some(Gap::Works { counted, loaded })
    }

    fn unknown_clusters(&self, reference: RefId) -> Option<Gap> {
        let store = self.inventory.cx.store;
        let has_hub_state = store.is_loaded(&kinds::DECISION) || store.is_loaded(&kinds::CLUSTER);
        match &self.selections[reference] {
            Some(selection) => {
                (!selection.unknown.is_empty()).then(|| Gap::Selection(selection.clone()))
            }
            None => (!has_hub_state && !self.is_surely_missing(reference))
                .then_some(Gap::HubState(reference)),
        }
    }
}

impl crate::controller::LoadedRollout for LoadedReplicaSet<'_> {
    type Engine = ReplicaSetEngine;
    type Seen = crate::report::Finding;

    const TARGET_KIND: Option<&'static Kind> = Some(&kinds::CLUSTER);

    fn object(&self) -> &Object {
        &self.set.object
    }

    fn engine(&self) -> &ReplicaSetEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.clusters
    }

    fn unreadable(&self) -> Option<Problem> {
        let own = self.set.spec.unreadable(&self.set.object);
        own.or_else(|| self.placements().find_map(Placement::unreadable))
    }

    fn refusals(&self) -> Vec<Refusal<'_>> {
        let placements = self
            .placements()
            .map(|placement| (&*placement.object, &placement.conformed));
        let specs = [(&*self.set.object, &self.set.spec)]
            .into_iter()
            .chain(placements);
        specs
            .filter_map(|(object, spec)| {
                Some(Refusal {
                    object,
                    field: spec.refused_field()?,
                })
            })
            .collect()
    }

    fn other_releases(&self) -> impl Iterator<Item = (String, ReplicaSetEngine)> {
        let is_comparable = self.engine.setup.is_known();
        let others = Release::NEWEST_FIRST
            .into_iter()
            .filter(move |release| is_comparable && *release != self.engine.release);
        others.map(|release| {
            (
                release.to_string(),
                self.engine.under(release, self.inventory.cx.now),
            )
        })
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

    fn health(
        &self,
        given: &[crate::controller::LiveObject],
    ) -> Option<crate::controller::HealthCheck> {
        self.to_move_health(given)
    }
}

impl LoadedReplicaSet<'_> {
    fn gaps(&self, _: &Step<'_, ReplicaSetEngine>, _: &[ClusterState]) -> Vec<Gap> {
        let setup = &self.engine.setup;
        let broker = self.inventory.settings.broker.clone().map(Gap::Broker);
        let mut gaps = Vec::from_iter(broker.or_else(|| self.missing_works()));
        if setup.mode != Mode::Deleting {
            gaps.extend(
                setup
                    .distinct_refs()
                    .filter_map(|(id, _)| self.unknown_clusters(id)),
            );
        }
        gaps
    }

    fn objections(
        &self,
        state: &Assessment<'_, ReplicaSetEngine>,
    ) -> Vec<Observation<crate::report::Finding>> {
        wording::objections(self, state)
    }
}

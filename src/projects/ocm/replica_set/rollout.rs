//! One ManifestWorkReplicaSet's engine, with the objects that its indexes stand for.

use std::borrow::Borrow;
use std::cell::OnceCell;
use std::rc::Rc;

use super::engine::{ClusterState, RefId, RefSetup, ReplicaSetEngine, Work};
use super::inventory::Inventory;
use crate::controller;
use crate::engine::TargetId;
use crate::k8s::{Condition, FieldPath, Ignored, Object, View};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::replica_set::ReplicaSet;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::projects::ocm::api::{kinds, owner};
use crate::projects::ocm::placement::{Placement, Selection};
use crate::projects::ocm::work::{Delta, DeltaId, Evaluation, Holding, Subject};
use crate::report::Group;

pub type Assessment<'e> = controller::Assessment<'e, ReplicaSetEngine>;

pub struct LoadedReplicaSet<'a> {
    pub inventory: Rc<Inventory<'a>>,
    pub set: ReplicaSet,
    pub engine: ReplicaSetEngine,
    /// By `TargetId`.
    pub clusters: Vec<String>,
    /// By `RefId`. A missing Placement has none.
    pub selections: Vec<Option<Rc<Selection>>>,
    /// By `RefId`, then `GroupId`.
    pub groups: Vec<Vec<Group>>,
    /// By `WorkId`.
    pub works: Vec<&'a Object>,
    /// By `WorkId`.
    pub holdings: Vec<Rc<Holding>>,
    pub evaluation: Evaluation,
    /// By `DeltaId`.
    pub deltas: Vec<Delta>,
    /// The update from the template that an overlay replaces, where no work shows one.
    pub delta_of_edit: Option<DeltaId>,
    /// Every finding that has a repair asks this, and the answer takes a pass over the template.
    pub are_configs_settled: OnceCell<bool>,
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

    /// The cluster's availability condition, if it is loaded and has one.
    pub fn availability(&self, cluster: TargetId) -> Option<Condition> {
        let name = &self.clusters[cluster];
        self.inventory.hub.availability(name).ok()?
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

    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.selections
            .iter()
            .flatten()
            .map(|selection| &selection.placement)
    }

    pub fn ref_name(&self, reference: RefId) -> &str {
        &self.set.refs[reference].name
    }

    pub fn names(&self, clusters: impl IntoIterator<Item: Borrow<TargetId>>) -> Vec<&str> {
        let clusters = clusters.into_iter();
        clusters
            .map(|it| self.clusters[*it.borrow()].as_str())
            .collect()
    }

    /// The path of a setting in the block that a ref's `type` names.
    pub fn setting(&self, reference: RefId, key: &str) -> FieldPath {
        let block = self.set.refs[reference].strategy.kind.block();
        ref_path(reference)
            .key("rolloutStrategy")
            .key(block)
            .key(key)
    }

    pub fn work_status(&self, target: &ClusterState) -> Option<WorkStatus> {
        let object = self.work_object(target.detail.work.as_ref()?)?;
        Some(
            object
                .decode_head::<View<Ignored, WorkStatus>>()
                .ok()?
                .status,
        )
    }

    /// The label selector for the rollout's works.
    pub fn owner_selector(&self) -> String {
        let set = &self.set.object;
        owner::selector(&owner::key(set), self.inventory.works_of(set))
    }

    /// The refs whose strategy has stages.
    pub fn staged(&self) -> impl Iterator<Item = (RefId, &RefSetup)> {
        let refs = self.engine.setup.each_ref();
        refs.filter(|(_, reference)| reference.strategy.is_staged())
    }
}

pub fn ref_path(reference: RefId) -> FieldPath {
    FieldPath::from("spec.placementRefs").index(reference.0)
}

//! How `analysis` loads a ManifestWorkReplicaSet, and what it can ask of one.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::engine::{Obstacle, ReplicaSetEngine};
use super::inventory::Inventory;
use super::observations::Seen;
use super::rollout::{Assessment, LoadedReplicaSet};
use super::{changes, detection, health, load, observations, remedies};
use crate::controller::{
    Admission, Detection, Faults, HealthCheck, Inputs, LiveObject, LoadedRollout, Loader,
    Observation, Pool, Prunes, Remedy,
};
use crate::engine::{Revision, Stall};
use crate::k8s::{Kind, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds::{
    BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, REPLICA_SET, SCORE, WORK,
};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::{admission, replica_set};
use crate::projects::ocm::placement::order;
use crate::projects::ocm::work;
use crate::report::Change;

impl<'a> Loader<'a> for Rc<Inventory<'a>> {
    type Rollout = LoadedReplicaSet<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        let store = self.cx.store;
        // A snapshot of one namespace holds the neighbours of its rollouts, without their Placements.
        let is_neighbour = |set: &Object| {
            set.stored
                && !store.covers(&set.namespace)
                && store
                    .in_namespace(&PLACEMENT, &set.namespace)
                    .next()
                    .is_none()
                && store.edits.of_object(set).next().is_none()
        };
        let all = self.cx.in_scope(&REPLICA_SET);
        all.filter(|it| !is_neighbour(it)).collect()
    }

    fn load(&self, rollout: &'a Arc<Object>) -> Result<LoadedReplicaSet<'a>, Problem> {
        load::rollout(self, rollout)
    }

    fn admit(&self, object: &Object) -> Admission {
        admission::admit(&self.cx, self.crds, object)
    }

    fn selection_digest(&self, rollout: &'a Object) -> Revision {
        order::decided(&self.hub.placements, &self.inputs(rollout).objects)
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let names = replica_set::placement_names(rollout);
        let placements = names
            .iter()
            .filter_map(|name| self.cx.store.get(&PLACEMENT, &rollout.namespace, name));
        let anywhere = [&CLUSTER, &CLUSTER_SET, &SCORE, &WORK].map(|kind| Pool {
            kind,
            namespace: None,
        });
        let here = [&BINDING, &DECISION].map(|kind| Pool {
            kind,
            namespace: Some(&rollout.namespace),
        });
        Inputs {
            objects: placements.chain(self.stopped_by).collect(),
            kinds: Vec::new(),
            pools: anywhere.into_iter().chain(here).collect(),
        }
    }
}

impl LoadedRollout for LoadedReplicaSet<'_> {
    type Engine = ReplicaSetEngine;
    type Seen = Seen;

    const TARGET_KIND: Option<&'static Kind> = Some(&CLUSTER);

    fn object(&self) -> &Object {
        &self.set.object
    }

    fn engine(&self) -> &ReplicaSetEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.clusters
    }

    fn other_releases(&self) -> impl Iterator<Item = (String, ReplicaSetEngine)> {
        let is_comparable = self.engine.setup.is_known();
        let others = Release::OLDEST_FIRST
            .into_iter()
            .rev()
            .filter(move |release| is_comparable && *release != self.engine.release);
        others.map(|release| {
            (
                release.to_string(),
                self.engine.under(release, self.inventory.cx.now),
            )
        })
    }

    fn labelling(&self) -> Revision {
        let labels = load::extra_labels(self.object());
        let copied = labels.filter(|_| self.engine.release.copies_labels());
        Revision::of(&Vec::from_iter(copied))
    }

    fn faults(&self) -> Faults<'_> {
        let placements = self.placements().map(|it| (&*it.object, &it.conformed));
        Faults::of(
            [(self.object(), &self.set.spec)]
                .into_iter()
                .chain(placements),
        )
    }

    fn prunes(&self, updated: &BTreeSet<&String>) -> Prunes {
        Prunes {
            changes: changes::of_outdated_works(self, updated),
            unknown: None,
        }
    }

    fn observations(&self, state: &Assessment<'_>) -> Vec<Observation<Seen>> {
        observations::all(self, state)
    }

    fn changes(&self, before: Option<&Self>, show_secrets: bool) -> Option<Vec<Change>> {
        Some(match before {
            Some(before) => changes::between(&before.set, self, show_secrets),
            None => self
                .set
                .template
                .manifests()
                .map(work::changes::added)
                .collect(),
        })
    }

    fn detection(&self, end: &ReplicaSetEngine, reached: &[bool]) -> Detection<Seen> {
        detection::of(self, end, reached)
    }

    fn remedies(
        &self,
        stall: &Stall<Obstacle>,
        state: &Assessment<'_>,
    ) -> Vec<Vec<Remedy<ReplicaSetEngine>>> {
        remedies::all(self, stall, state)
    }

    fn health(&self, given: &[LiveObject]) -> Option<HealthCheck<Seen>> {
        Some(health::check(self, given))
    }
}

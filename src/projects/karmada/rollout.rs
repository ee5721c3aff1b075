//! One MultiClusterService's engine, with the objects that its indexes stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::api::MultiClusterService;
use super::api::kinds;
use super::binding::Binding;
use super::cluster::Cluster;
use super::engine::{ClusterState, Mode, ServiceEngine};
use super::load::service_edit;
use super::work::StoredWork;
use crate::controller::{Assessment, Context, LoadedRollout, Observation, Weight};
use crate::engine::Step;
use crate::k8s::{Edit, Kind, Object};

pub struct LoadedService<'a> {
    pub cx: Context<'a>,
    pub object: &'a Object,
    pub service: MultiClusterService,
    pub engine: ServiceEngine,
    pub clusters: Rc<BTreeMap<String, Cluster>>,
    /// By `TargetId`.
    pub names: Vec<String>,
    /// By `TargetId`.
    pub service_works: Vec<Option<StoredWork>>,
    /// By `TargetId`: why the Service could not be applied, as the binding repeats it.
    pub binding_messages: Vec<Option<String>>,
    /// The EndpointSlice Works that were dispatched to consumers.
    pub slices: Vec<StoredWork>,
    pub binding: Option<Binding>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub enum Gap {
    Clusters,
    Works,
    Bindings,
    /// Its status and its binding imply that the hub has this object, and the input lacks it.
    Implied(String),
}

impl LoadedRollout for LoadedService<'_> {
    type Engine = ServiceEngine;
    type Seen = crate::report::Finding;

    const TARGET_KIND: Option<&'static Kind> = Some(&kinds::CLUSTER);

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &ServiceEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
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

    fn detection(
        &self,
        end: &Self::Engine,
        reached: &[bool],
    ) -> crate::controller::Detection<Self::Seen> {
        self.to_move_detection(end, reached)
    }
}

impl LoadedService<'_> {
    fn gaps(&self, _: &Step<'_, ServiceEngine>, _: &[ClusterState]) -> Vec<Gap> {
        self.gaps.clone()
    }

    fn objections(
        &self,
        state: &Assessment<'_, ServiceEngine>,
    ) -> Vec<Observation<crate::report::Finding>> {
        let applied = self.service.status.conditions.get("ServiceApplied");
        // The pass failed for lack of the Service that an overlay now brings.
        let is_past = matches!(
            service_edit(self.cx.store, self.object),
            Some(Edit::Added(_))
        );
        let failure = applied.filter(|applied| applied.is_false() && !is_past);
        let mut all = Vec::from_iter(failure.map(|it| Observation::failure(Weight::Fails, it)));
        if self.engine.setup.mode == Mode::CrossCluster {
            all.extend(self.never_seen(state).map(|finding| {
                Observation::Objection(Weight::Fails, crate::controller::Objection::Own(finding))
            }));
            all.extend(self.missing_endpoints());
        }
        all
    }
}

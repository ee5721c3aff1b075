//! One MultiClusterService's engine, with the objects that its indexes stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::engine::{ClusterState, ServiceEngine};
use super::objects::{Cluster, MultiClusterService, StoredWork};
use crate::controllers::{Assessment, Context, LoadedRollout, Objection, Weight};
use crate::engine::Step;
use crate::k8s::Object;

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
    type Gap = Gap;

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &ServiceEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn objections(&self, _: &Assessment<'_, ServiceEngine>) -> Vec<Objection> {
        let applied = self.service.status.conditions.get("ServiceApplied");
        let failure = applied.filter(|applied| applied.is_false());
        Vec::from_iter(failure.map(|it| Objection::failure(Weight::Fails, self.object, it)))
    }

    fn gaps(&self, _: &Step<'_, ServiceEngine>, _: &[ClusterState]) -> Vec<Gap> {
        self.gaps.clone()
    }
}

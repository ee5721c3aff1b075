//! One MultiClusterService's engine, with the objects that its indexes stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::api::MultiClusterService;
use super::api::kinds::SERVICE;
use super::binding::Binding;
use super::cluster::Cluster;
use super::engine::{Member, ServiceEngine};
use super::work::StoredWork;
use crate::controller::Context;
use crate::engine::TargetId;
use crate::k8s::{Edit, Object, Store};

pub struct LoadedService<'a> {
    pub cx: Context<'a>,
    pub object: &'a Object,
    pub service: MultiClusterService,
    pub engine: ServiceEngine,
    pub clusters: Rc<BTreeMap<String, Cluster>>,
    /// The clusters' names, by `TargetId`.
    pub names: Vec<String>,
    /// Each cluster's Service Work, by `TargetId`.
    pub service_works: Vec<Option<StoredWork>>,
    /// Why the Service could not be applied, as the binding repeats it, by `TargetId`.
    pub binding_messages: Vec<Option<String>>,
    /// The EndpointSlice Works that were dispatched to consumers.
    pub slices: Vec<StoredWork>,
    pub binding: Option<Binding>,
    pub gaps: Vec<Gap>,
}

/// A kind that was not loaded, or one object that the status and the binding imply and the input lacks.
#[derive(Clone, Copy)]
pub enum Gap {
    Clusters,
    Works,
    Bindings,
    Service,
    Cluster(TargetId),
    ServiceWork(TargetId),
    MarkerWork,
}

impl LoadedService<'_> {
    pub fn members(&self) -> impl Iterator<Item = (&String, &Member)> {
        self.names.iter().zip(&self.engine.members)
    }

    pub fn names_of(&self, clusters: &[TargetId]) -> Vec<&String> {
        clusters.iter().map(|id| &self.names[*id]).collect()
    }
}

/// What an overlay did to the Service that the MultiClusterService is named after.
pub fn service_edit<'a>(store: &'a Store, owner: &Object) -> Option<&'a Edit> {
    (store.edits.of_name(&SERVICE, &owner.namespace, &owner.name)).last()
}

//! One pass of the MultiClusterService controller, then the scheduler and the binding controller.
//!
//! Follows karmada-io/karmada just after v1.19.0-rc.0 (`pkg/controllers/multiclusterservice`).

use std::collections::{BTreeMap, BTreeSet};

use super::kinds;
use super::manifest::Wanted;
use super::objects::{Binding, Cluster, MultiClusterService, Named, PurgeMode, Work, binding_of};
use super::vocabulary::Reason;
use crate::k8s::{Object, Store};
use crate::problem::Problem;
use crate::report::{Action, Verb, Workload};

pub const MARKER: &str = "MultiClusterService";
pub const SERVICE: &str = "Service";

/// What ends a pass before the Service is scheduled.
pub enum Failure {
    MarkerTerminating(Vec<String>),
    ServiceMissing,
    BindingOwnedByOther,
}

pub struct Pass<'a> {
    store: &'a Store,
    pub object: &'a Object,
    pub service: MultiClusterService,
    pub clusters: &'a BTreeMap<String, Cluster>,
    pub providers: BTreeSet<String>,
    pub consumers: BTreeSet<String>,
    pub binding: Option<Binding>,
    /// The binding's Works, wherever they are.
    pub works: Vec<Work>,
    pub actions: Vec<Action>,
    pub failure: Option<Failure>,
    /// Clusters whose Work an OverridePolicy has changed, so that it cannot be compared.
    pub overridden: Vec<String>,
    /// Creates and updates wait for a Work that is being purged.
    pub awaits_purge: bool,
}

impl<'a> Pass<'a> {
    pub fn run(
        store: &'a Store,
        object: &'a Object,
        clusters: &'a BTreeMap<String, Cluster>,
    ) -> Result<Self, Problem> {
        let service: MultiClusterService = object.decode()?;
        let names = |named: &[Named]| match named {
            [] => clusters.keys().cloned().collect(),
            named => named.iter().map(|cluster| cluster.name.clone()).collect(),
        };
        let binding = binding_of(store, object);
        let mut pass = Self {
            store,
            object,
            clusters,
            providers: names(&service.spec.provider_clusters),
            consumers: names(&service.spec.consumer_clusters),
            service,
            works: Work::labelled(
                store,
                kinds::BINDING_ID,
                binding.and_then(|binding| binding.label(kinds::BINDING_ID)),
            )?,
            binding: binding.map(|binding| binding.decode()).transpose()?,
            actions: Vec::new(),
            failure: None,
            overridden: Vec::new(),
            awaits_purge: false,
        };
        if pass.is_active() {
            pass.failure = pass.propagate()?;
        } else {
            pass.delete_markers()?;
        }
        Ok(pass)
    }

    pub fn is_cross_cluster(&self) -> bool {
        self.service
            .spec
            .types
            .iter()
            .any(|kind| kind == "CrossCluster")
    }

    pub fn is_active(&self) -> bool {
        self.is_cross_cluster() && !self.service.metadata.is_deleting()
    }

    pub fn targets(&self) -> impl Iterator<Item = &String> {
        self.providers.union(&self.consumers)
    }

    pub fn service_work(&self, cluster: &str) -> Result<Option<Work>, Problem> {
        Work::find(self.store, cluster, self.object, SERVICE)
    }

    fn gets_marker(&self, provider: &str) -> bool {
        self.clusters
            .get(provider)
            .is_some_and(|cluster| cluster.is_ready() && !cluster.lacks_endpoint_slice)
    }

    /// Why the scheduler leaves a cluster out, if it does. Readiness counts only through taints.
    pub fn unscheduled(&self, name: &str) -> Option<Reason> {
        let spec = self.binding.as_ref().map(|binding| &binding.spec);
        match self.clusters.get(name) {
            None => Some(Reason::NotRegistered),
            Some(cluster) if cluster.is_deleting => Some(Reason::NotRegistered),
            _ if spec.is_some_and(|spec| {
                spec.graceful_eviction_tasks
                    .iter()
                    .any(|task| task.from_cluster == name)
            }) =>
            {
                Some(Reason::Evicted)
            }
            _ if spec
                .is_some_and(|spec| spec.clusters.iter().any(|cluster| cluster.name == name)) =>
            {
                None
            }
            Some(cluster) if cluster.taint.is_some() => Some(if cluster.is_ready() {
                Reason::Unschedulable
            } else {
                Reason::NotReady
            }),
            Some(cluster) => (!cluster.has_service_api).then_some(Reason::Unschedulable),
        }
    }

    fn write(&mut self, verb: Verb, cluster: &str, object: &'static str) {
        self.actions.push(Action {
            object: Some(object),
            ..Action::new(verb, cluster)
        });
    }

    fn propagate(&mut self) -> Result<Option<Failure>, Problem> {
        let terminating = self.write_markers()?;
        if !terminating.is_empty() {
            return Ok(Some(Failure::MarkerTerminating(terminating)));
        }
        self.delete_markers()?;
        let Some(service) =
            self.store
                .get(&kinds::SERVICE, &self.object.namespace, &self.object.name)
        else {
            return Ok(Some(Failure::ServiceMissing));
        };
        let uid = service.meta()?.uid;
        let mut owners = self
            .binding
            .iter()
            .flat_map(|binding| &binding.metadata.owner_references);
        if owners.any(|owner| owner.controller && owner.uid != uid) {
            return Ok(Some(Failure::BindingOwnedByOther));
        }
        self.write_service_works(&Wanted::service(service, self.object)?)?;
        Ok(None)
    }

    /// Returns the providers whose marker is being deleted, on which the pass fails.
    fn write_markers(&mut self) -> Result<Vec<String>, Problem> {
        let wanted = Wanted::marker(self.object)?;
        let labels = [
            (kinds::ID, self.object.label(kinds::ID)),
            (kinds::NAME, Some(&*self.object.name)),
            (kinds::NAMESPACE, Some(&*self.object.namespace)),
        ];
        let mut terminating = Vec::new();
        for name in self
            .providers
            .iter()
            .filter(|name| self.gets_marker(name))
            .cloned()
            .collect::<Vec<_>>()
        {
            match Work::find(self.store, &name, self.object, MARKER)? {
                None => self.write(Verb::Create, &name, MARKER),
                Some(marker) if marker.meta.is_deleting() => terminating.push(name),
                Some(marker) => {
                    let is_labelled = labels
                        .iter()
                        .all(|(key, value)| value.is_some() && marker.object.label(key) == *value);
                    if wanted.differs_from(&marker) || !marker.is_suspended || !is_labelled {
                        self.write(Verb::Update, &name, MARKER);
                    }
                }
            }
        }
        Ok(terminating)
    }

    fn delete_markers(&mut self) -> Result<(), Problem> {
        let is_deleting = self.service.metadata.is_deleting();
        for work in Work::labelled(self.store, kinds::ID, self.object.label(kinds::ID))? {
            if work.manifest["kind"] == MARKER
                && !work.meta.is_deleting()
                && (is_deleting || !self.providers.contains(work.cluster()))
            {
                let cause = if is_deleting {
                    "the MultiClusterService is deleted"
                } else {
                    "no longer a provider"
                };
                self.actions.push(Action {
                    object: Some(MARKER),
                    ..Action::new(Verb::Delete, work.cluster()).because(cause)
                });
            }
        }
        Ok(())
    }

    fn write_service_works(&mut self, wanted: &Wanted) -> Result<(), Problem> {
        let mut placed: BTreeSet<String> = self
            .targets()
            .filter(|name| self.unscheduled(name).is_none())
            .cloned()
            .collect();
        let mut spared = BTreeSet::new();
        if let Some(spec) = self.binding.as_ref().map(|binding| &binding.spec) {
            if spec
                .suspension
                .get("scheduling")
                .is_some_and(|suspended| *suspended == true)
            {
                placed = spec
                    .clusters
                    .iter()
                    .map(|cluster| cluster.name.clone())
                    .collect();
            }
            placed.extend(
                spec.required_by
                    .iter()
                    .flat_map(|other| &other.clusters)
                    .map(|cluster| cluster.name.clone()),
            );
            for task in &spec.graceful_eviction_tasks {
                match task.purge_mode {
                    PurgeMode::Directly => {
                        self.awaits_purge |= self
                            .works
                            .iter()
                            .any(|work| work.cluster() == task.from_cluster)
                    }
                    PurgeMode::Gracefully => drop(spared.insert(task.from_cluster.as_str())),
                }
            }
        }
        let is_orphan = |work: &&Work| {
            !work.meta.is_deleting()
                && !placed.contains(work.cluster())
                && !spared.contains(work.cluster())
        };
        self.actions
            .extend(self.works.iter().filter(is_orphan).map(|work| Action {
                object: Some(SERVICE),
                workload: Some(Workload::Deleted),
                ..Action::new(Verb::Delete, work.cluster()).because("no longer scheduled")
            }));
        for name in placed
            .iter()
            .filter(|_| !self.awaits_purge)
            .collect::<Vec<_>>()
        {
            match self.service_work(name)? {
                None => self.write(Verb::Create, name, SERVICE),
                Some(work) if work.meta.is_deleting() => {}
                Some(work) if work.is_overridden() => self.overridden.push(name.clone()),
                Some(work) if wanted.differs_from(&work) || self.binding.is_none() => {
                    self.write(Verb::Update, name, SERVICE)
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

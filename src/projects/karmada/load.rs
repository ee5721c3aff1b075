//! Builds a MultiClusterService's engine from loaded objects.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use jiff::Timestamp;

use super::api::admission;
use super::api::kinds;
use super::api::kinds::{CLUSTER, MULTI_CLUSTER_SERVICE, SERVICE, WORK};
use super::api::{MultiClusterService, Named};
use super::binding::{Binding, BindingSpec, binding_of};
use super::cluster::Cluster;
use super::engine::{Content, Freshness, Member, Mode, PassEnd, ServiceEngine, Setup};
use super::loaded::{LoadedService, service_edit};
use super::manifest::WantedManifest;
use super::slices;
use super::work::StoredWork;
use crate::controller::{Admission, Context, Inputs, Loader};
use crate::k8s::{Edit, Object, Store};
use crate::problem::Problem;

pub struct KarmadaLoader<'a> {
    pub cx: Context<'a>,
    clusters: OnceCell<Result<Rc<BTreeMap<String, Cluster>>, Problem>>,
}

/// Every cluster that has to do with one MultiClusterService, by name.
#[derive(Default)]
struct Members(BTreeMap<String, Member>);

impl<'a> KarmadaLoader<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self {
            cx,
            clusters: OnceCell::new(),
        }
    }
}

impl<'a> Loader<'a> for KarmadaLoader<'a> {
    type Rollout = LoadedService<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.cx.in_scope(&MULTI_CLUSTER_SERVICE).collect()
    }

    fn load(&self, object: &'a Arc<Object>) -> Result<LoadedService<'a>, Problem> {
        let store = self.cx.store;
        let clusters = self
            .clusters
            .get_or_init(|| Cluster::all(store).map(Rc::new))
            .clone()?;
        let service: MultiClusterService = object.decode()?;
        let binding: Option<Binding> = binding_of(store, object)
            .map(|binding| binding.decode())
            .transpose()?;
        let reader = WorkReader::new(store, object)?;

        let mut members = Members::default();
        members.add_roles(&service, &clusters);
        if let Some(binding) = &binding {
            members.add_binding(&binding.spec, self.cx.now);
        }
        let service_works = members.add_works(&reader)?;
        let binding_messages =
            members.add_summaries(binding.as_ref().filter(|_| !store.is_loaded(&WORK)));
        for (name, member) in &mut members.0 {
            member.cluster = clusters.get(name).map(|cluster| cluster.health);
        }

        let mode = match service.spec.is_cross_cluster() {
            _ if service.metadata.is_deleting() => Mode::Deleting,
            true => Mode::CrossCluster,
            false => Mode::OtherType,
        };
        let service_edit = service_edit(store, object);
        let is_service_deleted =
            matches!(service_edit, Some(Edit::Removed(_))) && service.spec.is_cross_cluster();
        let mut owners = binding
            .iter()
            .flat_map(|binding| &binding.metadata.owner_references);
        let service_uid = reader.service.as_ref().map(|it| it.uid.as_str());
        let setup = Setup {
            mode,
            marker: reader.marker.revision(),
            service: reader.service.as_ref().map(WantedManifest::revision),
            is_service_deleted,
            is_binding_owned_by_other: owners
                .any(|owner| owner.controller && Some(owner.uid.as_str()) != service_uid),
            is_scheduling_suspended: binding
                .as_ref()
                .is_some_and(|binding| binding.spec.is_scheduling_suspended()),
            is_uncertain: false,
        };
        let (names, members) = members.0.into_iter().unzip();
        let engine = ServiceEngine {
            setup,
            members,
            end: PassEnd::Done,
        };
        let mut loaded = LoadedService {
            cx: self.cx,
            object,
            service,
            engine,
            clusters,
            names,
            service_works,
            binding_messages,
            slices: slices::dispatched(store, object)?,
            binding,
            gaps: Vec::new(),
        };
        loaded.gaps = loaded.find_gaps();
        loaded.engine.setup.is_uncertain = !loaded.gaps.is_empty();
        Ok(loaded)
    }

    fn admit(&self, object: &Object) -> Admission {
        admission::admit(&self.cx, object)
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let service = self
            .cx
            .store
            .get(&SERVICE, &rollout.namespace, &rollout.name);
        Inputs {
            objects: Vec::from_iter(service),
            kinds: vec![&CLUSTER],
            pools: Vec::new(),
        }
    }
}

impl Members {
    fn get(&mut self, name: &str) -> &mut Member {
        self.0.entry(name.to_owned()).or_default()
    }

    fn add_roles(&mut self, service: &MultiClusterService, clusters: &BTreeMap<String, Cluster>) {
        // An empty list means every cluster.
        let names = |named: &[Named]| -> Vec<String> {
            match named {
                [] => clusters.keys().cloned().collect(),
                named => named.iter().map(|cluster| cluster.name.clone()).collect(),
            }
        };
        for name in names(&service.spec.provider_clusters) {
            self.get(&name).is_provider = true;
        }
        for name in names(&service.spec.consumer_clusters) {
            self.get(&name).is_consumer = true;
        }
        let spec = &service.spec;
        for cluster in spec.provider_clusters.iter().chain(&spec.consumer_clusters) {
            self.get(&cluster.name).is_named = true;
        }
    }

    fn add_binding(&mut self, spec: &BindingSpec, now: Timestamp) {
        for cluster in &spec.clusters {
            self.get(&cluster.name).in_binding.is_scheduled = true;
        }
        for cluster in spec.required_by.iter().flat_map(|other| &other.clusters) {
            self.get(&cluster.name).in_binding.is_required = true;
        }
        for task in &spec.graceful_eviction_tasks {
            self.get(&task.from_cluster).in_binding.eviction = Some(task.for_engine(now));
        }
        for (name, member) in &mut self.0 {
            member.in_binding.is_suspended = spec.suspends_dispatching_to(name);
        }
    }

    /// Returns each cluster's Service Work. No cluster may be added after this.
    fn add_works(&mut self, reader: &WorkReader<'_>) -> Result<Vec<Option<StoredWork>>, Problem> {
        for content in [Content::Marker, Content::Service] {
            for work in reader.labelled(content)? {
                let is_named = work.is_named(reader.owner, content);
                let for_engine =
                    work.for_engine(content, reader.freshness(&work, content), (is_named, true));
                self.get(work.cluster()).works.push(for_engine);
            }
        }
        let mut service_works = Vec::new();
        for (name, member) in &mut self.0 {
            for content in [Content::Marker, Content::Service] {
                let work = StoredWork::find(reader.store, name, reader.owner, content)?;
                if let Some(work) = work.as_ref().filter(|_| member.named(content).is_none()) {
                    member.works.push(work.for_engine(
                        content,
                        reader.freshness(work, content),
                        (true, false),
                    ));
                }
                if content == Content::Service {
                    service_works.push(work);
                }
            }
        }
        Ok(service_works)
    }

    /// The binding repeats each Work's state, and stands in for Works that are not loaded.
    /// Returns each cluster's `appliedMessage`.
    fn add_summaries(&mut self, binding: Option<&Binding>) -> Vec<Option<String>> {
        let summaries = binding
            .iter()
            .flat_map(|binding| &binding.status.aggregated_status);
        let by_name: BTreeMap<_, _> = summaries
            .rev()
            .map(|summary| (&summary.cluster_name, summary))
            .collect();
        let mut messages = Vec::new();
        for (name, member) in &mut self.0 {
            let summary = by_name.get(name);
            member.in_binding.applied = summary.map(|summary| summary.state());
            messages.push(summary.map(|summary| summary.applied_message.clone()));
        }
        messages
    }
}

/// Finds a MultiClusterService's Works, and compares them with what they should hold.
struct WorkReader<'a> {
    store: &'a Store,
    owner: &'a Object,
    binding: Option<&'a Arc<Object>>,
    marker: WantedManifest,
    service: Option<WantedManifest>,
}

impl<'a> WorkReader<'a> {
    fn new(store: &'a Store, owner: &'a Object) -> Result<Self, Problem> {
        let service = store.get(&SERVICE, &owner.namespace, &owner.name);
        Ok(Self {
            store,
            owner,
            binding: binding_of(store, owner),
            marker: WantedManifest::marker(owner)?,
            service: service
                .map(|service| WantedManifest::service(service, owner))
                .transpose()?,
        })
    }

    fn labelled(&self, content: Content) -> Result<Vec<StoredWork>, Problem> {
        let (key, id) = match content {
            Content::Marker => (kinds::ID, self.owner.label(kinds::ID)),
            Content::Service => (
                kinds::BINDING_ID,
                self.binding
                    .and_then(|binding| binding.label(kinds::BINDING_ID)),
            ),
        };
        let objects = id.map_or(&[][..], |id| self.store.labelled(&WORK, key, id));
        let mut works = objects
            .iter()
            .map(StoredWork::new)
            .collect::<Result<Vec<_>, _>>()?;
        works.retain(|work| {
            content == Content::Service || work.manifest["kind"] == MULTI_CLUSTER_SERVICE.name
        });
        Ok(works)
    }

    fn freshness(&self, work: &StoredWork, content: Content) -> Freshness {
        let is_current = match content {
            Content::Marker => {
                !self.marker.differs_from(work) && work.is_suspended && self.has_marker_labels(work)
            }
            Content::Service if work.is_overridden() => {
                return match service_edit(self.store, self.owner) {
                    Some(Edit::Changed { .. }) => Freshness::Outdated,
                    _ => Freshness::Overridden,
                };
            }
            Content::Service => {
                self.binding.is_some()
                    && self
                        .service
                        .as_ref()
                        .is_some_and(|wanted| !wanted.differs_from(work))
            }
        };
        if is_current {
            Freshness::Current
        } else {
            Freshness::Outdated
        }
    }

    fn has_marker_labels(&self, work: &StoredWork) -> bool {
        let has = |key, value: &str| work.object.label(key) == Some(value);
        self.owner
            .label(kinds::ID)
            .is_some_and(|id| has(kinds::ID, id))
            && has(kinds::NAME, &self.owner.name)
            && has(kinds::NAMESPACE, &self.owner.namespace)
    }
}

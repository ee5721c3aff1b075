//! What all ManifestWorkReplicaSets of a hub share, each part read when it is first needed.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use crate::controller::Context;
use crate::k8s::schema::Version;
use crate::k8s::{Edit, Object};
use crate::projects::ocm::api::cluster_manager::WorkSettings;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::owner::{self, OwnedWorks};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::replica_set::{self, ReplicaSet};
use crate::projects::ocm::hub::Hub;
use crate::projects::ocm::work::Interpreter;

pub struct Inventory<'a> {
    pub hub: Hub<'a>,
    pub cx: Context<'a>,
    pub release: Release,
    pub crds: Version,
    /// A ManifestWorkReplicaSet whose `minSuccessTime` stops the controller for all of them.
    pub stopped_by: Option<&'a Arc<Object>>,
    pub settings: WorkSettings<'a>,
    pub cel: Interpreter,
    new_holders: OnceCell<HashMap<[String; 4], &'a Object>>,
    works: OnceCell<OwnedWorks<'a>>,
    sets_by_name: OnceCell<HashMap<&'a str, Vec<&'a Object>>>,
}

impl<'a> Inventory<'a> {
    pub fn new(hub: Hub<'a>) -> Self {
        let Hub {
            cx, release, crds, ..
        } = hub;
        let mut on_hub = cx
            .store
            .all(&kinds::REPLICA_SET)
            .filter(|set| cx.store.is_on_hub(set));
        Self {
            hub,
            cx,
            release,
            crds,
            stopped_by: on_hub.find(|set| replica_set::has_unreadable_soak(set)),
            settings: WorkSettings::new(cx.store),
            cel: Interpreter::default(),
            new_holders: OnceCell::new(),
            works: OnceCell::new(),
            sets_by_name: OnceCell::new(),
        }
    }

    pub fn works_of(&self, replica_set: &Object) -> &[&'a Arc<Object>] {
        let works = self.works.get_or_init(|| owner::works(self.cx.store));
        works
            .get(&*owner::key(replica_set))
            .map_or(&[], Vec::as_slice)
    }

    /// The ManifestWorkReplicaSets of the same name in other namespaces.
    pub fn namesakes(&self, replica_set: &Object) -> Vec<&'a Object> {
        let by_name = self.sets_by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<&Object>> = HashMap::new();
            for set in self.cx.store.all(&kinds::REPLICA_SET) {
                by_name.entry(set.name.as_str()).or_default().push(set);
            }
            by_name
        });
        let same_name = by_name
            .get(replica_set.name.as_str())
            .into_iter()
            .flatten()
            .copied();
        same_name
            .filter(|other| other.namespace != replica_set.namespace)
            .collect()
    }

    /// A ManifestWorkReplicaSet that an overlay adds, and whose template has the object.
    pub fn new_holder_of(&self, identity: [&str; 4]) -> Option<&'a Object> {
        let holders = self.new_holders.get_or_init(|| {
            let mut holders = HashMap::new();
            for edit in self.cx.store.edits.of_kind(&kinds::REPLICA_SET) {
                let Edit::Added(object) = edit else { continue };
                let Ok(set) = ReplicaSet::new(object, self.crds) else {
                    continue;
                };
                let identities = set
                    .template
                    .manifests()
                    .map(|it| it.identity().map(String::from));
                holders.extend(identities.map(|identity| (identity, &**object)));
            }
            holders
        });
        holders.get(&identity.map(String::from)).copied()
    }
}

/// The works in scope whose ManifestWorkReplicaSet is not there.
pub fn ownerless<'a>(cx: &Context<'a>) -> OwnedWorks<'a> {
    let Context { store, scope, .. } = *cx;
    let is_gone = move |owner: &str| {
        let (namespace, name) = owner.split_once('.').unwrap_or_default();
        scope.name.is_none()
            && (scope.namespaces.as_ref()).is_none_or(|all| all.contains(namespace))
            && store.covers(namespace)
            && store.get(&kinds::REPLICA_SET, namespace, name).is_none()
    };
    let mut works = owner::works(store);
    works.retain(|owner, _| is_gone(owner));
    works
}

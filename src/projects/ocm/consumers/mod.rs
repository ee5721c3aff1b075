//! What uses a Placement, and what each user does where a cluster leaves it.

mod application_set;
mod fate;
mod impact;
pub mod kinds;
mod policy;
mod references;
mod route;

use std::collections::HashMap;
use std::rc::Rc;

pub use fate::{Fate, Remains};
pub use impact::{Impact, impacts};
pub use route::{Purpose, Route, Source};

use super::inventory::Inventory;
use crate::k8s::{Kind, KindKey, Object, ObjectKey};

pub struct Consumer {
    pub kind: &'static Kind,
    pub namespace: String,
    pub name: String,
    /// What happens on a cluster that no route delivers to any more.
    pub fate: Fate,
    pub routes: Vec<Route>,
    /// Its generators that find no Placement in the input, and so have no route.
    unmatched: Vec<Rc<route::Pick>>,
}

type Identity = (KindKey, ObjectKey);

impl Consumer {
    fn of(object: &Object, fate: Fate, routes: Vec<Route>) -> Self {
        Self {
            kind: object.kind,
            namespace: object.namespace.clone(),
            name: object.name.clone(),
            fate,
            routes,
            unmatched: Vec::new(),
        }
    }

    fn identity(&self) -> Identity {
        (self.kind.key(), ObjectKey::new(&self.namespace, &self.name))
    }

    /// `Subscription price-feed`.
    pub fn title(&self) -> String {
        format!("{} {}", self.kind.name, self.name)
    }

    pub fn routes_from<'c>(&'c self, placement: &'c Object) -> impl Iterator<Item = &'c Route> {
        let own = self.routes.iter().filter(|route| route.is_own());
        own.filter(|route| route.placement() == Some(&placement.key()))
    }

    /// What happens where a cluster leaves the Placement, and no other route makes up for it.
    pub fn fate_in(&self, placement: &Object) -> Fate {
        let of = |route: &Route| match route.purpose {
            _ if self.fate == Fate::PolicyDisabled => self.fate,
            Purpose::Delivers | Purpose::StandsIn => self.fate,
            Purpose::Enforces => Fate::PolicyUnenforced,
            Purpose::Idle => Fate::PolicyUnchanged,
            Purpose::Parameters => Fate::ParametersChange,
        };
        let fates = self.routes_from(placement).map(of);
        fates.max_by_key(|fate| fate.harm()).unwrap_or(self.fate)
    }
}

/// Those of one store, each read once.
#[derive(Default)]
pub struct Consumers {
    by_placement: HashMap<ObjectKey, Vec<Rc<Consumer>>>,
    by_identity: HashMap<Identity, Rc<Consumer>>,
}

impl Consumers {
    pub fn new(inventory: &Inventory<'_>) -> Self {
        let store = inventory.cx.store;
        let all = (references::all(store).into_iter())
            .chain(application_set::all(inventory))
            .chain(policy::all(store));
        let mut index = Self::default();
        for consumer in all.map(Rc::new) {
            let own = consumer.routes.iter().filter(|route| route.is_own());
            for placement in own.filter_map(Route::placement) {
                let users = index.by_placement.entry(placement.clone()).or_default();
                if users.last().is_none_or(|last| !Rc::ptr_eq(last, &consumer)) {
                    users.push(consumer.clone());
                }
            }
            index.by_identity.insert(consumer.identity(), consumer);
        }
        index
    }

    pub fn of(&self, placement: &Object) -> &[Rc<Consumer>] {
        let users = self.by_placement.get(&placement.key());
        users.map_or(&[], Vec::as_slice)
    }

    fn version_of(&self, consumer: &Consumer) -> Option<&Rc<Consumer>> {
        self.by_identity.get(&consumer.identity())
    }
}

/// A consumer is optional data, so one that cannot be read is taken to be empty.
fn read(object: &Object) -> serde_json::Value {
    object.decode().unwrap_or_default()
}

fn items(list: &serde_json::Value) -> &[serde_json::Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

//! The consumers of one store, all read when the first is needed.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::consumer::{Consumer, Identity};
use super::references::{self, AddOnKind};
use super::route::Route;
use super::{application_set, kinds, policy};
use crate::k8s::{Coverage, Kind, Object, ObjectKey};
use crate::projects::ocm::api::kinds::REPLICA_SET;
use crate::projects::ocm::placement::Placements;

pub struct Consumers<'a> {
    pub placements: Rc<Placements<'a>>,
    add_ons: AddOnKind,
    index: OnceCell<Index>,
}

#[derive(Default)]
struct Index {
    by_placement: HashMap<ObjectKey, Vec<Rc<Consumer>>>,
    by_identity: HashMap<Identity, Rc<Consumer>>,
}

impl<'a> Consumers<'a> {
    pub fn new(placements: Rc<Placements<'a>>, add_ons: AddOnKind) -> Self {
        Self {
            placements,
            add_ons,
            index: OnceCell::new(),
        }
    }

    pub fn of(&self, placement: &Object) -> &[Rc<Consumer>] {
        let users = self.index().by_placement.get(&placement.key());
        users.map_or(&[], Vec::as_slice)
    }

    /// This store's version of a consumer from the other side of a merge.
    pub fn version_of(&self, consumer: &Consumer) -> Option<&Rc<Consumer>> {
        self.index().by_identity.get(&consumer.identity())
    }

    pub fn has_replica_set(&self, placement: &Object) -> bool {
        self.of(placement).iter().any(|it| *it.kind == REPLICA_SET)
    }

    /// The kinds of consumer that the hub did not allow to be listed.
    pub fn unreadable_kinds(&self) -> impl Iterator<Item = &'static Kind> {
        let store = self.placements.store;
        let all = kinds::ALL.into_iter().chain([self.add_ons.kind]);
        all.filter(|kind| matches!(store.coverage(kind), Some(Coverage::Unreadable(_))))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let store = self.placements.store;
            let all = (references::all(store, &self.add_ons).into_iter())
                .chain(application_set::all(&self.placements))
                .chain(policy::all(store));
            let mut index = Index::default();
            for consumer in all.map(Rc::new) {
                let own = consumer.routes.iter().filter(|route| route.is_own());
                for placement in HashSet::<_>::from_iter(own.filter_map(Route::placement)) {
                    let users = index.by_placement.entry(placement.clone()).or_default();
                    users.push(consumer.clone());
                }
                index.by_identity.insert(consumer.identity(), consumer);
            }
            index
        })
    }
}

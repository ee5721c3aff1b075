//! The consumers of one store, all read when the first is needed.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::consumer::{Consumer, Identity};
use super::references::{self, AddOnKind};
use super::route::Route;
use super::summaries::policy::{Policy, Template};
use super::{application_set, kinds, policy};
use crate::k8s::{Coverage, Kind, Object, ObjectKey};
use crate::projects::ocm::api::kinds::{CLUSTER, REPLICA_SET};
use crate::projects::ocm::placement::Placements;

/// A name that this many Policies share is each team's own, on its own clusters.
const MOST_RIVALS: usize = 20;

pub struct Consumers<'a> {
    pub placements: Rc<Placements<'a>>,
    add_ons: AddOnKind,
    index: OnceCell<Index>,
    /// The Policies that have a template of this kind and name.
    templates: OnceCell<HashMap<String, Vec<&'a Object>>>,
}

#[derive(Default)]
struct Index {
    by_placement: HashMap<ObjectKey, Vec<Rc<Consumer>>>,
    by_identity: HashMap<Identity, Rc<Consumer>>,
    used_rules: HashSet<ObjectKey>,
    bound_sets: HashSet<ObjectKey>,
}

impl<'a> Consumers<'a> {
    pub fn new(placements: Rc<Placements<'a>>, add_ons: AddOnKind) -> Self {
        Self {
            placements,
            add_ons,
            index: OnceCell::new(),
            templates: OnceCell::new(),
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

    pub fn routes_of(&self, kind: &Kind, key: &ObjectKey) -> &[Route] {
        let consumer = self.index().by_identity.get(&(kind.key(), key.clone()));
        consumer.map_or(&[], |it| &it.routes)
    }

    pub(super) fn keys_of(&self, kind: &Kind) -> impl Iterator<Item = &ObjectKey> {
        let all = self.index().by_identity.keys();
        all.filter(|(own, _)| *own == kind.key())
            .map(|(_, key)| key)
    }

    pub(super) fn uses_rule(&self, rule: &ObjectKey) -> bool {
        self.index().used_rules.contains(rule)
    }

    pub(super) fn binds(&self, set: &Object) -> bool {
        self.index().bound_sets.contains(&set.key())
    }

    /// Another Policy that has the template, on a cluster that gets this one.
    pub fn rival(&self, policy: &Object, template: &Template) -> Option<&'a Object> {
        let by_title = self.templates.get_or_init(|| {
            let mut all = HashMap::<_, Vec<&Object>>::new();
            let policies = self.placements.store.all(&kinds::POLICY);
            for object in policies.filter(|it| it.label(kinds::ROOT_POLICY).is_none()) {
                let own = Policy::read(object);
                for template in own.templates.iter().filter(|_| !own.disabled) {
                    all.entry(template.title()).or_default().push(object);
                }
            }
            all
        });
        let routes = |it: &Object| {
            self.routes_of(it.kind, &it.key())
                .iter()
                .filter(|it| it.delivers())
        };
        let overlap = |one: &Route, other: &Route| {
            let placements = &*self.placements;
            let mut clusters = placements
                .store
                .all(&CLUSTER)
                .filter(|_| placements.store.shows_hub(&CLUSTER));
            let reaches =
                |route: &Route, it: &Object| route.reaches(placements, &it.name) == Some(true);
            (one.source == other.source && one.is_of_rule == other.is_of_rule)
                || clusters.any(|it| reaches(one, it) && reaches(other, it))
        };
        let others = by_title
            .get(&template.title())?
            .iter()
            .filter(|it| it.key() != policy.key());
        let mut others = others.take(MOST_RIVALS).copied();
        others.find(|other| routes(policy).any(|own| routes(other).any(|its| overlap(own, its))))
    }

    pub fn has_replica_set(&self, placement: &Object) -> bool {
        self.of(placement).iter().any(|it| *it.kind == REPLICA_SET)
    }

    /// The kinds of consumer that the hub did not allow to be listed.
    pub fn unreadable_kinds(&self) -> impl Iterator<Item = &'static Kind> {
        let store = self.placements.store;
        let all = kinds::OF_PLACEMENTS.into_iter().chain([self.add_ons.kind]);
        all.filter(|kind| matches!(store.coverage(kind), Some(Coverage::Unreadable(_))))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let store = self.placements.store;
            let all = (references::all(store, &self.add_ons).into_iter())
                .chain(application_set::all(&self.placements))
                .chain(policy::all(store));
            let mut index = Index {
                bound_sets: policy::bound_sets(store).collect(),
                ..Index::default()
            };
            for consumer in all.map(Rc::new) {
                let of_rules = consumer.routes.iter().filter(|route| route.is_of_rule);
                index
                    .used_rules
                    .extend(of_rules.map(|it| it.source.clone()));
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

//! The consumers that simply name their Placement.

use super::consumer::Consumer;
use super::fate::Fate;
use super::kinds::{RECOVERY_CONTROL, SUBSCRIPTION};
use super::route::Route;
use super::{git_ops_cluster, recovery, subscription};
use crate::k8s::{Kind, Object, ObjectKey, Store};
use crate::projects::ocm::api::{kinds, replica_set};

/// How to read ClusterManagementAddOns. It is passed in, because their model builds on this one.
pub struct AddOnKind {
    pub kind: &'static Kind,
    pub placements: fn(&Object) -> Vec<ObjectKey>,
}

pub fn all(store: &Store, add_ons: &AddOnKind) -> Vec<Consumer> {
    let rollouts = store.all(&kinds::REPLICA_SET).map(|it| rollout(it));
    let subscriptions = store
        .all(&SUBSCRIPTION)
        .filter_map(|it| subscription::consumer(it));
    let controls = store
        .all(&RECOVERY_CONTROL)
        .filter_map(|it| recovery::consumer(it));
    (rollouts.chain(subscriptions).chain(controls))
        .chain(git_ops_cluster::consumers(store))
        .chain(store.all(add_ons.kind).map(|it| add_on(it, add_ons)))
        .collect()
}

fn rollout(object: &Object) -> Consumer {
    // The hub deletes a work that moves from one ref to another, so no ref makes up for another.
    let route = |(lane, name): (usize, &String)| Route {
        lane,
        ..Route::from_placement(&object.namespace, name)
    };
    let names = replica_set::placement_names(object);
    let routes = names.iter().enumerate().map(route).collect();
    Consumer::of(object, Fate::WorkDeleted, routes)
}

/// An add-on stays on a cluster while any of its Placements selects the cluster.
fn add_on(object: &Object, add_ons: &AddOnKind) -> Consumer {
    let placements = (add_ons.placements)(object).into_iter();
    let routes = placements.map(|it| Route::from_placement(it.namespace(), it.name()));
    Consumer::of(object, Fate::AddOnUninstalled, routes.collect())
}

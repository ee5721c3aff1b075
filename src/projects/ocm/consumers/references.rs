//! The consumers that simply name their Placement.

use std::collections::HashMap;

use serde_json::Value;

use super::consumer::Consumer;
use super::fate::Fate;
use super::kinds::{GITOPS_CLUSTER, RECOVERY_CONTROL, SUBSCRIPTION};
use super::route::{Purpose, Route};
use crate::k8s::{Kind, Object, ObjectKey, Store};
use crate::projects::ocm::api::{kinds, replica_set};

const GITOPS_PLACEMENT_VERSIONS: [&str; 2] = [
    "cluster.open-cluster-management.io/v1beta1",
    "cluster.open-cluster-management.io/v1alpha1",
];

/// How to read ClusterManagementAddOns. It is passed in, because their model builds on this one.
pub struct AddOnKind {
    pub kind: &'static Kind,
    pub placements: fn(&Object) -> Vec<ObjectKey>,
}

pub fn all(store: &Store, add_ons: &AddOnKind) -> Vec<Consumer> {
    let rollouts = store.all(&kinds::REPLICA_SET).map(|it| rollout(it));
    let subscriptions = store.all(&SUBSCRIPTION).filter_map(|it| subscription(it));
    let controls = store.all(&RECOVERY_CONTROL).filter_map(|it| recovery(it));
    (rollouts.chain(subscriptions).chain(controls))
        .chain(registrations(store))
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

fn route_of(object: &Object, reference: &Value) -> Option<Route> {
    let name = reference["name"].as_str()?;
    Some(Route::from_placement(&object.namespace, name))
}

/// A ref with no kind is to a PlacementRule.
fn subscription(object: &Object) -> Option<Consumer> {
    let placement = &object.content()["spec"]["placement"];
    let reference = &placement["placementRef"];
    let is_followed = reference["kind"] == "Placement" && placement["local"] != true;
    let route = route_of(object, reference).filter(|_| is_followed)?;
    Some(Consumer::of(
        object,
        Fate::SubscriptionUndeployed,
        vec![route],
    ))
}

/// Ramen tries a Placement of the name first, whatever kind the ref gives.
fn recovery(object: &Object) -> Option<Consumer> {
    let reference = &object.content()["spec"]["placementRef"];
    let namespace = reference["namespace"].as_str().unwrap_or_default();
    let is_local = namespace.is_empty() || namespace == object.namespace;
    let route = route_of(object, reference).filter(|_| is_local)?;
    Some(Consumer::of(object, Fate::RecoveryOverruled, vec![route]))
}

/// A cluster stays registered while any GitOpsCluster registers it with the same Argo CD.
fn registrations(store: &Store) -> Vec<Consumer> {
    let registration = |object: &Object| {
        let spec = &object.content()["spec"];
        let reference = &spec["placementRef"];
        let version = reference["apiVersion"].as_str()?;
        let is_followed =
            reference["kind"] == "Placement" && GITOPS_PLACEMENT_VERSIONS.contains(&version);
        let route = route_of(object, reference).filter(|_| is_followed)?;
        Some((spec["argoServer"]["argoNamespace"].to_string(), route))
    };
    let all: Vec<_> = (store.all(&GITOPS_CLUSTER))
        .filter_map(|object| Some((object, registration(object)?)))
        .collect();
    let mut by_server: HashMap<&String, Vec<Route>> = HashMap::new();
    for (object, (server, route)) in &all {
        by_server.entry(server).or_default().push(Route {
            purpose: Purpose::StandsIn,
            via: vec![object.title()],
            ..route.clone()
        });
    }
    let consumers = all.iter().map(|(object, (server, route))| {
        let others = by_server.get(server).into_iter().flatten();
        let routes = [route].into_iter().chain(others).cloned().collect();
        Consumer::of(object, Fate::Unregistered, routes)
    });
    consumers.collect()
}

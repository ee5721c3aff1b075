//! A GitOpsCluster registers a Placement's clusters with an Argo CD.

use std::collections::HashMap;

use super::consumer::Consumer;
use super::fate::Fate;
use super::kinds::GITOPS_CLUSTER;
use super::route::{Purpose, Route};
use super::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::k8s::{Object, Store};
use crate::projects::ocm::api::summary::text;
use crate::report::Delivery;

const PLACEMENT_VERSIONS: [&str; 2] = [
    "cluster.open-cluster-management.io/v1beta1",
    "cluster.open-cluster-management.io/v1alpha1",
];

/// Argo CD's namespace and the route, unless the controller does not follow the ref.
pub fn registration(object: &Object) -> Option<(String, Route)> {
    let spec = &object.content()["spec"];
    let reference = &spec["placementRef"];
    let is_followed = reference["kind"] == "Placement"
        && PLACEMENT_VERSIONS.contains(&text(&reference["apiVersion"]));
    let name = reference["name"].as_str().filter(|_| is_followed)?;
    let server = text(&spec["argoServer"]["argoNamespace"]).into();
    Some((server, Route::from_placement(&object.namespace, name)))
}

/// A cluster stays registered while any GitOpsCluster registers it with the same Argo CD.
pub fn consumers(store: &Store) -> Vec<Consumer> {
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

/// The routes of every GitOpsCluster that registers with the Argo CD in this namespace.
pub fn routes_to(store: &Store, namespace: &str) -> Vec<Route> {
    let all = store.all(&GITOPS_CLUSTER).filter_map(|it| registration(it));
    all.filter(|it| it.0 == namespace).map(|it| it.1).collect()
}

pub fn of(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Option<Delivery> {
    let extent = sides.extent(pair)?;
    let own = pair.objects.map(|it| registration(it?));
    let mut reaches = Side::BOTH.map(|side| {
        let own = own[side as usize].iter();
        let places = own.flat_map(|(server, route)| {
            let places = sides.places(side, route, &extent).into_iter();
            places.map(|place| (place, Some(server.clone())))
        });
        Reach::from_iter(places)
    });
    // `None` marks a cluster that another GitOpsCluster keeps registered.
    let others =
        (own[0].iter()).flat_map(|(server, _)| routes_to(sides.store(Side::After), server));
    let kept: Vec<Place> = others
        .flat_map(|it| sides.places(Side::After, &it, &Extent::All))
        .collect();
    for place in kept {
        if !reaches[1].contains_key(&place) {
            reaches[0].entry(place).and_modify(|it| *it = None);
        }
    }
    let edit = sides.edit_of(pair, &["placementRef"]);
    let had_add_on = pair.specs().map(|it| it["gitopsAddon"]["enabled"] == true);
    let delivery = delivery::compare(pair.identity(), &reaches, |old, new| {
        let mut effect = Effect {
            is_update: edit.is_some(),
            stays: old == Some(&None),
            changes: Vec::from_iter(edit.clone()),
            ..Effect::default()
        };
        if let Some(Some(server)) = old.filter(|_| old != new) {
            let why = "releases before February 2026 delete it, so Argo CD can no longer manage what it deployed there";
            effect.may_delete(format!("the cluster's Secret in {server}"), why);
        }
        if had_add_on[0] && old.is_some() && !(had_add_on[1] && new.is_some()) {
            effect.may_delete("the GitOps add-on", "it is no longer enabled there");
        }
        effect
    })?;
    Some(sides.finish(pair, &extent, delivery))
}

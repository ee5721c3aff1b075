//! A GitOpsCluster registers a Placement's clusters with an Argo CD.

use std::collections::HashMap;

use super::consumer::Consumer;
use super::fate::Fate;
use super::kinds::GITOPS_CLUSTER;
use super::route::{Purpose, Route};
use crate::k8s::{Object, Store};
use crate::projects::ocm::api::summary::text;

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

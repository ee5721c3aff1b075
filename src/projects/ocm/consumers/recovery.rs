//! Ramen's DRPlacementControl, which keeps an application on one of two clusters.

use super::consumer::Consumer;
use super::fate::Fate;
use super::route::Route;
use crate::k8s::Object;
use crate::projects::ocm::api::summary::text;

/// Ramen tries a Placement of the name first, whatever kind the ref gives.
pub fn consumer(object: &Object) -> Option<Consumer> {
    let reference = &object.content()["spec"]["placementRef"];
    let is_local = ["", &object.namespace].contains(&text(&reference["namespace"]));
    let name = reference["name"].as_str().filter(|_| is_local)?;
    let route = Route::from_placement(&object.namespace, name);
    Some(Consumer::of(object, Fate::RecoveryOverruled, vec![route]))
}

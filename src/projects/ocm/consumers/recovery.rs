//! Ramen's DRPlacementControl, which keeps an application on one of two clusters.

use serde_json::Value;

use super::consumer::Consumer;
use super::fate::Fate;
use super::route::Route;
use super::sides::{Extent, Pair, Sides};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::engine::Workload;
use crate::k8s::Object;
use crate::projects::ocm::api::summary::text;
use crate::report::Delivery;

/// Ramen tries a Placement of the name first, whatever kind the ref gives.
pub fn consumer(object: &Object) -> Option<Consumer> {
    let reference = &object.content()["spec"]["placementRef"];
    let is_local = ["", &object.namespace].contains(&text(&reference["namespace"]));
    let name = reference["name"].as_str().filter(|_| is_local)?;
    let route = Route::from_placement(&object.namespace, name);
    Some(Consumer::of(object, Fate::RecoveryOverruled, vec![route]))
}

fn home(spec: &Value) -> Place {
    let key = match text(&spec["action"]) {
        "Failover" => "failoverCluster",
        _ => "preferredCluster",
    };
    match spec[key].as_str() {
        Some(name) => Place::Cluster(name.into()),
        None => Place::among("the cluster that runs the application"),
    }
}

pub fn of(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Option<Delivery> {
    let [old, new] = pair.specs();
    // Only an action moves an application that is deployed.
    let stays = !old.is_null() && text(&new["action"]).is_empty();
    let homes = [&old, if stays { &old } else { &new }].map(home);
    let reaches =
        [0, 1].map(|at| Reach::from_iter(pair.objects[at].map(|_| (homes[at].clone(), ()))));
    let edit = sides.edit_of(
        pair,
        if stays {
            &["action", "failoverCluster"]
        } else {
            &[]
        },
    );
    let delivery = delivery::compare(pair.identity(), &reaches, |_, is| {
        let mut effect = Effect {
            is_update: edit.is_some(),
            changes: Vec::from_iter(edit.clone()),
            ..Effect::default()
        };
        if is.is_none() && new.is_null() {
            effect.deletes(
                "the replicas of its volumes",
                "replication ends on both clusters",
            );
        } else if is.is_none() {
            effect.workload = Some(Workload::Deleted);
            let why = format!(
                "the action {} moves it to another cluster",
                text(&new["action"])
            );
            effect.deletes("the application", why);
        }
        effect
    })?;
    Some(sides.finish(pair, &Extent::All, delivery))
}

//! What a merge does through a DRPlacementControl.

use super::sides::{Extent, Pair, Sides};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::engine::Workload;
use crate::projects::ocm::api::summary::text;
use crate::report::Delivery;
use serde_json::Value;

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

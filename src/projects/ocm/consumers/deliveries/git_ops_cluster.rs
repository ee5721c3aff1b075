//! What a merge does through a GitOpsCluster.

use super::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::projects::ocm::consumers::git_ops_cluster::{registration, routes_to};
use crate::report::Delivery;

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
            let why = "versions from before February 2026 delete it, so Argo CD can no longer manage what it deployed there";
            effect.may_delete(format!("the cluster's Secret in {server}"), why);
        }
        if had_add_on[0] && old.is_some() && !(had_add_on[1] && new.is_some()) {
            effect.may_delete("the GitOps add-on", "it is no longer enabled there");
        }
        effect
    })?;
    Some(sides.finish(pair, &extent, delivery))
}

//! How two selections of one Placement differ.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::k8s::Object;
use crate::report::{Group, PlacementChange, PlacementGroup};

/// Stored decisions that the scheduler would no longer make.
#[derive(Clone)]
pub struct Stale {
    pub change: PlacementChange,
    /// The last edit that the scheduler should have acted on.
    pub since: Timestamp,
}

pub fn group_by_cluster(groups: &[PlacementGroup]) -> BTreeMap<&String, Group> {
    let all = groups.iter().flat_map(|group| {
        let home = || Group {
            index: group.index,
            name: group.name.clone(),
        };
        group.clusters.iter().map(move |cluster| (cluster, home()))
    });
    all.collect()
}

pub fn between(
    placement: &Object,
    old: &[PlacementGroup],
    new: &[PlacementGroup],
) -> PlacementChange {
    let (old, new) = (group_by_cluster(old), group_by_cluster(new));
    let only_in = |one: &BTreeMap<&String, _>, other: &BTreeMap<&String, _>| {
        let names = one.keys().filter(|name| !other.contains_key(*name));
        names.map(|name| (*name).clone()).collect()
    };
    let moved = (old.iter()).filter(|(name, home)| new.get(*name).is_some_and(|now| now != *home));
    PlacementChange {
        namespace: placement.namespace.clone(),
        name: placement.name.clone(),
        joined: only_in(&new, &old),
        left: only_in(&old, &new),
        regrouped: moved.map(|(name, _)| (*name).clone()).collect(),
        size: old.len().max(new.len()),
        ..PlacementChange::default()
    }
}

//! How two selections of one Placement differ, and whether its stored one is out of date.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::scheduler::Scheduler;
use super::selection::Selection;
use crate::k8s::Object;
use crate::report::{Group, PlacementChange, PlacementGroup};

/// Stored decisions that the scheduler would no longer make.
pub struct Stale {
    pub change: PlacementChange,
    /// The last edit that the scheduler should have acted on.
    pub since: Timestamp,
}

/// The group of each cluster.
pub fn homes(groups: &[PlacementGroup]) -> BTreeMap<&String, Group> {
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
    let (old, new) = (homes(old), homes(new));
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

/// `None` too where the Placement cannot be evaluated, or no `managedFields` date an edit.
pub fn stale(scheduler: &Scheduler<'_>, selection: &Selection) -> Option<Stale> {
    let placement = &selection.placement;
    if placement.is_unscheduled || selection.computed.is_some() || !selection.unknown.is_empty() {
        return None;
    }
    let edited = placement.object.meta().ok()?.spec_written();
    let since = edited.max(scheduler.clusters_edited())?;
    let evaluation = scheduler.evaluate(placement).ok()?;
    let groups = evaluation
        .groups
        .filter(|_| evaluation.unknown.is_empty())?;
    let change = between(&placement.object, &selection.decisions.groups, &groups);
    // Scores change with no new scheduling, so which clusters are the best may rightly differ.
    let differs = match placement.spec.number_of_clusters {
        Some(_) => change.joined.len() != change.left.len(),
        None => !(change.joined.is_empty() && change.left.is_empty()),
    };
    differs.then_some(Stale { change, since })
}

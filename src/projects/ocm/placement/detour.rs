//! The scheduler favours the clusters that it has, so a half-applied merge can change where it ends.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cache::Placements;
use super::score::DecisionCounts;
use crate::controller::{Lapse, Slip};
use crate::k8s::Object;
use crate::projects::ocm::api::kinds::PLACEMENT;

const WHY: &str = "The scheduler goes by the clusters that it has selected last, for the Steady prioritizer and for NoSelectIfNew taints, so it then ends with other clusters than those shown.";

/// `hubs` are the one before the merge, the one with a part of it, and the one after it.
pub fn lapses(hubs: [&Placements<'_>; 3], namespaces: &[&str]) -> Vec<Lapse> {
    let [.., after] = hubs;
    let placements = (namespaces.iter()).flat_map(|it| after.store.in_namespace(&PLACEMENT, it));
    let in_scope = placements.filter(|it| after.cx.scope.covers_namespace(it));
    in_scope.filter_map(|it| of(hubs, it)).flatten().collect()
}

fn of(hubs: [&Placements<'_>; 3], placement: &Arc<Object>) -> Option<Vec<Lapse>> {
    let [.., after] = hubs;
    let selection = after
        .selection(&placement.namespace, &placement.name)
        .ok()??;
    if selection.computed.is_none() || !after.favours_selected(&selection.placement) {
        return None;
    }
    let layouts = hubs.map(|it| it.layout(&placement.key()));
    let [old, mixed, new] =
        (layouts.each_ref()).map(|it| Some(BTreeSet::from_iter(it.as_ref()?.clusters())));
    let (old, mixed, new) = (old?, mixed?, new?);
    if mixed == old || mixed == new {
        return None;
    }
    let current = DecisionCounts::from_iter(mixed.iter().map(|it| ((*it).clone(), 1)));
    let groups = after
        .evaluate_from(&selection.placement, Some(&current))
        .ok()?
        .groups?;
    let end = BTreeSet::from_iter(groups.iter().flat_map(|it| &it.clusters));
    let lost = Vec::from_iter(new.difference(&end).filter(|it| old.contains(*it)));
    let gained = Vec::from_iter(end.difference(&new).filter(|it| !old.contains(*it)));
    let lapse = |(slip, targets): (Slip, Vec<&&String>)| {
        (!targets.is_empty()).then(|| Lapse {
            selector: placement.clone(),
            slip,
            targets: targets.into_iter().map(|it| (*it).clone()).collect(),
            is_lasting: true,
            consequence: WHY.into(),
        })
    };
    let all = [(Slip::Deletes, lost), (Slip::Spreads, gained)];
    Some(all.into_iter().filter_map(lapse).collect())
}

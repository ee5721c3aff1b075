//! The updates that are still to come, where clusters go from an older template to this one.

use std::collections::BTreeMap;

use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::projects::ocm::work::{Delta, DeltaId};

/// One update that is still to come, and the clusters that get it. There may be none, where only
/// the manifest before the change is known.
pub struct Update<'r> {
    pub delta: &'r Delta,
    pub clusters: Vec<&'r str>,
}

pub fn pending<'r>(rollout: &'r LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Update<'r>> {
    let mut by_delta: BTreeMap<DeltaId, Vec<&str>> = BTreeMap::new();
    by_delta.extend(rollout.delta_of_edit.map(|id| (id, Vec::new())));
    let (rows, setup) = (state.targets.iter(), &rollout.engine.setup);
    for row in rows.filter(|row| row.reason == Reason::Outdated) {
        if let Some(work) = row
            .detail
            .work
            .as_deref()
            .filter(|work| !setup.is_frozen(work))
        {
            let clusters = by_delta.entry(work.delta).or_default();
            clusters.push(&rollout.clusters[row.id]);
        }
    }
    let update = |(id, clusters)| Update {
        delta: &rollout.deltas[id],
        clusters,
    };
    by_delta.into_iter().map(update).collect()
}

/// Lists each thing once, with all the clusters that it happens on.
pub fn gather<'r, K: Ord, V, I: IntoIterator<Item = (K, V)>>(
    updates: &[Update<'r>],
    things: impl Fn(&'r Delta) -> I,
) -> BTreeMap<K, (V, Vec<&'r str>)> {
    let mut found = BTreeMap::new();
    for update in updates {
        for (key, value) in things(update.delta) {
            let (_, clusters) = found.entry(key).or_insert((value, Vec::new()));
            clusters.extend(&update.clusters);
        }
    }
    found
}

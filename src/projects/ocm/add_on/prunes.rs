//! What clusters lose when an add-on is uninstalled, or gets other configs.

use std::collections::{BTreeMap, BTreeSet};

use super::landing;
use super::rollout::LoadedAddOn;
use crate::engine::{TargetId, Workload};
use crate::projects::ocm::work::{Holding, Pruned, changes};
use crate::report::Change;

/// What becomes of the agent's objects when the add-on is uninstalled.
pub fn fate(rollout: &LoadedAddOn<'_>, cluster: TargetId) -> Workload {
    let holdings = landing::holdings(rollout, cluster);
    let fate = holdings
        .iter()
        .map(Holding::fate)
        .reduce(|all, next| match all == next {
            true => all,
            false => Workload::PartlyOrphaned,
        });
    fate.unwrap_or(Workload::Deleted)
}

/// What leaves the wanted clusters once they get their configs, by title.
pub fn pending<'r>(
    rollout: &'r LoadedAddOn<'_>,
    is_wanted: impl Fn(&String) -> bool,
) -> BTreeMap<&'r String, &'r Pruned> {
    let all = rollout.updates().flat_map(|(_, it)| it.pruned.values());
    let wanted =
        all.filter(|(_, clusters)| clusters.iter().any(|it| is_wanted(&rollout.names[*it])));
    changes::worst_ends(wanted.map(|(it, _)| it))
}

pub fn of_older_templates(rollout: &LoadedAddOn<'_>, updated: &BTreeSet<&String>) -> Vec<Change> {
    let all = pending(rollout, |name| updated.contains(name)).into_values();
    all.filter_map(changes::late_removal).collect()
}

pub fn why_unknown(rollout: &LoadedAddOn<'_>, updated: &BTreeSet<&String>) -> Option<String> {
    rollout.updates().find_map(|(_, update)| {
        let held = update.unseen.as_ref()?.title();
        let names = rollout.names_of(update.clusters.iter().copied());
        let cluster = names.into_iter().find(|it| updated.contains(it))?;
        Some(format!("{cluster} has {held}, which is not in the input, so it is not known what the update deletes"))
    })
}

//! Signs that the hub has not caught up with an add-on's clusters.

use jiff::Timestamp;

use super::engine::EntryId;
use super::hash;
use super::rollout::{Assessment, LoadedAddOn};
use crate::controller::observation::quote;
use crate::engine::TargetId;

/// What the entry's item in `installProgressions` says instead of Completed.
pub fn unfinished(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<String> {
    let (entry, engine) = (rollout.entry(id), &rollout.engine);
    let condition = rollout
        .management
        .progression(entry)?
        .conditions
        .get("Progressing")?;
    let own: Vec<TargetId> = rollout.clusters_of(id).collect();
    let has_own_configs = |it: &TargetId| {
        engine.add_ons[*it]
            .as_ref()
            .is_some_and(|it| !it.own.all().is_empty())
    };
    // Up to OCM 1.2, whose message starts with a count, such an item never completes.
    let never_completes = !condition.message.starts_with("selected clusters")
        && (own.len() < engine.setup.entries[id].groups.selected
            || own.iter().any(has_own_configs));
    (condition.is_true() && !own.is_empty() && !never_completes).then(|| {
        format!(
            "for Placement {} its condition {}",
            entry.id(),
            quote(condition)
        )
    })
}

pub fn is_as_on_hub(rollout: &LoadedAddOn<'_>) -> bool {
    rollout.management.spec.is_stored
        && rollout.inventory.cx.store.edits.is_empty()
        && (rollout.selections.iter().flatten()).all(|it| it.computed.is_none())
}

/// The latest thing known to have happened: a write, a report, or the end of a soak or a deadline.
pub fn last_event(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Timestamp> {
    let (engine, store) = (state.step.before, rollout.inventory.cx.store);
    let timers = TargetId::each(&rollout.names).filter_map(|(cluster, _)| {
        let timer = engine
            .setup
            .strategy_of(cluster)?
            .timer(engine.observed(cluster)?)?;
        (timer.at <= state.step.now).then_some(timer.at)
    });
    let configs = rollout
        .configs
        .keys()
        .filter_map(|it| hash::object_of(store, it));
    let placements = rollout
        .selections
        .iter()
        .flatten()
        .map(|it| &it.placement.object);
    let works = rollout.sites.iter().flat_map(|site| &site.works).copied();
    let objects = configs.chain(placements).map(AsRef::as_ref).chain(works);
    let writes = objects.filter_map(|it| it.meta().ok()?.spec_written());
    let reports =
        TargetId::each(&rollout.names).filter_map(|(id, _)| rollout.managed(id)?.last_event());
    let own = rollout.management.meta.spec_written();
    timers.chain(writes).chain(reports).chain(own).max()
}

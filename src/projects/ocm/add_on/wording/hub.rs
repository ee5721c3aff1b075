//! Signs that the hub has not caught up with an add-on's clusters.

use jiff::Timestamp;

use super::Assessment;
use crate::controller::observation::quote;
use crate::controller::{Observation, Patience};
use crate::engine::TargetId;
use crate::projects::ocm::add_on::engine::{EntryId, Mode};
use crate::projects::ocm::add_on::hash;
use crate::projects::ocm::add_on::management::ENTRIES;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::replica_set::observations::{LONGEST_LAG, stale_decisions};
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::Finding;
use crate::rules::ocm::replica_set::decisions_stale;
use crate::words;

pub fn objections(
    rollout: &LoadedAddOn<'_>,
    state: &Assessment<'_>,
) -> Vec<Observation<crate::report::Finding>> {
    if rollout.engine.setup.mode != Mode::Running {
        return Vec::new();
    }
    let (object, hub) = (&rollout.management.object, rollout.inventory.hub());
    let stale =
        (rollout.selections.iter().flatten()).filter_map(|it| it.stale(&hub.placements.scheduler));
    let mut found = Vec::from_iter(stale.map(|it| {
        stale_decisions(it, hub.cx.now, |it| {
            decisions_stale::finding(object, ENTRIES, &it, hub.cx.now)
        })
    }));
    if found.is_empty() && state.phase.is_done() && is_as_on_hub(rollout) {
        let but = rollout.entry_ids().find_map(|id| unfinished(rollout, id));
        found.extend(but.map(|but| Observation::pending(&but, last_event(rollout, state))));
    }
    found
}

/// What the entry's item in `installProgressions` says instead of Completed.
fn unfinished(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<String> {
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

fn is_as_on_hub(rollout: &LoadedAddOn<'_>) -> bool {
    rollout.management.spec.is_stored
        && rollout.inventory.cx.store.edits.is_empty()
        && (rollout.selections.iter().flatten()).all(|it| it.computed.is_none())
}

/// The latest thing known to have happened: a write, a report, or the end of a soak or a deadline.
fn last_event(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Timestamp> {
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
    timers.chain(writes).chain(rollout.last_event).max()
}

pub fn behind(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let is_due = !state.step.wave.writes.is_empty() && state.patience != Patience::RunEnded;
    if !is_due || state.has_gaps || !is_as_on_hub(rollout) {
        return None;
    }
    let quiet = state.step.now.duration_since(last_event(rollout, state)?);
    let message = format!(
        "The next wave should have started, and the last change seen is {} old. Unless something has only just changed, the hub's add-on manager is not acting.",
        words::span(quiet)
    );
    let fix = "Check that the hub's addon-manager-controller runs, and read its log.";
    (quiet >= LONGEST_LAG)
        .then(|| rollout.at(Finding::warning(Code::HubBehind, message, fix), "status"))
}

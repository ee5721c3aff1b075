//! What bears on an add-on's phase or on a gate, beside its stalls.

use super::api::config::{ConfigName, Configs};
use super::api::kinds::{ADD_ON, ADD_ON_NAME};
use super::api::management::Progression;
use super::engine::{Cluster, EntryId, Mode, PlacementState, Presence};
use super::hash::Found;
use super::races::{InPlaceEdit, Race};
use super::rollout::{Assessment, LoadedAddOn};
use super::{hub_status, races};
use crate::controller::{Observation, Patience, Risk};
use crate::engine::TargetId;
use crate::k8s::Condition;
use crate::projects::ocm::api::kinds::{PLACEMENT, WORK};
use crate::projects::ocm::placement::drift::Stale;
use crate::projects::ocm::replica_set::observations::stale_decisions;
use crate::report::SideEffect;

pub enum Seen {
    AddOnsNotLoaded,
    UnknownPlacement(EntryId),
    UnknownConfig(ConfigName),
    /// These clusters have a template, and are to have none.
    TemplateLost(Vec<TargetId>),
    StaleDecisions(Stale),
    EditedInPlace(InPlaceEdit),
    PlacementCreated(Race),
    DecisionShuffle(Race),
    NewPlacement(Race),
}

pub fn all(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Observation<Seen>> {
    let mut all = Vec::from_iter(gaps(rollout).into_iter().map(Observation::Gap));
    let is_running = rollout.engine.setup.mode == Mode::Running;
    if is_running {
        all.extend(objections(rollout, state));
    }
    let edits = races::edited_in_place(rollout, state).into_iter();
    all.extend(edits.filter(|it| it.may_leak).map(|edit| {
        let risk = Risk::new(SideEffect::SkipsQueue, &edit.waiting);
        Observation::Risk(risk, Seen::EditedInPlace(edit))
    }));
    // A race is run as the objects change, which is at the start.
    if is_running && state.patience != Patience::RunEnded {
        all.extend(rollout.entry_ids().filter_map(|id| uninstall(rollout, id)));
        all.extend(races::to_defaults(rollout, state).map(|race| {
            let risk = Risk::new(SideEffect::SkipsQueue, &race.clusters);
            Observation::Risk(risk, Seen::NewPlacement(race))
        }));
    }
    all
}

fn uninstall(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<Observation<Seen>> {
    let race = races::to_uninstall(rollout, id)?;
    let risk = Risk::new(SideEffect::MayDelete, &race.clusters);
    let seen = match rollout.selections[id].as_ref()?.is_created {
        true => Seen::PlacementCreated(race),
        false => Seen::DecisionShuffle(race),
    };
    Some(Observation::Risk(risk, seen))
}

fn objections(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Observation<Seen>> {
    let hub = rollout.inventory.hub();
    let stale = (rollout.selections.iter().flatten()).filter_map(|it| it.stale(&hub.placements));
    let mut found =
        Vec::from_iter(stale.map(|it| stale_decisions(it, hub.cx.now, Seen::StaleDecisions)));
    if found.is_empty() && state.phase.is_done() && hub_status::is_as_on_hub(rollout) {
        let but = (rollout.entry_ids()).find_map(|id| hub_status::unfinished(rollout, id));
        found.extend(
            but.map(|but| Observation::pending(&but, hub_status::last_event(rollout, state))),
        );
    }
    found
}

fn gaps(rollout: &LoadedAddOn<'_>) -> Vec<Seen> {
    let mut gaps = Vec::from_iter(lacks_add_ons(rollout).then_some(Seen::AddOnsNotLoaded));
    if rollout.engine.setup.mode != Mode::Deleting {
        let entries = EntryId::each(&rollout.engine.setup.entries);
        let unknown = entries.filter(|(_, it)| it.placement == PlacementState::Unknown);
        gaps.extend(unknown.map(|(id, _)| Seen::UnknownPlacement(id)));
        let unknown = (rollout.configs.iter()).filter(|(_, it)| **it == Found::Unknown);
        gaps.extend(unknown.map(|(name, _)| Seen::UnknownConfig(name.clone())));
        let losing = losing_template(rollout);
        gaps.extend((!losing.is_empty()).then_some(Seen::TemplateLost(losing)));
    }
    gaps
}

fn losing_template(rollout: &LoadedAddOn<'_>) -> Vec<TargetId> {
    let (engine, kind) = (&rollout.engine, ConfigName::template_kind());
    let has_template = |configs: &Configs| configs.all().iter().any(|it| it.kind == kind);
    let loses = |(id, cluster): &(TargetId, &Cluster)| {
        let add_on = engine.add_ons[*id].as_ref();
        cluster.presence != Presence::Unwanted
            && !has_template(&cluster.wanted)
            && add_on.is_some_and(|it| has_template(&it.desired()))
    };
    let all = TargetId::each(&engine.setup.clusters);
    all.filter(loses).map(|(id, _)| id).collect()
}

/// Files that hold no add-on are believed only where nothing says that there are some.
fn lacks_add_ons(rollout: &LoadedAddOn<'_>) -> bool {
    let (store, management) = (rollout.inventory.cx.store, &rollout.management);
    if store.is_listed(&ADD_ON) {
        return false;
    }
    let is_from_hub = store.coverage(&PLACEMENT).is_some() || store.coverage(&ADD_ON).is_some();
    let mut progressions = management.status.install_progressions.iter();
    let has_completed = |it: &Progression| {
        let condition = it.conditions.get("Progressing");
        condition.is_some_and(Condition::is_false)
            || it.config_references.iter().any(|it| it.applied().is_some())
    };
    let may_have_some = progressions.any(has_completed)
        || !store
            .labelled(&WORK, ADD_ON_NAME, &management.object.name)
            .is_empty()
        || (management.object.stored && !store.edits.is_empty())
        || !rollout.engine.setup.installs
        || rollout.engine.setup.mode == Mode::Deleting;
    let has_none = rollout.sites.iter().all(|site| site.object.is_none());
    is_from_hub || (has_none && may_have_some && !store.is_loaded(&ADD_ON))
}

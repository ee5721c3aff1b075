//! The ways past a stall. `analysis` rehearses them, and offers only those that move something.

use std::rc::Rc;

use super::engine::{AddOnEngine, EntryId, Obstacle, Setup};
use super::load;
use super::rollout::{Assessment, LoadedAddOn};
use crate::controller::Remedy;
use crate::engine::{Stall, TargetId};
use crate::projects::ocm::kubectl;
use crate::projects::ocm::strategy::StrategyEdit;

/// Each inner list goes from the mildest remedy to the strongest.
pub fn all(
    rollout: &LoadedAddOn<'_>,
    stall: &Stall<Obstacle>,
    state: &Assessment<'_>,
) -> Vec<Vec<Remedy<AddOnEngine>>> {
    let entry_of = |cluster: TargetId| rollout.engine.setup.clusters[cluster].entry;
    let entry = match stall.kind {
        Obstacle::Halted(id, _) => Some(id),
        Obstacle::ApplyFailed
        | Obstacle::SoakNeverEnds
        | Obstacle::Unreachable
        | Obstacle::Silent => (stall.rows.iter()).find_map(|row| entry_of(state.targets[*row].id)),
        _ => None,
    };
    let remedies = |id| {
        let survey = state.step.after.survey(id, &state.targets)?;
        Some(survey.remedies(stall.rows.len(), |edit| {
            edit_strategy(rollout, id, edit, state)
        }))
    };
    entry.and_then(remedies).unwrap_or_default()
}

fn edit_strategy(
    rollout: &LoadedAddOn<'_>,
    id: EntryId,
    edit: &StrategyEdit,
    state: &Assessment<'_>,
) -> Remedy<AddOnEngine> {
    let (entry, engine) = (rollout.entry(id), state.step.before);
    let mut strategy = entry.strategy.clone();
    let patches = edit.apply(&mut strategy, &entry.path.key("rolloutStrategy"));
    let mut setup = Setup::clone(&engine.setup);
    setup.entries[id] = load::entry_setup(&strategy, &rollout.selections[id], &rollout.names);
    setup.entries[id].placement = engine.setup.entries[id].placement;
    let (add_ons, unreachable) = (engine.add_ons.clone(), engine.unreachable.clone());
    let edited = AddOnEngine::new(Rc::new(setup), add_ons, unreachable, state.step.now);
    edit.remedy(kubectl::patch(&rollout.management.object, &patches), edited)
}

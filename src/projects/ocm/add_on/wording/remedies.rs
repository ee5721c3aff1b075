//! The ways past a stall. `analysis` rehearses them, and offers only those that move something.

use std::rc::Rc;

use super::Assessment;
use crate::controller::Remedy;
use crate::engine::{Stall, TargetId};
use crate::projects::ocm::add_on::engine::{AddOnEngine, EntryId, Obstacle, Setup};
use crate::projects::ocm::add_on::load;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::kubectl;
use crate::projects::ocm::replica_set::tweak;
use crate::projects::ocm::replica_set::tweak::{Standing, Tweak};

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
    let Some((id, decision)) = entry.and_then(|id| Some((id, state.step.after.decision(id)?)))
    else {
        return Vec::new();
    };
    let setup = &rollout.engine.setup.entries[id];
    let own = || {
        state
            .targets
            .iter()
            .filter(|it| entry_of(it.id) == Some(id))
    };
    if !setup.strategy.is_staged() || !own().any(|it| it.is_queued()) {
        return Vec::new();
    }
    let standing = Standing {
        selected: setup.groups.selected,
        failures: own().filter(|it| it.status.is_failure()).count(),
        held: stall.rows.len(),
    };
    let steps = |ladder: Vec<Tweak>| {
        let counts = 1..=ladder.len();
        counts
            .map(|count| tweaked(rollout, id, &ladder[..count], state))
            .collect()
    };
    let ladders = tweak::ladders(&setup.strategy, decision, standing);
    ladders.into_iter().map(steps).collect()
}

fn tweaked(
    rollout: &LoadedAddOn<'_>,
    id: EntryId,
    tweaks: &[Tweak],
    state: &Assessment<'_>,
) -> Remedy<AddOnEngine> {
    let (entry, engine) = (rollout.entry(id), state.step.before);
    let mut strategy = entry.strategy.clone();
    let patches = tweak::apply(tweaks, &mut strategy, &entry.path.key("rolloutStrategy"));
    let mut setup = Setup::clone(&engine.setup);
    setup.entries[id] = load::entry_setup(&strategy, &rollout.selections[id], &rollout.names);
    setup.entries[id].placement = engine.setup.entries[id].placement;
    let (action, cost) = tweak::describe(tweaks);
    let (add_ons, unreachable) = (engine.add_ons.clone(), engine.unreachable.clone());
    Remedy {
        action,
        cost,
        commands: Vec::from_iter(kubectl::patch(&rollout.management.object, &patches)),
        engine: AddOnEngine::new(Rc::new(setup), add_ons, unreachable, state.step.now),
    }
}

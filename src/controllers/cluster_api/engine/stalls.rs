//! Why an upgrade does not move, read off the engine's holds.

use super::pass::{Hold, Settled};
use super::steps::Fault;
use super::topology::{CONTROL_PLANE, Topology, WorkerId};
use super::{BreakageId, PartState, TopologyEngine};
use crate::controllers::cluster_api::hooks::Hook;
use crate::engine::{Effect, RowId, Stall, Step};

#[derive(Debug, PartialEq)]
pub enum Obstacle {
    Broken(BreakageId),
    ScalesHeld,
    Paused,
    NoPlan(Fault),
    PlanUnknown,
    Hook(Hook),
    Deferred { stops_control_plane: bool },
    ControlPlaneFailed,
    ControlPlaneSlow,
    WorkerFailed(WorkerId),
    WorkerNeverMatches(WorkerId),
    WorkerSlow(WorkerId),
}

pub fn stalls(step: &Step<'_, TopologyEngine>, targets: &[PartState]) -> Vec<Stall<Obstacle>> {
    let (setup, settled) = (step.before.setup, &step.after.settled);
    if setup.is_deleting {
        return Vec::new();
    }
    let broken =
        (0..setup.breakages).map(|id| Stall::new(Obstacle::Broken(BreakageId(id)), Effect::Halts));
    let mut stalls: Vec<_> = broken.collect();
    let Some(topology) = &step.before.topology else {
        return stalls;
    };
    let has_work = !targets.iter().all(|target| target.is_done());
    stalls.extend(
        (!settled.held_scales.is_empty()).then(|| Stall::new(Obstacle::ScalesHeld, Effect::None)),
    );
    stalls.extend(
        setup
            .is_paused
            .then(|| Stall::new(Obstacle::Paused, Effect::Halts.only_if(has_work))),
    );
    stalls.extend(
        settled
            .fault
            .clone()
            .map(|fault| Stall::new(Obstacle::NoPlan(fault), Effect::Blocks)),
    );
    stalls.extend(
        settled
            .steps
            .is_guess
            .then(|| Stall::new(Obstacle::PlanUnknown, Effect::None)),
    );
    stalls.extend(hook(settled, targets));
    stalls.extend(deferred(settled, targets));
    stalls.extend(slow_or_failed(topology, targets));
    stalls
}

fn held(settled: &Settled, targets: &[PartState], wanted: fn(&Hold) -> bool) -> Vec<RowId> {
    RowId::select(targets, |target| {
        settled.holds.get(&target.id).is_some_and(wanted)
    })
}

fn hook(settled: &Settled, targets: &[PartState]) -> Option<Stall<Obstacle>> {
    let hook = settled.holds.values().find_map(|hold| {
        if let Hold::Hook(hook) = hold {
            Some(*hook)
        } else {
            None
        }
    })?;
    Stall::on(
        held(settled, targets, |hold| matches!(hold, Hold::Hook(_))),
        Obstacle::Hook(hook),
        Effect::Delays,
    )
}

fn deferred(settled: &Settled, targets: &[PartState]) -> Option<Stall<Obstacle>> {
    let stops_control_plane = settled.holds.get(&CONTROL_PLANE) == Some(&Hold::ForWorkers);
    let rows = held(settled, targets, |hold| matches!(hold, Hold::Deferred(_)));
    Stall::on(
        rows,
        Obstacle::Deferred {
            stops_control_plane,
        },
        Effect::Delays,
    )
}

/// The control plane first, then the workers in the order of their objects.
fn slow_or_failed(topology: &Topology, targets: &[PartState]) -> Vec<Stall<Obstacle>> {
    let mut rows: Vec<_> = RowId::each(targets).collect();
    rows.sort_by_key(|(_, target)| target.detail.worker);
    let stall = |(row, target): (RowId, &PartState)| {
        let (obstacle, effect) = match target.detail.worker.map(|id| (id, &topology.workers[id])) {
            None if target.has_failed() => (Obstacle::ControlPlaneFailed, Effect::Blocks),
            None if target.is_overdue => (Obstacle::ControlPlaneSlow, Effect::None),
            Some((id, worker)) if worker.has_failed => (Obstacle::WorkerFailed(id), Effect::Blocks),
            Some((id, worker)) if worker.never_matches() => {
                (Obstacle::WorkerNeverMatches(id), Effect::Blocks)
            }
            Some((id, worker)) if target.is_overdue && worker.has_laggards() => {
                (Obstacle::WorkerSlow(id), Effect::None)
            }
            _ => return None,
        };
        Stall::on(vec![row], obstacle, effect)
    };
    rows.into_iter().filter_map(stall).collect()
}

//! Why an upgrade does not move, read off the engine's holds.

use super::pass::Settled;
use super::reasons::Reason;
use super::steps::PlanError;
use super::topology::{CONTROL_PLANE, Hold, Impasse, Machine, Stage, Topology, WorkerId};
use super::writes::scales;
use super::{BreakageId, PartState, TopologyEngine};
use crate::engine::{Effect, Progress, RowId, Stall, Step};
use crate::projects::cluster_api::api::hooks::Hook;

#[derive(Debug, PartialEq)]
pub enum Obstacle {
    Broken(BreakageId),
    ScalesHeld,
    Paused,
    NoPlan(PlanError),
    PassesFail,
    PlanUnknown,
    Hook(Hook),
    Deferred {
        stops_control_plane: bool,
    },
    ControlPlaneStalled,
    WorkerStalled(WorkerId),
    Impasse(WorkerId, Impasse),
    /// Machines of a worker, or else of the control plane, have been at this stage for too long.
    Machines(Option<WorkerId>, Stage),
    NeverDeleted,
}

pub fn stalls(step: &Step<'_, TopologyEngine>, targets: &[PartState]) -> Vec<Stall<Obstacle>> {
    let (cluster, settled) = (step.before.cluster, &step.after.settled);
    if cluster.is_deleting {
        return Vec::new();
    }
    let broken = (0..cluster.breakages)
        .map(|id| Stall::new(Obstacle::Broken(BreakageId(id)), Effect::Halts));
    let mut stalls: Vec<_> = broken.collect();
    if cluster.lacks_version {
        return stalls;
    }
    let topology = &step.before.topology;
    if !settled.held_scales.is_empty() {
        stalls.push(Stall::new(Obstacle::ScalesHeld, Effect::None));
    }
    if cluster.is_paused {
        let is_done = targets.iter().all(|it| it.is_done())
            && scales(topology).is_empty()
            && topology.reworks.is_empty();
        stalls.push(Stall::new(
            Obstacle::Paused,
            Effect::Halts.only_if(!is_done),
        ));
    }
    if let Some(error) = &settled.error {
        stalls.push(Stall::new(Obstacle::NoPlan(error.clone()), Effect::Halts));
    } else if cluster.is_failing && cluster.breakages == 0 && !cluster.is_paused {
        stalls.push(Stall::new(Obstacle::PassesFail, Effect::Halts));
    }
    if settled.steps.is_guess {
        stalls.push(Stall::new(Obstacle::PlanUnknown, Effect::None));
    }
    let last_hook = topology.hooks.before_end;
    let at_end = last_hook.map(|hook| Stall::new(Obstacle::Hook(hook), Effect::Delays));
    stalls.extend(hook(settled, targets).or(at_end));
    stalls.extend(slow_or_failed(topology, targets));
    stalls.extend(deferred(settled, targets));
    stalls
}

fn held(settled: &Settled, targets: &[PartState], wanted: fn(&Hold) -> bool) -> Vec<RowId> {
    RowId::select(targets, |target| {
        settled.holds.get(&target.id).is_some_and(wanted)
    })
}

fn hook(settled: &Settled, targets: &[PartState]) -> Option<Stall<Obstacle>> {
    let hook = settled.holds.values().find_map(|hold| match hold {
        Hold::Hook(hook) => Some(*hook),
        _ => None,
    })?;
    let rows = held(settled, targets, |hold| matches!(hold, Hold::Hook(_)));
    Stall::on(rows, Obstacle::Hook(hook), Effect::Delays)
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
    let stalls = |(row, target): (RowId, &PartState)| {
        let all = [of_target(topology, target), slow_control_plane(target)];
        let all = all.into_iter().flatten();
        all.map(move |(obstacle, effect)| Stall::new(obstacle, effect).about(vec![row]))
    };
    rows.into_iter().flat_map(stalls).collect()
}

fn of_target(topology: &Topology, target: &PartState) -> Option<(Obstacle, Effect)> {
    let id = target.detail.worker;
    let obstacle = match target.progress {
        Progress::Failed => id.map_or(Obstacle::ControlPlaneStalled, Obstacle::WorkerStalled),
        Progress::Silent => match Machine::slowest(topology.machines_of(id)) {
            Some(machine) => Obstacle::Machines(id, machine.stage),
            None => Obstacle::NeverDeleted,
        },
        Progress::Stopped => id.map_or(Obstacle::ControlPlaneStalled, |id| {
            let impasse = topology.workers[id].impasse();
            impasse.map_or(Obstacle::WorkerStalled(id), |it| Obstacle::Impasse(id, it))
        }),
        _ if target.is_overdue => return Some((Obstacle::WorkerStalled(id?), Effect::None)),
        _ => return None,
    };
    Some((obstacle, Effect::Blocks))
}

/// This stall is told beside that of a slow Machine, as the control plane's own conditions may say more.
fn slow_control_plane(target: &PartState) -> Option<(Obstacle, Effect)> {
    let is_slow = target.is_overdue || target.reason == Reason::Stalled;
    (target.id == CONTROL_PLANE && target.detail.is_busy && is_slow)
        .then_some((Obstacle::ControlPlaneStalled, Effect::None))
}

//! Why an in-place update does not move, read off how the engine's last pass ended.

use jiff::Timestamp;

use super::machine::{Machine, SetId};
use super::pass::End;
use super::reasons::Reason;
use super::{DeploymentEngine, MachineState, Mode};
use crate::engine::{Effect, RowId, Stall, Step, TargetId};
use crate::projects::gardener::api::deployment::InvalidSpec;
use crate::projects::gardener::api::machine::MachinePhase;

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    InvalidSpec(InvalidSpec),
    Paused,
    ReplicasChanged,
    NoNode(TargetId),
    ManualSelection,
    UpdateFailed,
    /// The provider refuses to create machines.
    CreationFails,
    /// Updated machines whose Nodes do not get healthy.
    NodeUnhealthy,
    /// Failed machines that are kept. `until` is the last of their expiries, if all are known.
    Preserved {
        until: Option<Timestamp>,
    },
    /// The set is short, and its Terminating machines keep it frozen.
    Frozen(SetId),
    /// The set is short, and frozen for a minute at most.
    Thawing(SetId),
    /// `replaced` is when the last of their timeouts ends, if each has one that can replace it.
    Unavailable {
        replaced: Option<Timestamp>,
    },
    /// `forced` is when the last of the drains turns forceful.
    SlowDrain {
        forced: Option<Timestamp>,
    },
    ScaleUpDisabled(SetId),
    NoRoom,
}

pub fn stalls(step: &Step<'_, DeploymentEngine>, targets: &[MachineState]) -> Vec<Stall<Obstacle>> {
    let (engine, pool) = (&step.after, &step.after.pool);
    match engine.mode {
        Mode::Invalid(why) => return vec![Stall::new(Obstacle::InvalidSpec(why), Effect::Halts)],
        Mode::Running if !engine.has_gaps => {}
        Mode::Running | Mode::Deleting | Mode::RollingBack => return Vec::new(),
    }
    let has_work =
        !targets.iter().all(|target| target.is_done()) || pool.tally().new != pool.limits.replicas;
    let delays = Effect::Delays.only_if(has_work);
    let rows = |wanted: &dyn Fn(Reason, &Machine) -> bool| {
        RowId::select(targets, |target| {
            let machine = step.before.pool.machine(target.id);
            machine.is_some_and(|it| !it.is_deleting && wanted(target.reason, it))
        })
    };
    let machines = |rows: &[RowId]| -> Vec<&Machine> {
        let ids = rows.iter().map(|row| targets[*row].id);
        ids.filter_map(|id| pool.machine(id)).collect()
    };
    let is_refused = |machine: &Machine| machine.phase == MachinePhase::CrashLoopBackOff;
    let refused = rows(&|_, machine| is_refused(machine));
    // Every pass ends at a machine of the new set that has no Node.
    let refusal = match machines(&refused).iter().any(|it| pool.sets[it.set].is_new) {
        true => Effect::Halts,
        false => delays,
    };
    let failed = rows(&|reason, _| matches!(reason, Reason::UpdateFailed | Reason::TimedOut));
    let unhealthy = rows(&|reason, _| reason == Reason::NodeUnhealthy);
    let preserved = rows(&|_, machine| machine.is_preserved_failure(step.now));
    let until = latest(&machines(&preserved), |machine| machine.preservation.expiry);
    let unavailable = rows(&|reason, machine| {
        matches!(reason, Reason::Unavailable | Reason::Failed)
            && !is_refused(machine)
            && !machine.is_preserved_failure(step.now)
    });
    let may_replace = failed.is_empty() && unhealthy.is_empty() && refused.is_empty();
    let replaced = latest(&machines(&unavailable), |machine| {
        match machine.is_deleting {
            true => Some(step.now),
            false => Some(machine.deadline().filter(|_| may_replace)?.max(step.now)),
        }
    });
    let cannot_grow =
        |set: &SetId| pool.sets[*set].is_scale_up_disabled && pool.shortfall(*set) > 0;
    let stalls = [
        Stall::on(refused, Obstacle::CreationFails, refusal),
        frozen(engine, targets),
        of_last_pass(step, targets, delays),
        Stall::on(failed, Obstacle::UpdateFailed, delays),
        Stall::on(unhealthy, Obstacle::NodeUnhealthy, delays),
        Stall::on(preserved, Obstacle::Preserved { until }, delays),
        Stall::on(unavailable, Obstacle::Unavailable { replaced }, delays),
        slow_drain(step, targets),
        pool.new_set()
            .filter(cannot_grow)
            .map(|set| Stall::new(Obstacle::ScaleUpDisabled(set), Effect::Blocks)),
    ];
    let mut stalls: Vec<_> = stalls.into_iter().flatten().collect();
    if has_work && step.is_still(targets) && stalls.iter().all(|stall| stall.effect == Effect::None)
    {
        stalls.push(Stall::new(Obstacle::NoRoom, Effect::Blocks));
    }
    stalls
}

/// The latest of the machines' times, provided that each has one.
fn latest(
    machines: &[&Machine],
    time: impl Fn(&Machine) -> Option<Timestamp>,
) -> Option<Timestamp> {
    let times: Option<Vec<_>> = machines.iter().map(|machine| time(machine)).collect();
    times?.into_iter().max()
}

fn frozen(engine: &DeploymentEngine, targets: &[MachineState]) -> Option<Stall<Obstacle>> {
    let pool = &engine.pool;
    let set = pool.set_ids().find(|id| {
        let set = &pool.sets[*id];
        set.is_frozen && !set.is_scale_up_disabled && pool.shortfall(*id) > 0
    })?;
    if !pool.stays_frozen(set) {
        return Some(Stall::new(Obstacle::Thawing(set), Effect::Delays));
    }
    let rows = RowId::select(targets, |target| target.reason == Reason::DeletionPending);
    Some(Stall::new(Obstacle::Frozen(set), Effect::Blocks).about(rows))
}

fn of_last_pass(
    step: &Step<'_, DeploymentEngine>,
    targets: &[MachineState],
    delays: Effect,
) -> Option<Stall<Obstacle>> {
    let (engine, tally) = (&step.after, step.after.pool.tally());
    // A machine that this wave creates has had no time to join, and the others left out here have stalls of their own.
    let is_awaited = |id| {
        let machine = step.before.pool.machine(id);
        machine.is_some_and(|machine| match machine.phase {
            MachinePhase::CrashLoopBackOff => false,
            MachinePhase::Terminating => !engine.pool.stays_frozen(machine.set),
            _ => true,
        })
    };
    Some(match engine.settled.end {
        End::ResizeOnly if engine.pool.is_paused => Stall::new(Obstacle::Paused, delays),
        End::ResizeOnly if tally.old > 0 => Stall::new(Obstacle::ReplicasChanged, Effect::Blocks),
        End::NoNode(machine) if is_awaited(machine) => {
            Stall::new(Obstacle::NoNode(machine), delays)
        }
        End::Manual if tally.updating == 0 => {
            Stall::new(Obstacle::ManualSelection, delays).about(RowId::select(targets, |target| {
                target.reason == Reason::Queued
            }))
        }
        _ => return None,
    })
}

fn slow_drain(
    step: &Step<'_, DeploymentEngine>,
    targets: &[MachineState],
) -> Option<Stall<Obstacle>> {
    let rows = RowId::select(targets, |target| {
        target.reason == Reason::Draining && target.is_overdue
    });
    let deadlines = rows
        .iter()
        .filter_map(|row| step.before.pool.machine(targets[*row].id)?.drain_deadline());
    let forced = deadlines.max().filter(|time| *time > step.now);
    Stall::on(rows, Obstacle::SlowDrain { forced }, Effect::None)
}

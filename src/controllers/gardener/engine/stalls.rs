//! Why an in-place update does not move, read off how the engine's last pass ended.

use jiff::Timestamp;

use super::machine::SetId;
use super::pass::End;
use super::{DeploymentEngine, InvalidSpec, MachineState, Mode};
use crate::controllers::gardener::vocabulary::Reason;
use crate::engine::{Effect, RowId, Stall, Step, TargetId};

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    InvalidSpec(InvalidSpec),
    Paused,
    ReplicasChanged,
    NoNode(TargetId),
    ManualSelection,
    UpdateFailed,
    Unavailable,
    /// `forced` is when the last of the drains turns forceful.
    SlowDrain {
        forced: Option<Timestamp>,
    },
    ScaleUpDisabled(SetId),
    NoRoom {
        available: i64,
    },
}

pub fn stalls(step: &Step<'_, DeploymentEngine>, targets: &[MachineState]) -> Vec<Stall<Obstacle>> {
    let (engine, pool) = (&step.after, &step.after.pool);
    match engine.mode {
        Mode::Invalid(why) => return vec![Stall::new(Obstacle::InvalidSpec(why), Effect::Halts)],
        Mode::Running if !engine.is_uncertain => {}
        Mode::Running | Mode::Deleting | Mode::RollingBack => return Vec::new(),
    }
    let has_work =
        !targets.iter().all(|target| target.is_done()) || pool.tally().new != pool.limits.replicas;
    let delays = Effect::Delays.only_if(has_work);
    let with = |reasons: [Reason; 2]| {
        reasons
            .map(|reason| RowId::select(targets, |target| target.reason == reason))
            .concat()
    };
    let cannot_grow = |set: &SetId| {
        pool.sets[*set].is_scale_up_disabled && pool.size_of(*set) < pool.sets[*set].replicas
    };
    let stalls = [
        of_last_pass(engine, targets, delays),
        Stall::on(
            with([Reason::UpdateFailed, Reason::TimedOut]),
            Obstacle::UpdateFailed,
            delays,
        ),
        Stall::on(
            with([Reason::Unavailable, Reason::Failed]),
            Obstacle::Unavailable,
            delays,
        ),
        slow_drain(step, targets),
        pool.new_set()
            .filter(cannot_grow)
            .map(|set| Stall::new(Obstacle::ScaleUpDisabled(set), Effect::Blocks)),
    ];
    let mut stalls: Vec<_> = stalls.into_iter().flatten().collect();
    if has_work && step.is_still(targets) && stalls.iter().all(|stall| stall.effect == Effect::None)
    {
        stalls.push(Stall::new(
            Obstacle::NoRoom {
                available: pool.tally().available,
            },
            Effect::Blocks,
        ));
    }
    stalls
}

fn of_last_pass(
    engine: &DeploymentEngine,
    targets: &[MachineState],
    delays: Effect,
) -> Option<Stall<Obstacle>> {
    let tally = engine.pool.tally();
    Some(match engine.settled.end {
        End::ResizeOnly if engine.pool.is_paused => Stall::new(Obstacle::Paused, delays),
        End::ResizeOnly if tally.old > 0 => Stall::new(Obstacle::ReplicasChanged, Effect::Blocks),
        End::NoNode(Some(machine)) => Stall::new(Obstacle::NoNode(machine), delays),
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
        .filter_map(|row| step.before.pool.machines[targets[*row].id].drain_deadline);
    let forced = deadlines.max().filter(|time| *time > step.now);
    Stall::on(rows, Obstacle::SlowDrain { forced }, Effect::None)
}

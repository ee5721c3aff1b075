//! The contract between a kind of rollout and `analysis`.
//!
//! An engine is one controller's passes over one rollout, as a state machine. It has no `Store`,
//! no I/O, no clock and no English: targets are indexes, and every call is told the time.

mod index;
mod stall;
mod target;
#[cfg(test)]
pub mod testing;
mod write;

use jiff::Timestamp;

pub(crate) use index::index;
pub use stall::{Effect, Stall};
pub use target::{Progress, RowId, State, TargetId, TargetStatus};
pub use write::{Revision, Subject, Verb, Wave, Workload, Write};

/// One target of an engine.
pub type TargetState<E> = State<<E as Engine>::Reason, <E as Engine>::Detail>;

pub trait Engine: Clone {
    /// Why a write is made.
    type Cause;
    /// Why a target has its status.
    type Reason: Copy + PartialEq + 'static;
    /// What else the engine knows of a target.
    type Detail;
    /// What holds the rollout, with its numbers.
    type Stall;

    const DELETION: Deletion;

    /// The reason that an awaited target has, and the one that it gets once it has been silent too long.
    const WHEN_SILENT: &'static [(Self::Reason, Self::Reason)] = &[];

    /// Runs passes until they stop writing, with no target reporting back. Time never goes back.
    fn reconcile(&mut self, now: Timestamp) -> Wave<Self::Cause>;

    /// Each target as the controller sees it before the wave.
    fn targets(step: &Step<'_, Self>) -> Vec<TargetState<Self>>;

    /// From root causes to symptoms: the first that holds the rollout is taken for the cause.
    fn stalls(step: &Step<'_, Self>, targets: &[TargetState<Self>]) -> Vec<Stall<Self::Stall>>;

    /// The first time after the last reconcile at which another could differ, with no news.
    fn next_timer(&self) -> Option<Timer> {
        None
    }

    /// Takes in what a target does.
    fn observe(&mut self, _target: TargetId, _event: Event, _now: Timestamp) {}

    /// Gives a target the revision out of its turn, as a half-applied merge can. An engine that
    /// ignores this is taken to pick its own targets as well.
    fn write_early(&mut self, _target: TargetId, _now: Timestamp) {}

    /// For a target that is under way and gets no `PickedUp`: it was busy at the start of the run,
    /// or has no `health` as it never answers. Tells whether the controller should look again.
    fn carry_on(&mut self, _target: TargetId, _health: Option<Health>, _now: Timestamp) -> bool {
        false
    }

    /// Whether a target that has just been written counts as done at its first report, in seconds.
    fn is_instant(&self, _target: TargetId, _health: Health) -> bool {
        false
    }

    /// How many batches of machines a target replaces, one after another, before it reports.
    fn turns(&self, _target: TargetId) -> i64 {
        1
    }

    /// Whether time alone ends the wait for a target that is in progress.
    fn has_deadline(&self, _target: TargetId) -> bool {
        self.next_timer().is_some()
    }

    fn is_past_deadline(&self, _target: TargetId, _now: Timestamp) -> bool {
        false
    }

    /// What it rolls out, if a change of that starts the waves again.
    fn revision(&self) -> Option<Revision>;

    fn is_deleting(&self) -> bool;
}

/// What becomes of the targets of a rollout that is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deletion {
    /// What `reconcile` writes, and no more.
    Reconciled,
    /// They all go with it, though this controller writes nothing.
    Cascades,
}

/// One reconcile: the engine before it, what it wrote, and the engine after it.
pub struct Step<'e, E: Engine> {
    pub before: &'e E,
    pub after: E,
    pub wave: Wave<E::Cause>,
    pub now: Timestamp,
}

impl<'e, E: Engine> Step<'e, E> {
    pub fn take(before: &'e E, now: Timestamp) -> Self {
        let mut after = before.clone();
        let wave = after.reconcile(now);
        Self {
            before,
            after,
            wave,
            now,
        }
    }

    /// Whether nothing is written, in flight or timed, so that what holds a target will go on doing so.
    pub fn is_still(&self, targets: &[TargetState<E>]) -> bool {
        self.wave.is_empty()
            && !targets.iter().any(|target| target.is_in_flight())
            && self.after.next_timer().is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timer {
    pub at: Timestamp,
    pub kind: TimerKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimerKind {
    /// A target's outcome is open until then, so a run lasts at least that long.
    Decides,
    /// The outcome is known already, as when a failure becomes a timeout.
    Relabels,
}

/// What a target does, in a simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Wherever the controller's order is free, it is to pick this target in this turn.
    TakesTurn(usize),
    /// It is in touch with the hub again.
    Reconnected,
    /// It has started on what was just written, which will end so.
    PickedUp(Health),
    /// A what-if keeps it under way, whatever it would report by itself.
    Lingers,
    /// What was being deleted there is gone.
    CleanedUp,
    Reported(Health),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Healthy,
    /// Applied, but not available. A what-if forces this.
    Failing,
    /// The objects exist, and the workload in them is broken.
    Broken,
}

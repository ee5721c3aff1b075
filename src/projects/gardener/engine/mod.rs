//! The deployment, set and health controllers as a state machine. It follows
//! machine-controller-manager v0.62:
//! <https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go>

mod health;
mod machine;
mod pass;
mod pool;
mod reasons;
mod replicas;
mod stalls;
mod targets;
#[cfg(test)]
mod tests;
mod updaters;

use jiff::Timestamp;

pub use machine::{
    DEFAULT_PRIORITY, MARKED_PRIORITY, Machine, NodeState, Preservation, SetId, Simulated, Stage,
    UpdateResult,
};
pub use pass::Settled;
pub use pool::{Pool, Set};
pub use reasons::{Cause, Reason};
pub use stalls::Obstacle;

use super::api::deployment::InvalidSpec;
use super::api::machine::MachinePhase;
use crate::engine::{
    Deletion, Engine, Event, Health, Revision, Stall, State, Step, TargetId, Timer, TimerKind, Wave,
};

pub type MachineState = State<Reason, ()>;

#[derive(Clone)]
pub struct DeploymentEngine {
    pub mode: Mode,
    /// Whether the input has gaps, so that a stall would be a guess.
    pub has_gaps: bool,
    /// Whether new machines have been found to fail for ever, so that no timer leads anywhere.
    pub never_settles: bool,
    pub pool: Pool,
    /// How the last reconcile ended.
    pub settled: Settled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Running,
    Deleting,
    /// The controller first rewrites the template, which is not predicted.
    RollingBack,
    /// The controller skips the deployment.
    Invalid(InvalidSpec),
}

impl Engine for DeploymentEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = ();
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Cascades;
    const WHEN_SILENT: &'static [(Reason, Reason)] = &[(Reason::Rejoining, Reason::NodeUnhealthy)];

    fn reconcile(&mut self, now: Timestamp) -> Wave<Cause> {
        if self.mode != Mode::Running {
            return Wave::of(Vec::new());
        }
        let (wave, settled) = pass::settle(&mut self.pool, now);
        self.settled = settled;
        self.never_settles |= wave.never_settles;
        wave
    }

    fn targets(step: &Step<'_, Self>) -> Vec<MachineState> {
        targets::targets(&step.before.pool, step.now)
    }

    fn stalls(step: &Step<'_, Self>, targets: &[MachineState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    fn next_timer(&self) -> Option<Timer> {
        let now = self.settled.at.filter(|_| !self.never_settles)?;
        let at = health::next_timer(&self.pool, now)?;
        Some(Timer {
            at,
            kind: TimerKind::Decides,
        })
    }

    fn observe(&mut self, target: TargetId, event: Event, now: Timestamp) {
        if let Some(machine) = self.pool.machine_mut(target) {
            updaters::observe(machine, event, now);
        }
    }

    fn carry_on(&mut self, target: TargetId, health: Option<Health>, now: Timestamp) -> bool {
        let machine = self.pool.machine_mut(target);
        machine.is_some_and(|machine| updaters::carry_on(machine, health, now))
    }

    fn is_past_deadline(&self, target: TargetId, now: Timestamp) -> bool {
        self.pool.machine(target).is_some_and(|machine| {
            machine.result().is_none()
                && (machine.phase == MachinePhase::InPlaceUpdateFailed
                    || (machine.phase == MachinePhase::InPlaceUpdating && machine.is_overdue(now)))
        })
    }

    fn revision(&self) -> Option<Revision> {
        Some(self.pool.template)
    }

    fn is_deleting(&self) -> bool {
        self.mode == Mode::Deleting
    }
}

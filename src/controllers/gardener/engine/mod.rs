//! The deployment, set and health controllers as a state machine. It follows
//! machine-controller-manager v0.62:
//! <https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go>

mod machine;
mod pass;
mod pool;
mod stalls;
#[cfg(test)]
mod tests;

use jiff::Timestamp;

pub use machine::{DEFAULT_PRIORITY, Machine, MachinePhase, NodeState, SetId, Stage, UpdateResult};
pub use pass::{Cause, Settled};
pub use pool::{Limits, Orchestration, Pool, Set};
pub use stalls::Obstacle;

use super::vocabulary::Reason;
use crate::engine::{
    Deletion, Engine, Progress, Revision, Stall, State, Step, TargetId, TargetStatus, Wave,
};

pub type MachineState = State<Reason, ()>;

#[derive(Clone)]
pub struct DeploymentEngine {
    pub mode: Mode,
    /// Whether the input has gaps, so that a stall would be a guess.
    pub is_uncertain: bool,
    pub pool: Pool,
    /// Of the last reconcile.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvalidSpec {
    Orchestration,
    TemplateLabels,
    Class,
    MaxSurge,
    MaxUnavailable,
}

impl Engine for DeploymentEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = ();
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Cascades;

    fn reconcile(&mut self, now: Timestamp) -> Wave<Cause> {
        if self.mode != Mode::Running {
            return Wave::of(Vec::new());
        }
        let (writes, settled) = pass::settle(&mut self.pool, now);
        self.settled = settled;
        Wave {
            has_bookkeeping: !self.settled.transferred.is_empty(),
            ..Wave::of(writes)
        }
    }

    fn targets(step: &Step<'_, Self>) -> Vec<MachineState> {
        let pool = &step.before.pool;
        let state = |machine: &Machine| {
            Some(target(
                machine.id?,
                machine,
                pool.sets[machine.set].is_new,
                step.now,
            ))
        };
        pool.machines.iter().filter_map(state).collect()
    }

    fn stalls(step: &Step<'_, Self>, targets: &[MachineState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    fn revision(&self) -> Option<Revision> {
        Some(self.pool.template)
    }

    fn is_deleting(&self) -> bool {
        self.mode == Mode::Deleting
    }
}

fn target(id: TargetId, machine: &Machine, is_in_new_set: bool, now: Timestamp) -> MachineState {
    let (status, reason) = status(machine, is_in_new_set, now);
    let since = match reason {
        Reason::Queued => None,
        Reason::Draining => machine
            .stage_since
            .filter(|_| machine.stage == Stage::Draining),
        _ => machine.phase_since,
    };
    let progress = match (status, reason) {
        (TargetStatus::Succeeded, _) => Progress::Succeeded,
        (TargetStatus::Failed, _) => Progress::Failed,
        (TargetStatus::ToApply, _) => Progress::Queued,
        // The next pass moves an updated machine to the new set, or else nothing does.
        (_, Reason::Unavailable | Reason::Updated) => Progress::Stopped,
        _ => Progress::Working { since },
    };
    State {
        since,
        ..State::new(id, (status, reason, progress), ())
    }
}

fn status(machine: &Machine, is_in_new_set: bool, now: Timestamp) -> (TargetStatus, Reason) {
    use MachinePhase as Phase;
    use TargetStatus::{Failed, Progressing, Succeeded, ToApply};
    let is_selected = machine.is_selected();
    match (machine.phase, machine.result()) {
        (Phase::Failed | Phase::CrashLoopBackOff, _) => (Failed, Reason::Failed),
        (_, Some(UpdateResult::Failed)) | (Phase::InPlaceUpdateFailed, None) => {
            (Failed, Reason::UpdateFailed)
        }
        (Phase::InPlaceUpdating, None) if machine.is_overdue(now) => (Failed, Reason::TimedOut),
        _ if is_in_new_set && machine.is_available() => (Succeeded, Reason::Healthy),
        _ if machine.is_deleting => (Progressing, Reason::Terminating),
        (Phase::Unknown, _) if is_in_new_set => (Progressing, Reason::Unavailable),
        _ if is_in_new_set => (Progressing, Reason::Starting),
        _ if is_selected && machine.is_updated() => (Progressing, Reason::Updated),
        (Phase::InPlaceUpdating | Phase::InPlaceUpdateSuccessful, _) if is_selected => {
            (Progressing, Reason::Updating)
        }
        _ if is_selected => (Progressing, Reason::Draining),
        _ if machine.is_available() => (ToApply, Reason::Queued),
        _ => (ToApply, Reason::Unavailable),
    }
}

//! Fleet's rollout and eviction controllers as a state machine. It follows Azure/fleet v0.18.9:
//! <https://github.com/Azure/fleet/blob/942238f38d35a80a710cfabf9ca3e91233eceda6/pkg/controllers/rollout/controller.go>

mod binding;
mod eviction;
mod members;
mod reason;
mod rollout;
mod stages;
mod stalls;
#[cfg(test)]
mod tests;

use jiff::Timestamp;

pub use binding::{Binding, BindingId, BindingReport, BindingState};
pub use eviction::{
    Allowed, Availability, Consequences, DisruptionBudget, Eviction, Invalid, Refused, Ruling,
    Verdict,
};
pub use members::Successor;
pub use reason::Reason;
pub use rollout::{
    AgentView, Bindings, Budget, Cause, EvictionId, Mode, Resources, RunState, Setup, scale,
};
pub use stages::{Stage, Stages};
pub use stalls::{Obstacle, Shortfall};

use crate::engine::{
    Deletion, Engine, Event, Progress, Revision, Stall, State, Step, TargetId, TargetStatus, Timer,
    TimerKind, Wave, Write,
};

pub type ClusterState = State<Reason, BindingId>;

#[derive(Clone, Default)]
pub struct PlacementEngine {
    pub bindings: Bindings,
    /// The evictions still to be judged, the oldest first.
    pub evictions: Vec<Eviction>,
    pub disruption_budget: Option<DisruptionBudget>,
    /// What the last reconcile decided on each eviction.
    pub rulings: Vec<Ruling>,
    /// The clusters whose binding the last reconcile gave a new apply strategy.
    pub patched: Vec<TargetId>,
    pub successors: Vec<Successor>,
    pub stages: Option<Stages>,
    /// Whether the engine has been reconciled, as at the end of a simulation.
    pub has_run: bool,
}

impl PlacementEngine {
    /// Whether the hub moves on by itself, in a way that is not predicted.
    pub fn awaits_hub(&self) -> bool {
        let Bindings { setup, all, now } = &self.bindings;
        let is_busy = |it: &Binding| it.is_live() && !it.is_outdated && !it.is_ready(*now);
        match setup.run {
            Some(RunState::Waiting) => true,
            Some(RunState::Progressing) => !all.iter().any(is_busy),
            Some(_) => false,
            None => {
                setup.awaits_snapshot
                    || (setup.awaits_scheduler && self.bindings.scheduled() < setup.picks)
            }
        }
    }
}

impl Engine for PlacementEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = BindingId;
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Cascades;
    const WHEN_SILENT: &'static [(Reason, Reason)] = &[
        (Reason::Progressing, Reason::NotReady),
        (Reason::WaitingForAgent, Reason::AgentSilent),
    ];

    fn reconcile(&mut self, now: Timestamp) -> Wave<Cause> {
        self.bindings.now = now;
        self.bindings.refresh();
        let awaits_hub = !std::mem::replace(&mut self.has_run, true) && self.awaits_hub();
        let execute = |eviction| {
            eviction::execute(
                &mut self.bindings,
                eviction,
                self.disruption_budget.as_ref(),
            )
        };
        self.rulings = self.evictions.drain(..).filter_map(execute).collect();
        let evicted = self
            .rulings
            .iter()
            .filter(|ruling| ruling.follows.is_some())
            .map(|ruling| ruling.eviction);
        let mut writes: Vec<_> = evicted
            .map(|eviction| Write::delete(eviction.cluster, Cause::Eviction(eviction.id)))
            .collect();
        self.patched = self.bindings.align_apply_strategy();
        writes.extend(self.bindings.settle());
        writes.extend(
            self.stages
                .iter_mut()
                .flat_map(|it| it.advance(&mut self.bindings)),
        );
        let is_between_stages = self.stages.as_ref().is_some_and(|it| it.resumes.is_some());
        Wave {
            has_bookkeeping: awaits_hub || is_between_stages || !self.patched.is_empty(),
            ..Wave::of(writes)
        }
    }

    fn targets(step: &Step<'_, Self>) -> Vec<ClusterState> {
        let mut targets: Vec<_> = step
            .before
            .bindings
            .all
            .iter()
            .map(|binding| target(binding, step.now))
            .collect();
        targets.sort_by_key(|target| (target.id, target.is_selected()));
        targets
    }

    fn stalls(step: &Step<'_, Self>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    fn next_timer(&self) -> Option<Timer> {
        let resumes = self.stages.as_ref().and_then(|it| it.resumes);
        let of_run = resumes.map(|at| Timer {
            at,
            kind: TimerKind::Decides,
        });
        self.bindings.next_timer().into_iter().chain(of_run).min()
    }

    fn observe(&mut self, cluster: TargetId, event: Event, now: Timestamp) {
        self.bindings.observe(cluster, event, now);
        if event == Event::CleanedUp {
            for successor in self.successors.extract_if(.., |it| it.evicted == cluster) {
                self.bindings.add(successor.binding);
            }
        }
    }

    fn revision(&self) -> Option<Revision> {
        self.bindings.setup.resources.revision()
    }

    fn is_deleting(&self) -> bool {
        self.bindings.setup.mode == Mode::Deleting
    }
}

fn reason(binding: &Binding, now: Timestamp) -> Reason {
    match binding.state {
        _ if binding.deleted.is_some() => Reason::Terminating,
        BindingState::Unscheduled => Reason::AwaitingRemoval,
        BindingState::Scheduled => Reason::Queued,
        _ if binding.is_outdated => Reason::Outdated,
        _ if binding.is_ready(now) => Reason::Healthy,
        _ if binding.report.has_failed => Reason::Failed,
        _ if binding.report.is_available => Reason::WaitingPeriod,
        _ if binding.is_unreachable => Reason::ClusterUnavailable,
        _ if binding.report.is_unanswered => Reason::WaitingForAgent,
        _ => Reason::Progressing,
    }
}

fn target(binding: &Binding, now: Timestamp) -> ClusterState {
    use TargetStatus::{Failed, Progressing, Removing, Succeeded, ToApply};
    let (report, deleted, since) = (binding.report, binding.deleted, binding.last_event);
    let reason = reason(binding, now);
    let (status, progress, since) = match reason {
        Reason::Terminating => (Removing, Progress::Leaving { since: deleted }, deleted),
        Reason::AwaitingRemoval => (Removing, Progress::Queued, None),
        Reason::Queued | Reason::Outdated => (ToApply, Progress::Queued, None),
        Reason::Healthy => (Succeeded, Progress::Succeeded, report.available_since),
        Reason::Failed => (Failed, Progress::Failed, report.failed_since),
        Reason::WaitingPeriod => (Progressing, Progress::Soaking, report.available_since),
        Reason::ClusterUnavailable => (Progressing, Progress::Stopped, since),
        Reason::WaitingForAgent | Reason::Progressing | Reason::AgentSilent | Reason::NotReady => {
            (Progressing, Progress::Awaited { since }, since)
        }
    };
    State {
        since,
        is_unreachable: binding.is_unreachable,
        ..State::new(binding.cluster, (status, reason, progress), binding.id)
    }
}

//! The hub's ManifestWorkReplicaSet controller as a state machine. It follows
//! <https://github.com/open-cluster-management-io/ocm/blob/v1.3.1/pkg/work/hub/controllers/manifestworkreplicasetcontroller/manifestworkreplicaset_deploy_reconcile.go>

mod agents;
mod concern;
mod pass;
mod setup;
mod stalls;
mod state;
mod targets;
#[cfg(test)]
mod tests;
mod work;

use jiff::Timestamp;

pub use pass::{Cause, Why};
pub use setup::{Mode, Null, PlacementState, RefSetup, RuledConditions, Setup};
pub use stalls::{Obstacle, has_stages};
pub use state::{ReplicaSetEngine, Works};
pub use targets::ClusterState;
pub use work::{ExtraLabels, RefId, Reports, RuleError, Work, WorkId, is};

use super::vocabulary::Reason;
use crate::engine::{
    Deletion, Engine, Event, Health, Revision, Stall, Step, TargetId, TargetStatus, Timer, Wave,
};

impl Engine for ReplicaSetEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = targets::Detail;
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Reconciled;
    const WHEN_SILENT: &'static [(Reason, Reason)] = &[
        (Reason::WaitingForAgent, Reason::AgentSilent),
        (Reason::Terminating, Reason::AgentSilent),
    ];

    fn reconcile(&mut self, now: Timestamp) -> Wave<Cause> {
        pass::settle(self, now)
    }

    fn targets(step: &Step<'_, Self>) -> Vec<ClusterState> {
        targets::targets(step.before, &step.after, step.now)
    }

    fn stalls(step: &Step<'_, Self>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    fn next_timer(&self) -> Option<Timer> {
        self.refs
            .iter()
            .filter_map(|state| state.tracker.next_timer())
            .min()
    }

    fn observe(&mut self, cluster: TargetId, event: Event, now: Timestamp) {
        agents::observe(self, cluster, event, now);
    }

    fn write_early(&mut self, cluster: TargetId, now: Timestamp) {
        pass::write_early(self, cluster, now);
    }

    fn is_instant(&self, cluster: TargetId, health: Health) -> bool {
        agents::is_instant(self, cluster, health)
    }

    fn has_deadline(&self, cluster: TargetId) -> bool {
        (self.selectors(cluster)).any(|(_, it)| it.strategy.deadline.is_some())
    }

    fn is_past_deadline(&self, cluster: TargetId, now: Timestamp) -> bool {
        self.refs_of(cluster).any(|(id, reference)| {
            let standing = |work: &Work| {
                reference
                    .strategy
                    .standing(work.observed(self.release), now)
            };
            (self.seen_by(id, cluster)).any(|work| standing(work).status == TargetStatus::TimeOut)
        })
    }

    fn revision(&self) -> Option<Revision> {
        Some(self.setup.revision)
    }

    fn is_deleting(&self) -> bool {
        self.setup.mode == Mode::Deleting
    }
}

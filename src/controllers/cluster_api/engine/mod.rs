//! The topology controller as a state machine. It follows Cluster API v1.14:
//! <https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047db/exp/topology/desiredstate/desired_state.go>

mod pass;
mod stalls;
mod steps;
mod targets;
#[cfg(test)]
mod tests;
mod topology;

use jiff::Timestamp;

pub use pass::{Cause, Hold, Scale, Settled};
pub use stalls::Obstacle;
pub use steps::{Fault, StepSource};
pub use topology::{
    CONTROL_PLANE, ControlPlane, Deferral, Entry, Life, Member, Topology, Worker, WorkerId,
    WorkerKind,
};

use super::vocabulary::Reason;
use crate::engine::{Deletion, Engine, Revision, Stall, State, Step, Wave, index};

index!(
    /// A fault in the Cluster's objects that ends every pass in an error.
    BreakageId
);

/// The control plane, or a worker.
pub type PartState = State<Reason, targets::Detail>;

#[derive(Clone)]
pub struct TopologyEngine {
    pub setup: Setup,
    /// `None` if the Cluster has no valid version.
    pub topology: Option<Topology>,
    /// Of the last reconcile.
    pub settled: Settled,
}

/// What no pass changes.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub is_deleting: bool,
    pub is_paused: bool,
    pub breakages: usize,
    /// The input lacks an object without which no pass can be predicted.
    pub is_blind: bool,
    /// An overlay has changed the Cluster.
    pub is_edited: bool,
}

impl Engine for TopologyEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = targets::Detail;
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Cascades;

    fn reconcile(&mut self, _: Timestamp) -> Wave<Cause> {
        let setup = self.setup;
        let runs =
            !(setup.is_deleting || setup.is_paused || setup.is_blind) && setup.breakages == 0;
        let Some(topology) = self.topology.as_mut().filter(|_| runs) else {
            return Wave::of(Vec::new());
        };
        let (writes, settled) = pass::settle(topology, setup.is_edited);
        self.settled = settled;
        Wave::of(writes)
    }

    fn targets(step: &Step<'_, Self>) -> Vec<PartState> {
        step.before
            .topology
            .as_ref()
            .map(|topology| targets::targets(step, topology))
            .unwrap_or_default()
    }

    fn stalls(step: &Step<'_, Self>, targets: &[PartState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    /// A new version is planned from where each target is, so nothing starts again.
    fn revision(&self) -> Option<Revision> {
        None
    }

    fn is_deleting(&self) -> bool {
        self.setup.is_deleting
    }
}

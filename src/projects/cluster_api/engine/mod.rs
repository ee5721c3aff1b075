//! The topology controller as a state machine. It follows Cluster API v1.14:
//! <https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047db/exp/topology/desiredstate/desired_state.go>

mod pass;
mod providers;
mod queue;
mod reasons;
mod stalls;
mod steps;
mod targets;
#[cfg(test)]
mod tests;
mod topology;
mod writes;

use jiff::Timestamp;

pub use pass::Settled;
pub use reasons::Reason;
pub use stalls::Obstacle;
pub use steps::{BadStep, PlanError, Skew, StepSource};
pub use topology::{
    Activity, CONTROL_PLANE, ControlPlane, Deferral, Entry, Hold, Impasse, Lifecycle, Machine,
    Replacement, Rework, Stage, Topology, Worker, WorkerId,
};
pub use writes::{Cause, scales};

use crate::engine::{
    Deletion, Engine, Event, Revision, Stall, State, Step, TargetId, Verb, Wave, Write, index,
};

index!(
    /// A fault in the Cluster's objects that ends every pass in an error.
    BreakageId
);

/// The control plane, or a worker.
pub type PartState = State<Reason, targets::Detail>;

#[derive(Clone)]
pub struct TopologyEngine {
    pub cluster: ClusterState,
    pub topology: Topology,
    /// How the last reconcile ended.
    pub settled: Settled,
}

/// What the Cluster as a whole is like.
#[derive(Clone, Copy, Default)]
pub struct ClusterState {
    /// The Cluster has no valid version, so its topology is left empty.
    pub lacks_version: bool,
    pub is_deleting: bool,
    pub is_paused: bool,
    pub breakages: usize,
    /// The input lacks an object without which no pass can be predicted.
    pub lacks_input: bool,
    /// An overlay has changed the Cluster.
    pub is_edited: bool,
    /// The hub would not take that change.
    pub is_refused: bool,
    /// A merge removes the Cluster, and its targets have yet to go with it.
    pub is_removed: bool,
    /// The hub reports that its passes end in an error.
    pub is_failing: bool,
}

impl ClusterState {
    /// Whether the controller writes nothing until someone acts.
    pub fn is_halted(self) -> bool {
        self.is_paused || self.is_failing || self.breakages > 0
    }
}

impl Engine for TopologyEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = targets::Detail;
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Cascades;
    const WHEN_SILENT: &'static [(Reason, Reason)] = &[
        (Reason::Progressing, Reason::Stalled),
        (Reason::Settling, Reason::Stalled),
        (Reason::Leaving, Reason::Stalled),
    ];

    fn reconcile(&mut self, _: Timestamp) -> Wave<Cause> {
        let (cluster, topology) = (self.cluster, &mut self.topology);
        if std::mem::take(&mut self.cluster.is_removed) && !cluster.lacks_version {
            return Wave::of(writes::delete_all(topology));
        }
        if cluster.is_deleting
            || cluster.is_paused
            || cluster.lacks_input
            || cluster.is_refused
            || cluster.breakages > 0
        {
            return Wave::of(Vec::new());
        }
        if cluster.is_failing {
            // Nothing is written, but the passes may show why.
            (_, self.settled) = pass::settle(&mut topology.clone(), cluster.is_edited);
            self.settled.queue = None;
            return Wave::of(Vec::new());
        }
        let mut writes = Vec::new();
        pass::fill_slots(topology, &mut self.settled, &mut writes);
        if self.settled.queue.is_none() {
            let (more, settled) = pass::settle(topology, cluster.is_edited);
            writes.extend(more);
            self.settled = settled;
        }
        writes::add_reworks(
            topology,
            |id| self.settled.holds.contains_key(&id),
            &mut writes,
        );
        let puts = writes
            .iter()
            .filter(|write| write.verb != Verb::Delete && !write.cause.is_in_place);
        (puts.filter_map(Write::target)).for_each(|target| providers::expect(topology, target));
        Wave::of(writes)
    }

    fn observe(&mut self, target: TargetId, event: Event, now: Timestamp) {
        // A pause stops the controllers of the Cluster's machines too.
        if !self.cluster.is_paused {
            providers::observe(&mut self.topology, &mut self.settled, target, event, now);
        }
    }

    fn turns(&self, target: TargetId) -> i64 {
        let topology = &self.topology;
        let (replicas, at_a_time) = match (topology.worker_of(target), &topology.control_plane) {
            _ if topology.reworks.get(&target) == Some(&Rework::InPlace) => (None, 1),
            (Some(id), _) => (
                topology.workers[id].replicas,
                topology.workers[id].at_a_time,
            ),
            (None, Some(plane)) if target == CONTROL_PLANE => (plane.replicas, 1),
            (None, _) => (None, 1),
        };
        (replicas.unwrap_or(1).max(1) - 1) / at_a_time + 1
    }

    fn targets(step: &Step<'_, Self>) -> Vec<PartState> {
        targets::targets(step)
    }

    fn stalls(step: &Step<'_, Self>, targets: &[PartState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    /// A new version is planned from where each target is, so nothing starts again.
    fn revision(&self) -> Option<Revision> {
        None
    }

    fn is_deleting(&self) -> bool {
        self.cluster.is_deleting
    }
}

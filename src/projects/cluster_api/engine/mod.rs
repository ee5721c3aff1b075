//! The topology controller as a state machine. It follows Cluster API v1.14:
//! <https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047db/exp/topology/desiredstate/desired_state.go>

mod answers;
mod pass;
mod queue;
pub mod reasons;
mod stalls;
mod steps;
mod targets;
#[cfg(test)]
mod tests;
mod topology;

use jiff::Timestamp;

pub use pass::{Cause, Hold, Scale, Settled, scales};
pub use stalls::Obstacle;
pub use steps::{Fault, StepSource};
pub use topology::{
    Activity, CONTROL_PLANE, ControlPlane, Deferral, Entry, Impasse, Life, Member, Replacement,
    Stage, Topology, Worker, WorkerId, WorkerKind,
};

use self::reasons::Reason;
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
    pub setup: Setup,
    /// `None` if the Cluster has no valid version.
    pub topology: Option<Topology>,
    /// Of the last reconcile.
    pub settled: Settled,
}

/// What the Cluster as a whole is like.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub is_deleting: bool,
    pub is_paused: bool,
    pub breakages: usize,
    /// The input lacks an object without which no pass can be predicted.
    pub is_blind: bool,
    /// An overlay has changed the Cluster.
    pub is_edited: bool,
    /// The hub would not take that change.
    pub is_refused: bool,
    /// A merge removes the Cluster, and its targets have yet to go with it.
    pub is_removed: bool,
    /// The hub reports that its passes end in an error.
    pub is_failing: bool,
}

impl Engine for TopologyEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = targets::Detail;
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Cascades;

    fn reconcile(&mut self, _: Timestamp) -> Wave<Cause> {
        let setup = self.setup;
        let Some(topology) = &mut self.topology else {
            return Wave::of(Vec::new());
        };
        if std::mem::take(&mut self.setup.is_removed) {
            return Wave::of(delete_all(topology));
        }
        if setup.is_deleting
            || setup.is_paused
            || setup.is_blind
            || setup.is_refused
            || setup.breakages > 0
        {
            return Wave::of(Vec::new());
        }
        if setup.is_failing {
            // Nothing is written, but the passes may show why.
            (_, self.settled) = pass::settle(&mut topology.clone(), setup.is_edited);
            self.settled.queue = None;
            return Wave::of(Vec::new());
        }
        let mut writes = Vec::new();
        queue::advance(topology, &mut self.settled, &mut writes);
        if self.settled.queue.is_none() {
            let (more, settled) = pass::settle(topology, setup.is_edited);
            writes.extend(more);
            self.settled = settled;
        }
        let puts = writes.iter().filter(|write| write.verb != Verb::Delete);
        (puts.filter_map(Write::target)).for_each(|target| answers::expect(topology, target));
        Wave::of(writes)
    }

    fn observe(&mut self, target: TargetId, event: Event, now: Timestamp) {
        // A pause stops the controllers of the Cluster's machines too.
        if let Some(topology) = self.topology.as_mut().filter(|_| !self.setup.is_paused) {
            answers::observe(topology, &mut self.settled, target, event, now);
        }
    }

    fn when_silent(reason: Reason) -> Reason {
        match reason {
            Reason::Progressing | Reason::Settling | Reason::Leaving => Reason::Stalled,
            other => other,
        }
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

fn delete_all(topology: &Topology) -> Vec<Write<Cause>> {
    let cause = Cause {
        goes_with_cluster: true,
        ..Cause::default()
    };
    let listed = topology.entries.iter().map(|entry| entry.id);
    let unlisted = topology
        .workers
        .iter()
        .filter(|it| !it.is_listed)
        .map(|it| it.id);
    let all = [CONTROL_PLANE].into_iter().chain(listed).chain(unlisted);
    all.map(|id| Write::delete(id, cause.clone())).collect()
}

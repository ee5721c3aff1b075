//! One Machine with its Node, and what the machine controller's health check makes of it.

use jiff::Timestamp;

use crate::engine::{TargetId, index};
use crate::k8s::duration;
use crate::projects::gardener::api::machine::{MachinePhase, Timeouts};

pub const DEFAULT_PRIORITY: i64 = 3;
/// The priority of a machine which the autoscaler has named.
pub const MARKED_PRIORITY: i64 = 1;

index!(
    /// One of the deployment's MachineSets, the oldest first.
    SetId
);

/// The reason of the `InPlaceUpdate` condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Idle,
    Draining,
    Updating,
    Successful,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeState {
    /// The Machine has no `node` label yet.
    Unassigned,
    Missing,
    Present {
        is_selected: bool,
        result: Option<UpdateResult>,
        /// The health is `None` if the input does not tell.
        is_healthy: Option<bool>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateResult {
    Successful,
    Failed,
}

#[derive(Clone, Copy, Default)]
pub struct Preservation {
    pub expiry: Option<Timestamp>,
    /// An annotation asks for the machine to be preserved.
    pub is_requested: bool,
    pub is_automatic: bool,
}

#[derive(Clone)]
pub struct Machine {
    pub id: TargetId,
    pub set: SetId,
    pub phase: MachinePhase,
    pub phase_since: Option<Timestamp>,
    pub is_deleting: bool,
    pub node: NodeState,
    pub stage: Stage,
    pub stage_since: Option<Timestamp>,
    /// The machine still has the label from its move to the new set.
    pub is_in_transfer: bool,
    pub preservation: Preservation,
    pub priority: i64,
    /// When the autoscaler marked it for deletion.
    pub marked: Option<Timestamp>,
    pub created: Option<Timestamp>,
    pub timeouts: Timeouts,
    pub simulated: Simulated,
}

/// What only a simulation knows of a machine.
#[derive(Clone, Copy, Default)]
pub struct Simulated {
    /// The machine's place among those that the user asks to have picked first.
    pub turn: Option<usize>,
    /// The controller could as well have picked another machine.
    pub is_arbitrary_pick: bool,
    /// Whether its Node is healthy after its next good report. An update cures nothing.
    pub recovers: Option<bool>,
    /// When the machine's deletion ends.
    pub gone_at: Option<Timestamp>,
}

impl Machine {
    pub fn fresh(id: TargetId, set: SetId, now: Timestamp) -> Self {
        Self {
            id,
            set,
            phase: MachinePhase::Creating,
            phase_since: Some(now),
            is_deleting: false,
            node: NodeState::Unassigned,
            stage: Stage::Idle,
            stage_since: None,
            is_in_transfer: false,
            preservation: Preservation::default(),
            priority: DEFAULT_PRIORITY,
            marked: None,
            created: Some(now),
            timeouts: Timeouts::default(),
            simulated: Simulated::default(),
        }
    }

    pub fn enter(&mut self, phase: MachinePhase, now: Timestamp) {
        (self.phase, self.phase_since) = (phase, Some(now));
    }

    pub fn is_healthy(&self) -> Option<bool> {
        match self.node {
            NodeState::Present { is_healthy, .. } => is_healthy,
            NodeState::Missing => Some(false),
            NodeState::Unassigned => None,
        }
    }

    pub fn is_preserved(&self, now: Timestamp) -> bool {
        self.preservation.expiry.is_some_and(|expiry| expiry > now)
    }

    /// Whether the machine has failed, and its set keeps it all the same.
    pub fn is_preserved_failure(&self, now: Timestamp) -> bool {
        let Preservation {
            expiry,
            is_requested,
            ..
        } = self.preservation;
        self.phase == MachinePhase::Failed && expiry.map_or(is_requested, |expiry| expiry > now)
    }

    pub fn is_available(&self) -> bool {
        matches!(self.phase, MachinePhase::Running | MachinePhase::Available)
    }

    pub fn is_selected(&self) -> bool {
        matches!(
            self.node,
            NodeState::Present {
                is_selected: true,
                ..
            }
        )
    }

    pub fn select(&mut self) {
        if let NodeState::Present { is_selected, .. } = &mut self.node {
            *is_selected = true;
        }
    }

    pub fn is_updated(&self) -> bool {
        self.result() == Some(UpdateResult::Successful) && self.stage == Stage::Successful
    }

    /// Whether this machine's phase lets the health check replace another one.
    pub fn allows_replacement(&self) -> bool {
        match self.phase {
            MachinePhase::Running | MachinePhase::Unknown => true,
            MachinePhase::Terminating => false,
            _ => self.preservation.expiry.is_some(),
        }
    }

    pub fn result(&self) -> Option<UpdateResult> {
        if let NodeState::Present { result, .. } = self.node {
            result
        } else {
            None
        }
    }

    /// When the present phase times out. A machine that the provider refuses has no deadline here,
    /// as its replacement would be refused too.
    pub fn deadline(&self) -> Option<Timestamp> {
        let (since, timeout) = match self.phase {
            _ if self.is_deleting => return None,
            MachinePhase::InPlaceUpdating => (self.phase_since, self.timeouts.update),
            MachinePhase::Unknown => (self.phase_since, self.timeouts.health?),
            MachinePhase::Pending => (self.created, self.timeouts.creation),
            _ => return None,
        };
        Some(duration::after(since?, timeout))
    }

    /// When its drain turns forceful.
    pub fn drain_deadline(&self) -> Option<Timestamp> {
        Some(duration::after(self.stage_since?, self.timeouts.drain))
    }

    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.deadline().is_some_and(|deadline| now > deadline)
    }

    /// A set deletes its machines in this order, the lowest first.
    pub fn deletion_order(&self, now: Timestamp) -> impl Ord + use<> {
        let Preservation {
            expiry,
            is_automatic,
            ..
        } = self.preservation;
        let preserved = self.is_preserved(now).then_some((!is_automatic, expiry));
        let health = match self.phase {
            MachinePhase::Failed => 1,
            MachinePhase::CrashLoopBackOff => 2,
            MachinePhase::Unknown => 3,
            MachinePhase::Pending => 4,
            MachinePhase::Available => 5,
            MachinePhase::Running => 6,
            // Upstream's table lacks the other phases.
            _ => 0,
        };
        let marked = (self.marked.is_none(), self.marked);
        (preserved, self.priority, marked, health, self.created)
    }

    /// The order that a run assumes where the controller's is free. Lower goes first.
    pub fn picking_order(&self) -> impl Ord + use<> {
        let turn = self.simulated.turn.unwrap_or(usize::MAX);
        (turn, !self.is_available(), self.id)
    }

    /// The phase that the health check gives the machine. `may_replace` is whether the others let it fail.
    pub fn next_phase(&self, now: Timestamp, may_replace: bool) -> Option<MachinePhase> {
        let is_healthy = self.is_healthy();
        match (self.phase, self.result()) {
            _ if self.is_deleting => None,
            (
                MachinePhase::InPlaceUpdating | MachinePhase::InPlaceUpdateFailed,
                Some(UpdateResult::Successful),
            ) => Some(MachinePhase::InPlaceUpdateSuccessful),
            (MachinePhase::InPlaceUpdating, Some(UpdateResult::Failed)) => {
                Some(MachinePhase::InPlaceUpdateFailed)
            }
            (MachinePhase::InPlaceUpdating, None) if self.is_overdue(now) => {
                Some(MachinePhase::InPlaceUpdateFailed)
            }
            (MachinePhase::InPlaceUpdateSuccessful | MachinePhase::Unknown, _)
                if is_healthy == Some(true) =>
            {
                Some(MachinePhase::Running)
            }
            (MachinePhase::Running, _) if is_healthy == Some(false) => Some(MachinePhase::Unknown),
            (MachinePhase::Unknown, _) if self.is_overdue(now) && may_replace => {
                Some(MachinePhase::Failed)
            }
            (MachinePhase::Pending, _) if self.is_overdue(now) && is_healthy != Some(true) => {
                Some(MachinePhase::Failed)
            }
            _ => None,
        }
    }
}

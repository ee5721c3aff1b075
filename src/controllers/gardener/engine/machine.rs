//! One Machine with its Node, and what the machine controller's health check makes of it.

use jiff::Timestamp;
use serde::Deserialize;

use crate::engine::{TargetId, index};

pub const DEFAULT_PRIORITY: i64 = 3;

index!(
    /// One of the deployment's MachineSets, the oldest first.
    SetId
);

/// In the order in which a set deletes its surplus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum MachinePhase {
    Terminating,
    InPlaceUpdating,
    InPlaceUpdateFailed,
    InPlaceUpdateSuccessful,
    #[default]
    #[serde(rename = "")]
    Creating,
    Failed,
    CrashLoopBackOff,
    Pending,
    Available,
    Running,
    #[serde(other)]
    Unknown,
}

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
        is_ready: Option<bool>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateResult {
    Successful,
    Failed,
}

#[derive(Clone)]
pub struct Machine {
    /// `None` if the engine created it: its name will be random.
    pub id: Option<TargetId>,
    pub set: SetId,
    pub phase: MachinePhase,
    pub phase_since: Option<Timestamp>,
    pub is_deleting: bool,
    pub node: NodeState,
    pub stage: Stage,
    pub stage_since: Option<Timestamp>,
    /// It carries the label that a transfer leaves on it.
    pub is_in_transfer: bool,
    pub is_preserved: bool,
    pub priority: i64,
    pub created: Option<Timestamp>,
    /// When its present phase times out.
    pub deadline: Option<Timestamp>,
    /// When its drain turns forceful.
    pub drain_deadline: Option<Timestamp>,
}

impl Machine {
    pub fn fresh(set: SetId, now: Timestamp) -> Self {
        Self {
            id: None,
            set,
            phase: MachinePhase::Creating,
            phase_since: Some(now),
            is_deleting: false,
            node: NodeState::Unassigned,
            stage: Stage::Idle,
            stage_since: None,
            is_in_transfer: false,
            is_preserved: false,
            priority: DEFAULT_PRIORITY,
            created: Some(now),
            deadline: None,
            drain_deadline: None,
        }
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

    /// Whether it lets the health check replace another machine.
    pub fn is_calm(&self) -> bool {
        matches!(self.phase, MachinePhase::Running | MachinePhase::Unknown) || self.is_preserved
    }

    pub fn result(&self) -> Option<UpdateResult> {
        if let NodeState::Present { result, .. } = self.node {
            result
        } else {
            None
        }
    }

    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.deadline.is_some_and(|deadline| now > deadline)
    }

    /// Lower goes first.
    pub fn deletion_order(&self) -> (i64, bool, MachinePhase, Option<Timestamp>) {
        let phase = if self.phase == MachinePhase::Unknown {
            MachinePhase::CrashLoopBackOff
        } else {
            self.phase
        };
        (
            self.priority,
            phase > MachinePhase::Creating,
            phase.max(MachinePhase::Creating),
            self.created,
        )
    }

    /// The phase that the health check moves it to. `may_replace` is whether its siblings allow that.
    pub fn next_phase(&self, now: Timestamp, may_replace: bool) -> Option<MachinePhase> {
        let is_ready = match self.node {
            NodeState::Present { is_ready, .. } => is_ready,
            NodeState::Missing => Some(false),
            NodeState::Unassigned => None,
        };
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
                if is_ready == Some(true) =>
            {
                Some(MachinePhase::Running)
            }
            (MachinePhase::Running, _) if is_ready == Some(false) => Some(MachinePhase::Unknown),
            (MachinePhase::Unknown, _) if self.is_overdue(now) && may_replace => {
                Some(MachinePhase::Failed)
            }
            (MachinePhase::Pending, _) if self.is_overdue(now) && is_ready != Some(true) => {
                Some(MachinePhase::Failed)
            }
            _ => None,
        }
    }
}

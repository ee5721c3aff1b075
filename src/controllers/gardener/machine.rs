//! One Machine with its Node, and what the machine controller's health check makes of it.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::kinds;
use crate::controllers::{legacy::Context, nodes};
use crate::k8s::{Condition, Conditions, Object, View, duration};
use crate::problem::Problem;

const DEFAULT_PRIORITY: i64 = 3;

/// In the order in which a set deletes its surplus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Phase {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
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
    pub name: Option<String>,
    pub set: usize,
    pub phase: Phase,
    pub phase_since: Option<Timestamp>,
    pub is_deleting: bool,
    pub node_name: String,
    pub node: Node,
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
    pub message: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    in_place_update_timeout: String,
    drain_timeout: String,
    health_timeout: String,
    creation_timeout: String,
    disable_health_timeout: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    current_status: CurrentStatus,
    last_operation: LastOperation,
    conditions: Conditions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CurrentStatus {
    phase: Phase,
    last_update_time: Option<Timestamp>,
    preserve_expiry_time: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LastOperation {
    description: String,
}

impl Stage {
    fn of(condition: Option<&Condition>) -> Self {
        match condition.map(|condition| condition.reason.as_str()) {
            Some("SelectedForUpdate") => Self::Draining,
            Some("DrainSuccessful" | "ReadyForUpdate") => Self::Updating,
            Some("UpdateSuccessful") => Self::Successful,
            Some("UpdateFailed") => Self::Failed,
            _ => Self::Idle,
        }
    }
}

impl Machine {
    /// Without Nodes, the Machine's copy of the condition stands in for their labels.
    pub fn new(
        cx: &Context<'_>,
        object: &Object,
        set: usize,
        knows_nodes: bool,
    ) -> Result<Self, Problem> {
        let View::<Spec, Status> {
            metadata: meta,
            spec,
            status,
        } = object.decode()?;
        let CurrentStatus {
            phase,
            last_update_time: phase_since,
            preserve_expiry_time,
        } = status.current_status;
        let node_name = object.label("node").unwrap_or_default();
        let real = if knows_nodes {
            nodes::get(cx, node_name)?
        } else {
            None
        };
        // The health check copies the Node's conditions to the Machine.
        let condition = real
            .as_ref()
            .and_then(|node| node.status.conditions.get("InPlaceUpdate"))
            .or(status.conditions.get("InPlaceUpdate"));
        let (stage, stage_since) = (
            Stage::of(condition),
            condition.and_then(|condition| condition.last_transition_time),
        );
        let node = match &real {
            _ if node_name.is_empty() => Node::Unassigned,
            Some(node) => Node::Present {
                is_selected: node.object.label(kinds::SELECTED).is_some(),
                result: match node.object.label(kinds::RESULT) {
                    Some("successful") => Some(UpdateResult::Successful),
                    Some("failed") => Some(UpdateResult::Failed),
                    _ => None,
                },
                is_ready: node.status.conditions.get("Ready").map(Condition::is_true),
            },
            None if knows_nodes => Node::Missing,
            None => Node::Present {
                is_selected: matches!(stage, Stage::Draining | Stage::Updating | Stage::Failed),
                result: None,
                is_ready: None,
            },
        };
        let after = |since: Option<Timestamp>, timeout: &str, default_minutes| {
            Some(duration::after(
                since?,
                duration::parse(timeout).unwrap_or(SignedDuration::from_mins(default_minutes)),
            ))
        };
        let deadline = match phase {
            Phase::InPlaceUpdating => after(phase_since, &spec.in_place_update_timeout, 20),
            Phase::Unknown if !spec.disable_health_timeout => {
                after(phase_since, &spec.health_timeout, 10)
            }
            Phase::Pending => after(meta.creation_timestamp, &spec.creation_timeout, 20),
            _ => None,
        };
        let preserve = real
            .as_ref()
            .and_then(|node| node.meta.annotations.get(kinds::PRESERVE))
            .or(meta.annotations.get(kinds::PRESERVE));
        let reason = real
            .as_ref()
            .and_then(|node| node.meta.annotations.get(kinds::FAILED_REASON))
            .cloned();
        Ok(Self {
            name: Some(object.name.clone()),
            set,
            phase,
            phase_since,
            is_deleting: meta.is_deleting(),
            node_name: node_name.to_owned(),
            node,
            stage,
            stage_since,
            is_in_transfer: object.label(kinds::RESULT) == Some("successful"),
            is_preserved: preserve_expiry_time
                .map_or(preserve.is_some_and(|value| value != "false"), |expiry| {
                    expiry > cx.now
                }),
            priority: meta
                .annotations
                .get(kinds::PRIORITY)
                .and_then(|priority| priority.parse().ok())
                .unwrap_or(DEFAULT_PRIORITY),
            created: meta.creation_timestamp,
            deadline,
            drain_deadline: after(stage_since, &spec.drain_timeout, 120),
            message: reason
                .or(Some(status.last_operation.description))
                .filter(|text| !text.is_empty()),
        })
    }

    pub fn fresh(set: usize, now: Timestamp) -> Self {
        Self {
            name: None,
            set,
            phase: Phase::Creating,
            phase_since: Some(now),
            is_deleting: false,
            node_name: String::new(),
            node: Node::Unassigned,
            stage: Stage::Idle,
            stage_since: None,
            is_in_transfer: false,
            is_preserved: false,
            priority: DEFAULT_PRIORITY,
            created: Some(now),
            deadline: None,
            drain_deadline: None,
            message: None,
        }
    }

    pub fn is_available(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Available)
    }

    pub fn is_selected(&self) -> bool {
        matches!(
            self.node,
            Node::Present {
                is_selected: true,
                ..
            }
        )
    }

    pub fn result(&self) -> Option<UpdateResult> {
        if let Node::Present { result, .. } = self.node {
            result
        } else {
            None
        }
    }

    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.deadline.is_some_and(|deadline| now > deadline)
    }

    /// Lower goes first.
    pub fn deletion_order(&self) -> (i64, bool, Phase, Option<Timestamp>) {
        let phase = if self.phase == Phase::Unknown {
            Phase::CrashLoopBackOff
        } else {
            self.phase
        };
        (
            self.priority,
            phase > Phase::Creating,
            phase.max(Phase::Creating),
            self.created,
        )
    }

    /// The phase that the health check moves it to. `may_replace` is whether its siblings allow that.
    pub fn next_phase(&self, now: Timestamp, may_replace: bool) -> Option<Phase> {
        let is_ready = match self.node {
            Node::Present { is_ready, .. } => is_ready,
            Node::Missing => Some(false),
            Node::Unassigned => None,
        };
        match (self.phase, self.result()) {
            _ if self.is_deleting => None,
            (
                Phase::InPlaceUpdating | Phase::InPlaceUpdateFailed,
                Some(UpdateResult::Successful),
            ) => Some(Phase::InPlaceUpdateSuccessful),
            (Phase::InPlaceUpdating, Some(UpdateResult::Failed)) => {
                Some(Phase::InPlaceUpdateFailed)
            }
            (Phase::InPlaceUpdating, None) if self.is_overdue(now) => {
                Some(Phase::InPlaceUpdateFailed)
            }
            (Phase::InPlaceUpdateSuccessful | Phase::Unknown, _) if is_ready == Some(true) => {
                Some(Phase::Running)
            }
            (Phase::Running, _) if is_ready == Some(false) => Some(Phase::Unknown),
            (Phase::Unknown, _) if self.is_overdue(now) && may_replace => Some(Phase::Failed),
            (Phase::Pending, _) if self.is_overdue(now) && is_ready != Some(true) => {
                Some(Phase::Failed)
            }
            _ => None,
        }
    }
}

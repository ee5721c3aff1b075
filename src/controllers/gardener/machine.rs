//! Reads a Machine, with its Node.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::engine::{
    DEFAULT_PRIORITY, Machine, MachinePhase, NodeState, SetId, Stage, UpdateResult,
};
use super::kinds;
use crate::controllers::Context;
use crate::controllers::nodes::{self, Node};
use crate::engine::TargetId;
use crate::k8s::{Condition, Conditions, Object, View, duration};
use crate::problem::Problem;

/// What a Machine has that the engine does not need.
pub struct MachineText {
    pub node_name: String,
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
struct MachineStatus {
    current_status: CurrentStatus,
    last_operation: LastOperation,
    conditions: Conditions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CurrentStatus {
    phase: MachinePhase,
    last_update_time: Option<Timestamp>,
    preserve_expiry_time: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LastOperation {
    description: String,
}

/// Without Nodes, the Machine's copy of the condition stands in for their labels.
pub fn read(
    cx: &Context<'_>,
    object: &Object,
    (id, set): (TargetId, SetId),
    knows_nodes: bool,
) -> Result<(Machine, MachineText), Problem> {
    let View::<Spec, MachineStatus> {
        metadata: meta,
        spec,
        status,
    } = object.decode()?;
    let (current, node_name) = (
        &status.current_status,
        object.label("node").unwrap_or_default(),
    );
    let node = if knows_nodes {
        nodes::get(cx, node_name)?
    } else {
        None
    };
    let node_annotation = |key| node.as_ref()?.meta.annotations.get(key);
    // The health check copies the Node's conditions to the Machine.
    let of_node = node
        .as_ref()
        .and_then(|node| node.status.conditions.get("InPlaceUpdate"));
    let condition = of_node.or(status.conditions.get("InPlaceUpdate"));
    let (stage, stage_since) = (
        stage(condition),
        condition.and_then(|condition| condition.last_transition_time),
    );
    let preserve = node_annotation(kinds::PRESERVE).or(meta.annotations.get(kinds::PRESERVE));
    let priority = meta
        .annotations
        .get(kinds::PRIORITY)
        .and_then(|priority| priority.parse().ok());
    let machine = Machine {
        id: Some(id),
        set,
        phase: current.phase,
        phase_since: current.last_update_time,
        is_deleting: meta.is_deleting(),
        node: match &node {
            _ if node_name.is_empty() => NodeState::Unassigned,
            Some(node) => node_state(node),
            None if knows_nodes => NodeState::Missing,
            None => NodeState::Present {
                is_selected: matches!(stage, Stage::Draining | Stage::Updating | Stage::Failed),
                result: None,
                is_ready: None,
            },
        },
        stage,
        stage_since,
        is_in_transfer: object.label(kinds::RESULT) == Some("successful"),
        is_preserved: match current.preserve_expiry_time {
            Some(expiry) => expiry > cx.now,
            None => preserve.is_some_and(|value| value != "false"),
        },
        priority: priority.unwrap_or(DEFAULT_PRIORITY),
        created: meta.creation_timestamp,
        deadline: spec.deadline(current, meta.creation_timestamp),
        drain_deadline: after(stage_since, &spec.drain_timeout, 120),
    };
    let message =
        node_annotation(kinds::FAILED_REASON).unwrap_or(&status.last_operation.description);
    let text = MachineText {
        node_name: node_name.to_owned(),
        message: (!message.is_empty()).then(|| message.clone()),
    };
    Ok((machine, text))
}

fn stage(condition: Option<&Condition>) -> Stage {
    match condition.map(|condition| condition.reason.as_str()) {
        Some("SelectedForUpdate") => Stage::Draining,
        Some("DrainSuccessful" | "ReadyForUpdate") => Stage::Updating,
        Some("UpdateSuccessful") => Stage::Successful,
        Some("UpdateFailed") => Stage::Failed,
        _ => Stage::Idle,
    }
}

fn node_state(node: &Node<'_>) -> NodeState {
    NodeState::Present {
        is_selected: node.object.label(kinds::SELECTED).is_some(),
        result: match node.object.label(kinds::RESULT) {
            Some("successful") => Some(UpdateResult::Successful),
            Some("failed") => Some(UpdateResult::Failed),
            _ => None,
        },
        is_ready: node.status.conditions.get("Ready").map(Condition::is_true),
    }
}

fn after(since: Option<Timestamp>, timeout: &str, default_minutes: i64) -> Option<Timestamp> {
    let timeout = duration::parse(timeout).unwrap_or(SignedDuration::from_mins(default_minutes));
    Some(duration::after(since?, timeout))
}

impl Spec {
    /// When the machine's present phase times out.
    fn deadline(&self, current: &CurrentStatus, created: Option<Timestamp>) -> Option<Timestamp> {
        match current.phase {
            MachinePhase::InPlaceUpdating => {
                after(current.last_update_time, &self.in_place_update_timeout, 20)
            }
            MachinePhase::Unknown if !self.disable_health_timeout => {
                after(current.last_update_time, &self.health_timeout, 10)
            }
            MachinePhase::Pending => after(created, &self.creation_timeout, 20),
            _ => None,
        }
    }
}

//! Reads a Machine, with its Node.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::controller::Context;
use crate::controller::observation::quote;
use crate::engine::TargetId;
use crate::k8s::{Condition, Meta, Object, View};
use crate::problem::Problem;
use crate::projects::gardener::api::kinds;
use crate::projects::gardener::api::machine::{MachinePhase, MachineStatus, Settings};
use crate::projects::gardener::engine::{
    DEFAULT_PRIORITY, MARKED_PRIORITY, Machine, NodeState, Preservation, SetId, Simulated, Stage,
    UpdateResult,
};
use crate::projects::gardener::rollout::MachineText;
use crate::projects::nodes::{self, NODE, Node};

/// By name, when the autoscaler asked for a machine's deletion.
pub type Marks<'m> = HashMap<&'m str, Timestamp>;

/// Without Nodes, the Machine's copy of the condition stands in for their labels.
pub fn read(
    cx: &Context<'_>,
    object: &Object,
    (id, set): (TargetId, SetId),
    knows_nodes: bool,
    marks: &Marks<'_>,
) -> Result<(Machine, MachineText), Problem> {
    let View::<Settings, MachineStatus> {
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
    let asked = marks.get(object.name.as_str()).copied();
    let asked = asked.filter(|_| {
        !matches!(
            current.phase,
            MachinePhase::Failed | MachinePhase::Terminating
        )
    });
    let conditions = node
        .as_ref()
        .map_or(&status.conditions, |node| &node.status.conditions);
    let faults: Vec<String> = spec.faults(conditions).map(quote).collect();
    let machine = Machine {
        id,
        set,
        phase: current.phase,
        phase_since: current.last_update_time,
        is_deleting: meta.is_deleting(),
        node: match &node {
            _ if node_name.is_empty() => NodeState::Unassigned,
            Some(node) => node_state(cx, node, faults.is_empty()),
            None if knows_nodes => NodeState::Missing,
            None => NodeState::Present {
                is_selected: matches!(stage, Stage::Draining | Stage::Updating | Stage::Failed),
                result: None,
                is_healthy: None,
            },
        },
        stage,
        stage_since,
        is_in_transfer: object.label(kinds::RESULT) == Some("successful"),
        preservation: Preservation {
            expiry: current.preserve_expiry_time,
            is_requested: preserve.is_some_and(|value| {
                matches!(value.as_str(), "now" | "when-failed" | "auto-preserved")
            }),
            is_automatic: meta
                .annotations
                .get(kinds::PRESERVE)
                .is_some_and(|value| value == "auto-preserved"),
        },
        priority: asked
            .map(|_| MARKED_PRIORITY)
            .or(priority)
            .unwrap_or(DEFAULT_PRIORITY),
        marked: time(&meta, kinds::MARKED).or(asked),
        created: meta.creation_timestamp,
        timeouts: spec.timeouts(),
        simulated: Simulated::default(),
    };
    let message =
        node_annotation(kinds::FAILED_REASON).unwrap_or(&status.last_operation.description);
    let text = MachineText {
        node_name: node_name.to_owned(),
        message: (!message.is_empty()).then(|| message.clone()),
        ill_health: (!faults.is_empty()).then(|| faults.join(" ")),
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

fn node_state(cx: &Context<'_>, node: &Node<'_>, is_faultless: bool) -> NodeState {
    let conditions = &node.status.conditions;
    // A kubelet always reports more than Ready, but an early snapshot kept no more than that.
    let is_abridged = cx.store.is_listed(&NODE)
        && (conditions.0.iter()).all(|it| matches!(it.kind.as_str(), "Ready" | "InPlaceUpdate"));
    NodeState::Present {
        is_selected: node.object.label(kinds::SELECTED).is_some(),
        result: match node.object.label(kinds::RESULT) {
            Some("successful") => Some(UpdateResult::Successful),
            Some("failed") => Some(UpdateResult::Failed),
            _ => None,
        },
        is_healthy: match is_faultless {
            true => (conditions.is_true("Ready") && !is_abridged).then_some(true),
            false => Some(false),
        },
    }
}

/// The time in an annotation.
pub fn time(meta: &Meta, key: &str) -> Option<Timestamp> {
    meta.annotations.get(key)?.parse().ok()
}

/// Reads a deployment's list `name~time,...`. The controller gives a bare name the time of the last scaling.
pub fn marks(deployment: &Meta, now: Timestamp) -> Marks<'_> {
    let scaled = time(deployment, kinds::SCALED).unwrap_or(now);
    let list = deployment.annotations.get(kinds::TRIGGER_DELETION);
    let entries = list.into_iter().flat_map(|list| list.split(','));
    let marks = entries.filter_map(|entry| match entry.split_once('~') {
        Some((name, time)) => Some((name, time.parse().ok()?)),
        None => Some((entry, scaled)),
    });
    marks.collect()
}

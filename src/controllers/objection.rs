//! What a rollout's own status, or the hub around it, says against the targets' good news.

use jiff::Timestamp;

use crate::k8s::{Condition, Object, Store};
use crate::report::{Code, Finding};

pub struct Objection {
    pub weight: Weight,
    pub finding: Finding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    /// The controller's passes fail, though some writes may get through.
    Fails,
    /// Nothing is held up, but the rollout will not be complete unless someone acts.
    Withholds,
    /// The hub has yet to agree. With a time, the rollout is stuck once that lasts too long.
    Pending { since: Option<Timestamp> },
}

impl Objection {
    /// A condition by which the controller reports that it fails.
    pub fn failure(weight: Weight, rollout: &Object, condition: &Condition) -> Self {
        let message = format!("The hub reports a failure: {}", quote(condition));
        let fix = "Fix the error that the message reports. The controller retries automatically.";
        let finding = Finding::error(Code::HUB_REPORTS_FAILURE, message, fix)
            .since(condition.last_transition_time)
            .particular_to(&condition.reason);
        Self {
            weight,
            finding: finding.at(rollout, "status.conditions"),
        }
    }

    /// `but` is a sentence, starting in lower case, on what the status says instead.
    pub fn pending(rollout: &Object, but: &str, since: Option<Timestamp>) -> Self {
        let message = format!("The rollout's targets look done, but {but}");
        let fix = "Wait for the hub to update its status. If this continues, check that its controller runs.";
        Self {
            weight: Weight::Pending { since },
            finding: Finding::note(Code::HUB_DISAGREES, message, fix).at(rollout, "status"),
        }
    }

    /// Unless the condition is true, and of the generation that the hub has.
    pub fn unless_met(store: &Store, rollout: &Object, condition: &Condition) -> Option<Self> {
        if is_outdated(store, rollout, condition) {
            let but = format!(
                "its condition {} still describes generation {}.",
                condition.kind, condition.observed_generation
            );
            return Some(Self::pending(
                rollout,
                &but,
                rollout.meta().ok()?.spec_written(),
            ));
        }
        let but = format!("its condition {}", quote(condition));
        (!condition.is_true()).then(|| Self::pending(rollout, &but, None))
    }
}

/// Whether the condition is about an earlier spec than the hub's. An overlay does not count.
pub fn is_outdated(store: &Store, rollout: &Object, condition: &Condition) -> bool {
    let generation = store
        .as_on_hub(rollout)
        .meta()
        .unwrap_or_default()
        .generation;
    (1..generation).contains(&condition.observed_generation)
}

/// `Scheduled is False (Reason): the message.`
pub fn quote(condition: &Condition) -> String {
    let mut text = format!("{} is {:?}", condition.kind, condition.status);
    if !condition.reason.is_empty() {
        text += &format!(" ({})", condition.reason);
    }
    if !condition.message.is_empty() {
        text += &format!(": {}", condition.message.trim_end_matches(['.', '\n']));
    }
    text + "."
}

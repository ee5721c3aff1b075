//! What a model sees beside a rollout's stalls, where that bears on the phase or on a gate.

use jiff::Timestamp;

use crate::k8s::{Condition, Object, Store};
use crate::report::{Finding, SideEffect};

/// `Own` is the project's typed account of it, which one of its rules turns into a finding.
pub enum Observation<Own> {
    /// The input lacks something that the plan needs, so the phase is Unknown.
    Gap(Own),
    /// The rollout's own status, or the hub around it, speaks against what its targets say.
    Objection(Weight, Objection<Own>),
    Risk(Risk, Own),
}

pub enum Objection<Own> {
    /// The condition by which the controller reports that it fails.
    Failure(Condition),
    /// The targets look done. The sentence, in lower case, says what the status has instead.
    Disagreement(String),
    Own(Own),
}

/// What an objection does to the phase.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    /// The controller's passes fail, though some writes may get through.
    Fails,
    /// Nothing is held up, but the rollout will not be complete unless someone acts.
    Withholds,
    /// The hub has yet to agree. With a time, the rollout is stuck once that lasts too long.
    Pending { since: Option<Timestamp> },
}

/// Something that may happen on targets outside any wave. The gates count it.
pub struct Risk {
    pub effect: SideEffect,
    pub targets: Vec<String>,
}

impl Risk {
    pub fn new<S: ToString>(effect: SideEffect, targets: impl IntoIterator<Item = S>) -> Self {
        let targets = targets.into_iter().map(|name| name.to_string()).collect();
        Self { effect, targets }
    }

    /// Ties the risk to the finding that tells of it, so that waiving the finding accepts the risk.
    pub fn told_by(&self, mut finding: Finding) -> Finding {
        finding.side_effect = Some(self.effect);
        finding.targets(&self.targets)
    }
}

impl<Own> Observation<Own> {
    pub fn failure(weight: Weight, condition: &Condition) -> Self {
        Self::Objection(weight, Objection::Failure(condition.clone()))
    }

    /// `but` is a sentence, starting in lower case, on what the status says instead.
    pub fn pending(but: &str, since: Option<Timestamp>) -> Self {
        Self::Objection(
            Weight::Pending { since },
            Objection::Disagreement(but.into()),
        )
    }

    /// An objection, unless the condition is true and of the generation that the hub has.
    pub fn unless_met(store: &Store, rollout: &Object, condition: &Condition) -> Option<Self> {
        if is_outdated(store, rollout, condition) {
            let but = format!(
                "its condition {} still describes generation {}.",
                condition.kind, condition.observed_generation
            );
            return Some(Self::pending(&but, rollout.meta().ok()?.spec_written()));
        }
        let but = format!("its condition {}", quote(condition));
        (!condition.is_true()).then(|| Self::pending(&but, None))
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

//! One binding of a placement to a cluster, and what its conditions mean.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::engine::{Binding, BindingId, BindingReport, BindingState};
use super::overrides::Lists;
use super::placement::{Placement, without_false};
use crate::engine::{Revision, TargetId};
use crate::k8s::{Condition, Conditions, Meta, Object, View, duration};
use crate::problem::Problem;

const PREVIOUS_STATE: &str = "kubernetes-fleet.io/previous-binding-state";
/// Any other reason on a False condition makes a binding "broken", even a healthy one in mid-update.
const PENDING_REASONS: [&str; 4] = [
    "OverriddenPending",
    "WorkNotSynchronizedYet",
    "ApplyPending",
    "ResourceNotAvailableYet",
];
const UNTRACKABLE_REASONS: [&str; 2] = ["NotAllWorkAreAvailabilityTrackable", "WorkNotTrackable"];

pub struct StoredBinding {
    pub name: String,
    pub cluster: String,
    pub state: BindingState,
    pub snapshot: String,
    pub overrides: Lists,
    /// Only those of its present generation.
    pub conditions: Conditions,
    meta: Meta,
    apply_strategy: Value,
    failed_placement: Option<FailedPlacement>,
    last_event: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    state: BindingState,
    target_cluster: String,
    resource_snapshot_name: String,
    apply_strategy: Value,
    #[serde(flatten)]
    overrides: Lists,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BindingStatus {
    conditions: Conditions,
    failed_placements: Vec<FailedPlacement>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FailedPlacement {
    kind: String,
    name: String,
    condition: Condition,
}

impl StoredBinding {
    pub fn new(object: &Object) -> Result<Self, Problem> {
        let View::<Spec, BindingStatus> {
            metadata: meta,
            spec,
            status,
        } = object.decode()?;
        let mut conditions = status.conditions;
        let transitions = conditions
            .0
            .iter()
            .filter_map(|condition| condition.last_transition_time);
        let last_event = transitions
            .chain(meta.creation_timestamp)
            .chain(meta.spec_written())
            .max();
        conditions
            .0
            .retain(|condition| condition.observed_generation == meta.generation);
        Ok(Self {
            name: object.name.clone(),
            cluster: spec.target_cluster,
            state: spec.state,
            snapshot: spec.resource_snapshot_name,
            overrides: spec.overrides,
            conditions,
            meta,
            apply_strategy: without_false(spec.apply_strategy),
            failed_placement: status.failed_placements.into_iter().next(),
            last_event,
        })
    }

    /// As the engine reads it, before it is compared with a snapshot.
    pub fn slim(&self, id: BindingId, cluster: TargetId, placement: &Placement) -> Binding {
        Binding {
            id,
            cluster,
            state: self.state,
            was_bound: self
                .meta
                .annotations
                .get(PREVIOUS_STATE)
                .is_some_and(|state| state == "Bound"),
            deleted: self.meta.deletion_timestamp,
            has_finalizer: !self.meta.finalizers.is_empty(),
            is_outdated: false,
            wanted: Revision::default(),
            has_apply_strategy: self.apply_strategy == placement.apply_strategy,
            report: self.report(placement),
            last_event: self.last_event,
        }
    }

    fn report(&self, placement: &Placement) -> BindingReport {
        let available = self.conditions.get("Available");
        let available_since = available.and_then(|available| available.last_transition_time);
        let is_untrackable = available.is_some_and(|available| {
            available.is_true() && UNTRACKABLE_REASONS.contains(&available.reason.as_str())
        });
        let not_applied = self
            .conditions
            .get("Applied")
            .filter(|applied| applied.is_false() && self.failed_placement.is_some());
        let failure = self
            .fault("Overridden")
            .or(self.fault("WorkSynchronized"))
            .or(not_applied);
        BindingReport {
            is_available: available.is_some_and(Condition::is_true),
            available_since,
            waits_until: available_since
                .filter(|_| is_untrackable)
                .map(|since| duration::after(since, placement.waiting_period)),
            diff_reported: self.conditions.get("DiffReported").map(Condition::is_true),
            is_broken: ["Overridden", "WorkSynchronized", "Applied", "Available"]
                .iter()
                .any(|kind| self.fault(kind).is_some()),
            has_failed: failure.is_some(),
            failed_since: failure.and_then(|failure| failure.last_transition_time),
        }
    }

    fn fault(&self, kind: &str) -> Option<&Condition> {
        let is_fault = |condition: &&Condition| {
            condition.is_false() && !PENDING_REASONS.contains(&condition.reason.as_str())
        };
        self.conditions.get(kind).filter(is_fault)
    }

    /// The member's own words: on the first object that failed, or else on the whole binding.
    pub fn trouble(&self) -> Option<String> {
        let Some(FailedPlacement {
            kind,
            name,
            condition,
        }) = &self.failed_placement
        else {
            let mut conditions = self.conditions.0.iter();
            return Some(
                conditions
                    .find(|condition| condition.is_false() && !condition.message.is_empty())?
                    .message
                    .clone(),
            );
        };
        // The member may quote a value, and mwrs never sees the Secret to recognise it.
        let message = if kind == "Secret" {
            &condition.reason
        } else {
            &condition.message
        };
        Some(format!("{kind} {name}: {message}"))
    }
}

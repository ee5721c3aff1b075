//! One binding of a placement to a cluster, and what its conditions mean.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::overrides::Lists;
use super::placement::without_false;
use crate::k8s::{Condition, Conditions, Object, View, duration};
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum State {
    #[default]
    Scheduled,
    Bound,
    Unscheduled,
}

#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub cluster: String,
    pub state: State,
    pub was_bound: bool,
    pub deleted: Option<Timestamp>,
    pub has_finalizer: bool,
    pub snapshot: String,
    pub overrides: Lists,
    pub apply_strategy: Value,
    pub is_outdated: bool,
    /// Only those of its present generation.
    pub conditions: Conditions,
    /// The first object that did not apply or is not available, with the member's message.
    pub failure: Option<String>,
    pub last_event: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    state: State,
    target_cluster: String,
    resource_snapshot_name: String,
    apply_strategy: Value,
    #[serde(flatten)]
    overrides: Lists,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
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

impl Binding {
    pub fn new(object: &Object) -> Result<Self, Problem> {
        let View::<Spec, Status> {
            metadata: meta,
            spec,
            mut status,
        } = object.decode()?;
        let transitions = status
            .conditions
            .0
            .iter()
            .filter_map(|condition| condition.last_transition_time);
        let last_event = transitions
            .chain(meta.creation_timestamp)
            .chain(meta.spec_written())
            .max();
        status
            .conditions
            .0
            .retain(|condition| condition.observed_generation == meta.generation);
        let failure = status.failed_placements.first().map(|failed| {
            // The member may quote a value, and mwrs never sees the Secret to recognise it.
            let message = if failed.kind == "Secret" {
                &failed.condition.reason
            } else {
                &failed.condition.message
            };
            format!("{} {}: {message}", failed.kind, failed.name)
        });
        Ok(Self {
            name: object.name.clone(),
            cluster: spec.target_cluster,
            state: spec.state,
            was_bound: meta
                .annotations
                .get(PREVIOUS_STATE)
                .is_some_and(|state| state == "Bound"),
            deleted: meta.deletion_timestamp,
            has_finalizer: !meta.finalizers.is_empty(),
            snapshot: spec.resource_snapshot_name,
            overrides: spec.overrides,
            apply_strategy: without_false(spec.apply_strategy),
            is_outdated: false,
            conditions: status.conditions,
            failure,
            last_event,
        })
    }

    /// Bound, and not being deleted.
    pub fn is_live(&self) -> bool {
        self.state == State::Bound && self.deleted.is_none()
    }

    /// When the waiting period for resources whose availability cannot be tracked ends.
    pub fn waits_until(&self, period: SignedDuration) -> Option<Timestamp> {
        let available = self
            .conditions
            .get("Available")
            .filter(|c| c.is_true() && UNTRACKABLE_REASONS.contains(&c.reason.as_str()))?;
        Some(duration::after(available.last_transition_time?, period))
    }

    pub fn is_ready(&self, period: SignedDuration, now: Timestamp) -> bool {
        self.conditions.is_true("DiffReported")
            || (self.conditions.is_true("Available")
                && self.waits_until(period).is_none_or(|end| now > end))
    }

    fn fault(&self, kind: &str) -> Option<&Condition> {
        self.conditions.get(kind).filter(|condition| {
            condition.is_false() && !PENDING_REASONS.contains(&condition.reason.as_str())
        })
    }

    pub fn is_broken(&self) -> bool {
        ["Overridden", "WorkSynchronized", "Applied", "Available"]
            .iter()
            .any(|kind| self.fault(kind).is_some())
    }

    pub fn is_diff_only(&self) -> bool {
        self.conditions.get("DiffReported").is_some()
    }

    /// The condition that shows a real failure, as opposed to work under way.
    pub fn failed(&self) -> Option<&Condition> {
        let not_applied = self
            .conditions
            .get("Applied")
            .filter(|applied| applied.is_false() && self.failure.is_some());
        self.fault("Overridden")
            .or_else(|| self.fault("WorkSynchronized"))
            .or(not_applied)
    }

    /// Any write raises the generation, which voids the conditions.
    pub fn touch(&mut self) {
        self.conditions.0.clear();
    }
}

//! One binding of a placement to a cluster, and what its conditions mean.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::engine::{Binding, BindingId, BindingReport, BindingState};
use super::overrides::OverrideLists;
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

#[derive(Default)]
pub struct StoredBinding {
    pub is_predicted: bool,
    /// The evicted cluster whose binding must go before the scheduler makes this one.
    pub replaces: Option<String>,
    pub name: String,
    pub cluster: String,
    pub state: BindingState,
    /// Whether the binding was Bound before it became Unscheduled.
    pub was_bound: bool,
    /// The scheduler's scores for topology spread, then for affinity.
    pub score: (i64, i64),
    pub snapshot: String,
    pub overrides: OverrideLists,
    /// The conditions of the present generation only.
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
    cluster_decision: Value,
    #[serde(flatten)]
    overrides: OverrideLists,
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
        let score = |key| {
            spec.cluster_decision["clusterScore"][key]
                .as_i64()
                .unwrap_or(0)
        };
        Ok(Self {
            was_bound: (meta.annotations.get(PREVIOUS_STATE)).is_some_and(|it| it == "Bound"),
            // `priorityScore` is the API's name for the topology spread score.
            score: (score("priorityScore"), score("affinityScore")),
            is_predicted: false,
            replaces: None,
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

    /// A binding that the scheduler has yet to create. Its name will end in random characters.
    pub fn predicted(placement: &Placement, cluster: String) -> Self {
        Self {
            name: format!("{:.26}-{cluster:.27}-", placement.object.name),
            cluster,
            apply_strategy: placement.apply_strategy.clone(),
            is_predicted: true,
            ..Self::default()
        }
    }

    pub fn is_deleting(&self) -> bool {
        self.meta.is_deleting()
    }

    /// Whether the scheduler counts the binding.
    pub fn is_placed(&self) -> bool {
        self.state != BindingState::Unscheduled && !self.is_deleting()
    }

    /// The binding as the engine reads it, before it is compared with a snapshot.
    pub fn for_engine(&self, id: BindingId, cluster: TargetId, placement: &Placement) -> Binding {
        Binding {
            id,
            cluster,
            state: self.state,
            was_bound: self.was_bound,
            deleted: self.meta.deletion_timestamp,
            has_finalizer: self.is_predicted || !self.meta.finalizers.is_empty(),
            is_unreachable: false,
            refresh: None,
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
            is_unanswered: (self.conditions.get("Applied"))
                .is_some_and(|it| it.is_false() && it.reason == "ApplyInProgress"),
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
        // The member may quote a value, and the input need not hold the Secret to recognise it.
        let message = if kind == "Secret" {
            &condition.reason
        } else {
            &condition.message
        };
        Some(format!("{kind} {name}: {message}"))
    }
}

//! What the rollout controller reads of one binding.

use jiff::Timestamp;
use serde::Deserialize;

use crate::engine::{Revision, TargetId, index};

index!(
    /// One of the bindings that were loaded.
    BindingId
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum BindingState {
    #[default]
    Scheduled,
    Bound,
    Unscheduled,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub id: BindingId,
    pub cluster: TargetId,
    pub state: BindingState,
    pub was_bound: bool,
    pub deleted: Option<Timestamp>,
    pub has_finalizer: bool,
    pub is_outdated: bool,
    /// The snapshot and the overrides that the binding should have.
    pub wanted: Revision,
    pub has_apply_strategy: bool,
    pub report: BindingReport,
    pub last_event: Option<Timestamp>,
    /// Whether its member agent's heartbeat is too old.
    pub is_unreachable: bool,
    /// The conditions that the hub is about to write by itself, and when.
    pub refresh: Option<(Timestamp, BindingReport)>,
}

/// What the conditions of its present generation say.
#[derive(Clone, Copy, Default)]
pub struct BindingReport {
    pub is_available: bool,
    pub available_since: Option<Timestamp>,
    /// When the waiting period for resources whose availability cannot be tracked ends.
    pub waits_until: Option<Timestamp>,
    /// `DiffReported`, where the binding only reports differences.
    pub diff_reported: Option<bool>,
    /// Whether the controller sees a fault. Even some steps of a healthy update look like one.
    pub is_broken: bool,
    /// Whether the member agent has yet to report on the binding.
    pub is_unanswered: bool,
    /// Whether there is a real failure, as opposed to work under way.
    pub has_failed: bool,
    pub failed_since: Option<Timestamp>,
}

impl Binding {
    /// Whether the binding is Bound, and not being deleted.
    pub fn is_live(&self) -> bool {
        self.state == BindingState::Bound && self.deleted.is_none()
    }

    pub fn is_waiting(&self, now: Timestamp) -> bool {
        self.report.waits_until.is_some_and(|end| now <= end)
    }

    pub fn is_ready(&self, now: Timestamp) -> bool {
        self.report.diff_reported == Some(true)
            || (self.report.is_available && !self.is_waiting(now))
    }

    pub fn is_serving(&self) -> bool {
        !self.report.is_broken && self.report.diff_reported.is_none()
    }

    /// Any write raises the generation, which voids the conditions.
    pub fn touch(&mut self) {
        self.report = BindingReport::default();
        self.refresh = None;
    }

    /// Gives the binding new resources, which the hub then marks as being applied.
    pub fn rewrite(&mut self, now: Timestamp) {
        self.touch();
        let applying = BindingReport {
            is_broken: true,
            is_unanswered: true,
            ..BindingReport::default()
        };
        (self.state, self.is_outdated) = (BindingState::Bound, false);
        (self.refresh, self.last_event) = (Some((now, applying)), Some(now));
    }
}

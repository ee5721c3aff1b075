//! One ManifestWork, slimmed to what the engine reads, and its rollout status.

use jiff::Timestamp;

use crate::engine::{TargetStatus, Workload, index};
use crate::k8s::{Conditions, Truth};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::strategy::Observed;
use crate::projects::ocm::work::DeltaId;

index!(
    /// An entry of `spec.placementRefs`.
    RefId
);

index!(
    /// One of the ManifestWorks that were loaded.
    WorkId
);

/// A condition, without its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentReport {
    pub status: Truth,
    pub generation: i64,
    pub since: Timestamp,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Reports {
    pub applied: Option<AgentReport>,
    pub available: Option<AgentReport>,
    pub progressing: Option<AgentReport>,
    pub degraded: Option<AgentReport>,
    pub complete: Option<AgentReport>,
}

/// A rule that the agent cannot evaluate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RuleError {
    Other,
    /// The hub takes a failing Progressing rule for a success.
    OfProgressing,
}

/// Which labels a work has besides the owner and the ref.
#[derive(Clone, Copy, Debug)]
pub struct ExtraLabels {
    pub none: bool,
    pub same_as_replica_set: bool,
}

impl ExtraLabels {
    /// A release wants one or the other, and finds that on a work that it has written.
    pub const AS_WANTED: Self = Self {
        none: true,
        same_as_replica_set: true,
    };
}

#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// A work has no id if the engine created it, or a stand-in for its agent has reported on it.
    pub id: Option<WorkId>,
    /// Whether the work has the ManifestWorkReplicaSet's name, but not its owner label.
    pub is_foreign: bool,
    pub has_set_name: bool,
    /// The first placementRef with the name in its ref label.
    pub reference: Option<RefId>,
    pub is_up_to_date: bool,
    pub extra_labels: ExtraLabels,
    pub fate: Workload,
    pub generation: i64,
    pub created: Timestamp,
    /// When its spec was last written, where that is known.
    pub written: Option<Timestamp>,
    pub deleted: Option<Timestamp>,
    pub has_finalizer: bool,
    pub reports: Reports,
    pub rule_error: Option<RuleError>,
    /// How the work gets the template, or got it.
    pub delta: DeltaId,
    /// Whether a broken pod keeps a StatefulSet from taking the template.
    pub is_wedged: bool,
}

pub fn is(report: Option<AgentReport>, status: Truth) -> bool {
    report.is_some_and(|report| report.status == status)
}

impl Reports {
    pub fn new(conditions: &Conditions) -> Self {
        let report = |kind| {
            conditions.get(kind).map(|condition| AgentReport {
                status: condition.status,
                generation: condition.observed_generation,
                since: condition.last_transition_time.unwrap_or_default(),
            })
        };
        Self {
            applied: report("Applied"),
            available: report("Available"),
            progressing: report("Progressing"),
            degraded: report("Degraded"),
            complete: report("Complete"),
        }
    }

    fn last_transition(&self) -> Option<Timestamp> {
        let all = [
            self.applied,
            self.available,
            self.progressing,
            self.degraded,
        ];
        all.into_iter().flatten().map(|report| report.since).max()
    }
}

impl Work {
    /// The status before any deadline, and the time that deadline and soak run from.
    pub fn observed(&self, release: Release) -> Observed {
        let (status, since) = if release.reads_progressing() {
            self.by_progressing(release)
        } else {
            self.by_availability()
        };
        Observed { status, since }
    }

    fn by_availability(&self) -> (TargetStatus, Timestamp) {
        let Reports {
            applied,
            available,
            progressing,
            degraded,
            ..
        } = self.reports;
        let is_progressing = is(progressing, Truth::True);
        match applied {
            None => (TargetStatus::ToApply, self.created),
            Some(applied) if applied.status == Truth::False && !is_progressing => {
                (TargetStatus::Failed, applied.since)
            }
            _ if is(available, Truth::True) => (TargetStatus::Succeeded, self.created),
            Some(applied) if is(degraded, Truth::True) => (TargetStatus::Failed, applied.since),
            _ if is(applied, Truth::True) || is_progressing => {
                (TargetStatus::Progressing, self.created)
            }
            _ => (TargetStatus::ToApply, self.created),
        }
    }

    fn by_progressing(&self, release: Release) -> (TargetStatus, Timestamp) {
        let Reports {
            applied,
            progressing,
            degraded,
            ..
        } = self.reports;
        let is_applied = !release.needs_current_applied() || is(self.current(applied), Truth::True);
        let is_ready = is_applied && degraded == self.current(degraded);
        let Some(progressing) = self.current(progressing).filter(|_| is_ready) else {
            return (TargetStatus::ToApply, self.created);
        };
        match (progressing.status, degraded) {
            (Truth::True, Some(degraded)) if degraded.status == Truth::True => {
                (TargetStatus::Failed, degraded.since)
            }
            (Truth::False, _) => (TargetStatus::Succeeded, progressing.since),
            _ => (TargetStatus::Progressing, progressing.since),
        }
    }

    pub fn current(&self, report: Option<AgentReport>) -> Option<AgentReport> {
        report.filter(|report| report.generation == self.generation)
    }

    /// Whether the agent has said anything about the work's present spec.
    pub fn is_reported(&self) -> bool {
        // An agent that gives no generation cannot be caught lagging.
        let report = self.reports.applied.or(self.reports.progressing);
        report.is_some_and(|report| report.generation == self.generation || report.generation == 0)
    }

    /// The rollout's own, and not being deleted.
    pub fn is_live(&self) -> bool {
        !self.is_foreign && self.deleted.is_none()
    }

    /// The hub does not see an outdated work at all.
    pub fn is_seen_by(&self, reference: RefId) -> bool {
        self.is_up_to_date && !self.is_foreign && self.reference == Some(reference)
    }

    pub fn last_event(&self) -> Timestamp {
        let times = [self.written, self.deleted, self.reports.last_transition()];
        times
            .into_iter()
            .flatten()
            .fold(self.created, Timestamp::max)
    }
}

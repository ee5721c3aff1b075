//! One ManifestWork, slimmed to what the engine reads, and its rollout status.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;

use super::{Release, template};
use crate::k8s::{Condition, Conditions, Ignored, Object, Truth, View};
use crate::report::{Status, Workload};

/// A condition, without its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    pub status: Truth,
    pub generation: i64,
    pub since: Timestamp,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Reports {
    pub applied: Option<Report>,
    pub available: Option<Report>,
    pub progressing: Option<Report>,
    pub degraded: Option<Report>,
}

/// Which labels a work has besides the owner and the ref.
#[derive(Clone, Copy, Debug)]
pub struct Extras {
    pub none: bool,
    pub same_as_replica_set: bool,
}

#[derive(Clone, Debug)]
pub struct Work {
    /// `None` if the engine created it.
    pub object: Option<Arc<Object>>,
    /// It has the ManifestWorkReplicaSet's name, but not its owner label.
    pub is_foreign: bool,
    pub has_set_name: bool,
    /// The first placementRef with the name in its ref label.
    pub reference: Option<usize>,
    pub is_up_to_date: bool,
    pub extras: Extras,
    pub fate: Workload,
    pub generation: i64,
    pub created: Timestamp,
    /// When its spec was last written, where that is known.
    pub written: Option<Timestamp>,
    pub deleted: Option<Timestamp>,
    pub has_finalizer: bool,
    pub reports: Reports,
}

pub fn is(report: Option<Report>, status: Truth) -> bool {
    report.is_some_and(|report| report.status == status)
}

impl Reports {
    pub fn new(conditions: &Conditions) -> Self {
        let report = |kind| {
            conditions.get(kind).map(|condition| Report {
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
        }
    }

    pub fn last_transition(&self) -> Option<Timestamp> {
        [
            self.applied,
            self.available,
            self.progressing,
            self.degraded,
        ]
        .into_iter()
        .flatten()
        .map(|r| r.since)
        .max()
    }
}

impl Work {
    /// The status before any deadline, and the clock that deadline and soak run from.
    #[inline]
    pub fn status(&self, release: Release) -> (Status, Timestamp) {
        let Reports {
            applied,
            available,
            progressing,
            degraded,
        } = self.reports;
        if !release.reads_progressing() {
            return match applied {
                None => (Status::ToApply, self.created),
                Some(applied)
                    if applied.status == Truth::False && !is(progressing, Truth::True) =>
                {
                    (Status::Failed, applied.since)
                }
                _ if is(available, Truth::True) => (Status::Succeeded, self.created),
                Some(applied) if is(degraded, Truth::True) => (Status::Failed, applied.since),
                _ if is(applied, Truth::True) || is(progressing, Truth::True) => {
                    (Status::Progressing, self.created)
                }
                _ => (Status::ToApply, self.created),
            };
        }
        let is_ready = (!release.needs_current_applied() || is(self.current(applied), Truth::True))
            && degraded.is_none_or(|degraded| degraded.generation == self.generation);
        match (self.current(progressing).filter(|_| is_ready), degraded) {
            (None, _) => (Status::ToApply, self.created),
            (
                Some(Report {
                    status: Truth::True,
                    ..
                }),
                Some(Report {
                    status: Truth::True,
                    since,
                    ..
                }),
            ) => (Status::Failed, since),
            (
                Some(Report {
                    status: Truth::False,
                    since,
                    ..
                }),
                _,
            ) => (Status::Succeeded, since),
            (Some(Report { since, .. }), _) => (Status::Progressing, since),
        }
    }

    fn current(&self, report: Option<Report>) -> Option<Report> {
        report.filter(|report| report.generation == self.generation)
    }

    /// Whether the agent has said anything about the work's present spec.
    pub fn is_reported(&self) -> bool {
        // An agent that gives no generation cannot be caught lagging.
        let report = self.reports.applied.or(self.reports.progressing);
        report.is_some_and(|report| report.generation == self.generation || report.generation == 0)
    }

    pub fn last_event(&self) -> Timestamp {
        [self.written, self.deleted, self.reports.last_transition()]
            .into_iter()
            .flatten()
            .fold(self.created, Timestamp::max)
    }

    /// The agent's own words on what is wrong or under way, the failing manifest first.
    pub fn agent_message(&self) -> Option<String> {
        let status = self.object.as_ref()?.decode_head::<Head>().ok()?.status;
        let manifests = &status.resource_status.manifests;
        [
            ("Applied", false),
            ("Degraded", true),
            ("Available", false),
            ("Progressing", true),
        ]
        .into_iter()
        .find_map(|(kind, bad)| {
            let words = |conditions: &Conditions| {
                let condition = conditions
                    .get(kind)
                    .filter(|condition| condition.is_true() == bad)?;
                [&condition.message, &condition.reason]
                    .into_iter()
                    .find(|text| !text.is_empty())
                    .cloned()
            };
            let overall = words(&status.conditions)?;
            let of_manifest = manifests.iter().find_map(
                |ManifestStatus {
                     resource_meta: at,
                     conditions,
                 }| {
                    Some(format!(
                        "{}: {}",
                        template::title(&at.kind, &at.namespace, &at.name),
                        words(conditions)?
                    ))
                },
            );
            of_manifest.or(Some(overall).filter(|text| text != "ConditionRulesAggregated"))
        })
    }

    pub fn conditions(&self) -> Vec<Condition> {
        self.object
            .as_ref()
            .and_then(|object| object.decode_head::<Head>().ok())
            .map(|head| head.status.conditions.0)
            .unwrap_or_default()
    }
}

pub type Head = View<Ignored, WorkStatus>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkStatus {
    pub conditions: Conditions,
    resource_status: ResourceStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceStatus {
    manifests: Vec<ManifestStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ManifestStatus {
    resource_meta: ResourceMeta,
    conditions: Conditions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceMeta {
    kind: String,
    namespace: String,
    name: String,
}

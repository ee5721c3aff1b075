//! Each cluster's status, and the reason for it.

use std::rc::Rc;

use jiff::Timestamp;

use super::setup::{Mode, RefSetup};
use super::state::ReplicaSetEngine;
use super::work::{RefId, RuleError, Work, is};
use crate::engine::{Progress, State, TargetId, TargetStatus};
use crate::k8s::{Truth, duration};
use crate::projects::ocm::replica_set::vocabulary::Reason;

pub type ClusterState = State<Reason, Detail>;

#[derive(Clone)]
pub struct Detail {
    pub reference: Option<RefId>,
    pub work: Option<Rc<Work>>,
    /// When its soak ends or its deadline passes.
    pub timer: Option<Timestamp>,
}

struct Survey<'e> {
    before: &'e ReplicaSetEngine,
    after: &'e ReplicaSetEngine,
    now: Timestamp,
    last_event: Option<Timestamp>,
}

/// By cluster: its works that go, then a row for each ref that selects it.
pub fn targets(
    before: &ReplicaSetEngine,
    after: &ReplicaSetEngine,
    now: Timestamp,
) -> Vec<ClusterState> {
    let survey = Survey {
        before,
        after,
        now,
        last_event: before.last_event(now),
    };
    let mut rows = Vec::new();
    for cluster in before.clusters() {
        rows.extend(
            survey
                .own_works(cluster)
                .filter_map(|work| survey.removal(cluster, work)),
        );
        if before.setup.mode != Mode::Deleting {
            rows.extend(
                before
                    .refs_of(cluster)
                    .filter(|(id, reference)| reference.first == *id)
                    .filter_map(|reference| survey.selected(cluster, reference)),
            );
        }
    }
    for row in &mut rows {
        row.is_unreachable = before.unreachable[row.id];
    }
    rows
}

impl Survey<'_> {
    fn own_works(&self, cluster: TargetId) -> impl Iterator<Item = &Rc<Work>> {
        self.before.works[cluster]
            .iter()
            .filter(|work| !work.is_foreign)
    }

    /// If the work is terminating for good, or the wave deletes it.
    fn removal(&self, cluster: TargetId, work: &Rc<Work>) -> Option<ClusterState> {
        let setup = &self.before.setup;
        let survives = self.after.works[cluster]
            .iter()
            .any(|later| later.id == work.id && later.deleted.is_none());
        let reason = match work.reference {
            _ if setup.mode == Mode::Deleting => Reason::RolloutDeleted,
            _ if survives => return None,
            None => Reason::RefRemoved,
            Some(id) if setup.refs[id].groups.selects(cluster) => return None,
            Some(_) => Reason::LeftPlacement,
        };
        let progress = Progress::Released {
            since: work.deleted,
        };
        let detail = Detail {
            reference: work.reference,
            work: Some(work.clone()),
            timer: None,
        };
        Some(State {
            since: work.deleted,
            ..State::new(cluster, (TargetStatus::Removing, reason, progress), detail)
        })
    }

    fn selected(
        &self,
        cluster: TargetId,
        (id, reference): (RefId, &RefSetup),
    ) -> Option<ClusterState> {
        let works = self
            .own_works(cluster)
            .filter(|work| work.reference == Some(id));
        let work = works.max_by_key(|work| work.is_up_to_date);
        // Where the selection is not known, a work is the only sign of a target.
        let seems_selected = || {
            !reference.is_known() && work.is_some_and(|work| self.removal(cluster, work).is_none())
        };
        if !reference.groups.selects(cluster) && !seems_selected() {
            return None;
        }
        let reason = match work {
            Some(work) if work.is_up_to_date => return Some(self.current(cluster, id, work)),
            Some(_) => Reason::Outdated,
            None => Reason::Queued,
        };
        let detail = Detail {
            reference: Some(id),
            work: work.cloned(),
            timer: None,
        };
        Some(State::new(
            cluster,
            (TargetStatus::ToApply, reason, Progress::Queued),
            detail,
        ))
    }

    /// A cluster whose work has the template.
    fn current(&self, cluster: TargetId, id: RefId, work: &Rc<Work>) -> ClusterState {
        let (setup, reports) = (&self.before.setup, work.reports);
        let strategy = &setup.refs[id].strategy;
        let observed = work.observed(self.before.release);
        let standing = strategy.standing(observed, self.now);
        let (status, since) = (standing.status, Some(observed.since));
        let timer = strategy.timer(observed).map(|timer| timer.at);
        let applied_since = reports.applied.map(|report| report.since);
        // Before 1.2 a work that is not applied can count as a success, and so have had its turn.
        let not_applied = match status {
            TargetStatus::Succeeded => Progress::Failed,
            _ => Progress::Stopped,
        };
        let is_frozen = setup.is_frozen(work) && work.current(reports.complete).is_some();
        let rule_error = work
            .rule_error
            .filter(|_| self.before.release.reads_progressing());
        let own_deadline =
            (work.written.zip(strategy.deadline)).map(|(written, it)| duration::after(written, it));
        let has_time_left = observed.status == TargetStatus::Progressing
            && self.before.release.reads_progressing()
            && !self.before.unreachable[cluster]
            && own_deadline.is_some_and(|it| it > self.now);
        let (reason, progress, since) = match status {
            _ if work.deleted.is_some() => self.awaited(cluster, work),
            _ if work.is_reported() && is(reports.applied, Truth::False) => {
                (Reason::ApplyFailed, not_applied, applied_since)
            }
            _ if is_frozen && !work.is_reported() => (Reason::Frozen, not_applied, work.written),
            // The hub counts from the last release, and goes on by itself if this one becomes healthy.
            TargetStatus::TimeOut if has_time_left => (
                Reason::TimedOut,
                Progress::Working {
                    since: work.written,
                },
                timer,
            ),
            TargetStatus::TimeOut => (Reason::TimedOut, Progress::Failed, timer),
            _ if !work.is_reported() => self.awaited(cluster, work),
            TargetStatus::Failed => (Reason::Failed, Progress::Failed, since),
            TargetStatus::Succeeded if rule_error == Some(RuleError::OfProgressing) => {
                (Reason::RuleError, Progress::Failed, since)
            }
            TargetStatus::Succeeded if standing.is_active && strategy.soak.is_positive() => {
                (Reason::Soaking, Progress::Soaking, since)
            }
            TargetStatus::Succeeded if is(reports.degraded, Truth::True) => (
                Reason::Degraded,
                Progress::Succeeded,
                reports.degraded.map(|report| report.since),
            ),
            TargetStatus::Succeeded if rule_error.is_some() => {
                (Reason::RuleError, Progress::Succeeded, since)
            }
            TargetStatus::Succeeded => (Reason::Healthy, Progress::Succeeded, since),
            TargetStatus::Progressing if self.before.unreachable[cluster] => {
                (Reason::ClusterUnavailable, Progress::Stopped, since)
            }
            TargetStatus::Progressing => (
                Reason::Progressing,
                Progress::Working {
                    since: since.max(work.written),
                },
                since,
            ),
            _ if !setup.rules.progressing && is(reports.applied, Truth::True) => {
                (Reason::NoHealthRule, Progress::Delivered, applied_since)
            }
            _ => self.awaited(cluster, work),
        };
        let is_timed = reason == Reason::Soaking
            || matches!(status, TargetStatus::Progressing | TargetStatus::Failed);
        let detail = Detail {
            reference: Some(id),
            work: Some(work.clone()),
            timer: timer.filter(|_| is_timed),
        };
        State {
            since: since.filter(|time| *time > Timestamp::UNIX_EPOCH),
            ..State::new(cluster, (status, reason, progress), detail)
        }
    }

    /// A work on which its agent has yet to act.
    fn awaited(&self, cluster: TargetId, work: &Rc<Work>) -> (Reason, Progress, Option<Timestamp>) {
        // Without managedFields the time of an update is not known, only that it came no later.
        let since = work.deleted.or(work.written).or(self.last_event);
        match work.deleted {
            _ if self.before.unreachable[cluster] => {
                (Reason::ClusterUnavailable, Progress::Stopped, since)
            }
            Some(_) => (Reason::Terminating, Progress::Leaving { since }, since),
            None => (Reason::WaitingForAgent, Progress::Awaited { since }, since),
        }
    }
}

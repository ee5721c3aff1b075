//! Reads the engine's state and decisions as a status for each cluster, and a phase.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::engine::{Engine, Mode, Timers, Turn, Wave};
use super::vocabulary::Reason;
use super::work::{Work, is};
use crate::k8s::{Condition, Truth, duration};
use crate::report::{Phase, Status};

/// What is known beside the engine's state.
#[derive(Clone)]
pub struct Outlook {
    pub now: Timestamp,
    pub stuck_after: SignedDuration,
    /// For each cluster that is not available, its condition.
    pub outages: Vec<Option<Box<Condition>>>,
    pub has_health_rule: bool,
    /// The last time that the ManifestWorkReplicaSet itself is known to have changed.
    pub set_changed: Option<Timestamp>,
    /// At the end of a simulation no report is still to come.
    pub is_final: bool,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub cluster: usize,
    pub reference: Option<usize>,
    pub work: Option<&'a Work>,
    pub status: Status,
    pub reason: Reason,
    pub since: Option<Timestamp>,
    /// When its soak ends or its deadline passes.
    pub timer: Option<Timestamp>,
}

impl Row<'_> {
    pub fn is_queued(&self) -> bool {
        matches!(self.reason, Reason::Queued | Reason::Outdated)
    }

    pub fn is_in_flight(&self) -> bool {
        matches!(
            self.reason,
            Reason::Progressing | Reason::WaitingForAgent | Reason::Terminating
        )
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.status, Status::Failed | Status::TimeOut)
    }
}

pub struct Assessment<'a> {
    /// Before the wave.
    pub engine: &'a Engine,
    pub outlook: &'a Outlook,
    pub rows: Vec<Row<'a>>,
    pub wave: Wave,
    pub after: Engine,
    pub phase: Phase,
    /// The first timer that moves it on.
    pub wake: Option<Timestamp>,
    /// The latest thing known to have happened.
    pub last_event: Option<Timestamp>,
}

impl<'a> Assessment<'a> {
    pub fn new(engine: &'a Engine, outlook: &'a Outlook) -> Self {
        let mut after = engine.clone();
        let wave = after.settle(outlook.now);
        let past_timers = engine
            .timers(outlook.now)
            .map(|(time, _)| time)
            .filter(|time| *time <= outlook.now);
        let last_event = engine
            .works
            .iter()
            .flatten()
            .map(Work::last_event)
            .chain(past_timers)
            .chain(outlook.set_changed)
            .max();
        let mut this = Self {
            engine,
            outlook,
            rows: Vec::new(),
            wave,
            after,
            phase: Phase::Stuck,
            wake: None,
            last_event,
        };
        this.rows = this.rows_at(outlook.now);
        this.phase = if engine.setup.mode == Mode::Deleting {
            Phase::Deleting
        } else if this.wave.never_settles {
            Phase::Stuck
        } else if !this.wave.writes.is_empty() {
            Phase::Progressing
        } else if let Some(end) = this.end(&this.rows) {
            end
        } else {
            this.wake = this.first_useful_timer();
            let is_moving =
                this.wake.is_some() || (this.is_running() && this.has_flight(&this.rows));
            if is_moving {
                Phase::Progressing
            } else {
                Phase::Stuck
            }
        };
        this
    }

    pub fn name(&self, cluster: usize) -> &'a str {
        &self.engine.setup.clusters[cluster]
    }

    /// Whether the controller gets to every ref.
    fn is_running(&self) -> bool {
        !self.wave.turns.is_empty()
            && self
                .wave
                .turns
                .iter()
                .all(|turn| matches!(turn, Turn::Ran(_)))
    }

    fn has_flight(&self, rows: &[Row<'_>]) -> bool {
        !self.outlook.is_final && rows.iter().any(Row::is_in_flight)
    }

    /// The phase, if the rollout has come to an end.
    fn end(&self, rows: &[Row<'_>]) -> Option<Phase> {
        let selected = || rows.iter().filter(|row| row.status != Status::Removing);
        let all = |reasons: &[Reason]| selected().all(|row| reasons.contains(&row.reason));
        let has_failed = |row: &Row<'_>| {
            row.is_failure()
                || (row.reason == Reason::ApplyFailed && row.status == Status::Succeeded)
        };
        if selected().next().is_none()
            || self
                .engine
                .setup
                .refs
                .iter()
                .any(|reference| reference.selection.is_none())
        {
            None
        } else if all(&[Reason::Healthy, Reason::Degraded]) {
            Some(Phase::Complete)
        } else if all(&[Reason::Healthy, Reason::Degraded, Reason::NoHealthRule]) {
            Some(Phase::Delivered)
        } else {
            let is_over = !selected().any(Row::is_queued) && !self.has_flight(rows);
            (is_over && selected().any(has_failed)).then_some(Phase::CompleteWithFailures)
        }
    }

    /// Runs the clock forward with nobody reporting, to find a timer that leads somewhere.
    fn first_useful_timer(&self) -> Option<Timestamp> {
        let timers: BTreeSet<Timestamp> = self
            .engine
            .timers(self.outlook.now)
            .map(|(time, _)| time)
            .filter(|t| *t > self.outlook.now)
            .collect();
        if !self.rows.iter().any(Row::is_queued) {
            return timers
                .last()
                .copied()
                .filter(|time| self.end(&self.rows_at(*time)).is_some());
        }
        let mut future = self.engine.clone();
        timers
            .into_iter()
            .find(|time| !future.settle_up_to(*time, 0).writes.is_empty())
    }

    fn rows_at(&self, now: Timestamp) -> Vec<Row<'a>> {
        let setup = &self.engine.setup;
        let mut rows = Vec::new();
        for (cluster, slot) in self.engine.works.iter().enumerate() {
            let own = || slot.iter().filter(|work| !work.is_foreign);
            let row = |reference, work, status, reason, since| Row {
                cluster,
                reference,
                work,
                status,
                reason,
                since,
                timer: None,
            };
            for work in own() {
                rows.extend(self.removal(cluster, work).map(|why| {
                    row(
                        work.reference,
                        Some(work),
                        Status::Removing,
                        why,
                        work.deleted,
                    )
                }));
            }
            for (index, reference) in setup.refs.iter().enumerate() {
                let work = own()
                    .filter(|work| work.reference == Some(reference.label))
                    .max_by_key(|work| work.is_up_to_date);
                // Where the selection is not known, a work is the only sign of a target.
                let is_target = reference.group_of[cluster].is_some()
                    || (!reference.is_known()
                        && work.is_some_and(|work| self.removal(cluster, work).is_none()));
                if !is_target || reference.label != index || setup.mode == Mode::Deleting {
                    continue;
                }
                rows.push(match work {
                    Some(work) if work.is_up_to_date => self.current(cluster, index, work, now),
                    Some(_) => row(Some(index), work, Status::ToApply, Reason::Outdated, None),
                    None => row(Some(index), None, Status::ToApply, Reason::Queued, None),
                });
            }
        }
        rows
    }

    /// Why the work goes, if it is terminating for good or the wave deletes it.
    fn removal(&self, cluster: usize, work: &Work) -> Option<Reason> {
        let setup = &self.engine.setup;
        let is_same = |later: &&Work| {
            later.object.as_ref().map(std::sync::Arc::as_ptr)
                == work.object.as_ref().map(std::sync::Arc::as_ptr)
        };
        let survives = self.after.works[cluster]
            .iter()
            .filter(is_same)
            .any(|later| later.deleted.is_none());
        match work.reference {
            _ if setup.mode == Mode::Deleting => Some(Reason::RolloutDeleted),
            _ if survives => None,
            None => Some(Reason::RefRemoved),
            Some(index) => setup.refs[index].group_of[cluster]
                .is_none()
                .then_some(Reason::LeftPlacement),
        }
    }

    fn current(&self, cluster: usize, index: usize, work: &'a Work, now: Timestamp) -> Row<'a> {
        let strategy = &self.engine.setup.refs[index].strategy;
        let (status, clock) = work.status(self.engine.release);
        let entry = Timers::new(strategy, now).entry(cluster, (status, clock));
        let reports = work.reports;
        let is_down = self.outlook.outages[cluster].is_some();
        // Without managedFields the time of an update is not known, only that it came no later.
        let written = work
            .deleted
            .or(work.written)
            .or(self.last_event)
            .filter(|time| *time > Timestamp::UNIX_EPOCH);
        let waiting = |reason| match written {
            _ if is_down => (Reason::ClusterUnavailable, written),
            Some(time)
                if !self.outlook.is_final
                    && now.duration_since(time) < self.outlook.stuck_after =>
            {
                (reason, written)
            }
            _ => (Reason::AgentSilent, written),
        };
        let applied_since = reports.applied.map(|report| report.since);
        let (reason, since) = match entry.status {
            _ if work.deleted.is_some() => waiting(Reason::Terminating),
            _ if work.is_reported() && is(reports.applied, Truth::False) => {
                (Reason::ApplyFailed, applied_since)
            }
            Status::TimeOut => (
                Reason::TimedOut,
                strategy
                    .deadline
                    .map(|deadline| duration::after(clock, deadline)),
            ),
            _ if !work.is_reported() => waiting(Reason::WaitingForAgent),
            Status::Failed => (Reason::Failed, Some(clock)),
            Status::Succeeded if entry.is_active && strategy.soak.is_positive() => {
                (Reason::Soaking, Some(clock))
            }
            Status::Succeeded if is(reports.degraded, Truth::True) => {
                (Reason::Degraded, reports.degraded.map(|r| r.since))
            }
            Status::Succeeded => (Reason::Healthy, Some(clock)),
            Status::Progressing if is_down => (Reason::ClusterUnavailable, Some(clock)),
            Status::Progressing => (Reason::Progressing, Some(clock)),
            _ if !self.outlook.has_health_rule && is(reports.applied, Truth::True) => {
                (Reason::NoHealthRule, applied_since)
            }
            _ => waiting(Reason::WaitingForAgent),
        };
        let wait = match entry.status {
            Status::Succeeded => Some(strategy.soak).filter(|_| reason == Reason::Soaking),
            Status::Progressing | Status::Failed => strategy.deadline,
            _ => None,
        };
        let timer = wait.map(|wait| duration::after(clock, wait));
        let since = since.filter(|time| *time > Timestamp::UNIX_EPOCH);
        Row {
            cluster,
            reference: Some(index),
            work: Some(work),
            status: entry.status,
            reason,
            since,
            timer,
        }
    }

    /// The rows of one ref's selected clusters.
    pub fn rows_of(&self, reference: usize) -> impl Iterator<Item = &Row<'a>> {
        self.rows
            .iter()
            .filter(move |row| row.reference == Some(reference) && row.status != Status::Removing)
    }

    /// The agent's message, or what else the reason alone does not tell.
    pub fn detail(&self, row: &Row<'_>) -> Option<String> {
        match row.reason {
            Reason::ApplyFailed | Reason::Failed | Reason::TimedOut | Reason::Degraded => {
                row.work?.agent_message()
            }
            Reason::ClusterUnavailable => self.outlook.outages[row.cluster]
                .as_ref()
                .map(|c| c.message.clone())
                .filter(|text| !text.is_empty()),
            Reason::Soaking => Some(format!(
                "{} to go",
                crate::words::span(row.timer?.duration_since(self.outlook.now))
            )),
            _ => None,
        }
    }
}

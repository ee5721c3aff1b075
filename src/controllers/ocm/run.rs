//! The engine on a virtual clock, which jumps from one event to the next.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::agents::{Agent, Health, Rules};
use super::assess::Assessment;
use super::engine::{Cause, Engine, Write};
use super::plan::{self, Plan};
use super::vocabulary::Reason;
use crate::k8s::duration;
use crate::report::{Status, Verb, Wave};

/// A rollout that settles writes each cluster a few times at most.
const MOST_WRITES_PER_CLUSTER: usize = 8;

pub struct Run {
    pub engine: Engine,
    pub waves: Vec<Wave>,
    /// The time of the last event.
    pub now: Timestamp,
    /// The time of the last event that mattered.
    pub end: Timestamp,
    /// For each cluster, whether it took on the template in this run, or was doing so already.
    pub reached: Vec<bool>,
    agents: Vec<Agent>,
    rules: Rules,
    reports: BTreeMap<Timestamp, BTreeSet<usize>>,
}

impl Run {
    /// With `recover`, clusters that are in trouble at the start report again.
    pub fn new(plan: &Plan, agents: Vec<Agent>, recover: bool) -> Self {
        let now = plan.outlook.now;
        let mut run = Self {
            engine: plan.engine.clone(),
            waves: Vec::new(),
            now,
            end: now,
            reached: vec![false; agents.len()],
            agents,
            rules: Rules::of(&plan.set.template),
            reports: BTreeMap::new(),
        };
        // The first wave comes before any report, so it is the one that `plan` gives.
        let mut settles = run.wave();
        for row in Assessment::new(&plan.engine, &plan.outlook).rows {
            let is_troubled = row.reason.term().concern != crate::report::Concern::Routine;
            if row.is_in_flight() || (recover && is_troubled) {
                run.reached[row.cluster] |= row.reason != Reason::Terminating;
                run.expect(row.cluster);
            } else if row.status == Status::Removing {
                run.expect(row.cluster);
            }
        }
        let mut allowance = MOST_WRITES_PER_CLUSTER * (run.agents.len() + 1);
        while settles && run.advance() {
            let before = run.waves.len();
            settles = run.wave();
            let written: usize = run.waves[before..]
                .iter()
                .map(|wave| wave.actions.len())
                .sum();
            settles &= written <= allowance;
            allowance = allowance.saturating_sub(written);
        }
        if run.waves.iter().all(|wave| wave.actions.is_empty()) {
            run.waves.clear();
        }
        run
    }

    /// Lets the hub act, and tells whether its passes settled.
    fn wave(&mut self) -> bool {
        let wave = self.engine.settle(self.now);
        if wave.writes.is_empty() && !self.waves.is_empty() {
            return true;
        }
        let setup = self.engine.setup.clone();
        let ends: Vec<Option<Timestamp>> = wave
            .writes
            .iter()
            .map(|write| self.deliver(write, wave.never_settles))
            .collect();
        let group = |write: &Write| {
            let reference = &setup.refs[write.reference?];
            Some(&reference.groups[reference.group_of[write.cluster]?].key)
        };
        self.end = self.now;
        self.waves.push(Wave {
            actions: plan::actions(&setup, &wave.writes),
            start: self.now,
            end: ends
                .into_iter()
                .try_fold(self.now, |last, end| Some(last.max(end?))),
            groups: wave
                .writes
                .iter()
                .filter_map(group)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .cloned()
                .collect(),
        });
        // A cluster that was already Progressing keeps its old clock, and so can time out at once.
        if !wave.writes.is_empty()
            && setup
                .refs
                .iter()
                .any(|reference| reference.strategy.deadline.is_some())
        {
            self.reports.entry(self.now).or_default();
        }
        !wave.never_settles
    }

    /// Hands a write to its agent, and returns when that will report.
    fn deliver(&mut self, write: &Write, is_futile: bool) -> Option<Timestamp> {
        if write.cause == Cause::Labels {
            return Some(self.now);
        }
        self.reached[write.cluster] |= write.verb != Verb::Delete;
        self.expect(write.cluster)
            .filter(|_| !is_futile)
            .inspect(|_| {
                let works = self.engine.works[write.cluster].iter_mut();
                for work in works.filter(|work| {
                    work.is_up_to_date && work.deleted.is_none() && work.written == Some(self.now)
                }) {
                    self.rules.start(work, self.now);
                }
            })
    }

    fn expect(&mut self, cluster: usize) -> Option<Timestamp> {
        let Agent { health, takes } = self.agents[cluster];
        let due = (health != Health::Offline).then(|| duration::after(self.now, takes))?;
        self.reports.entry(due).or_default().insert(cluster);
        Some(due)
    }

    /// Moves to the next report or timer, if there is one.
    fn advance(&mut self) -> bool {
        // A failure that turns into a timeout matters only if a wave follows.
        let timers = self
            .engine
            .timers(self.now)
            .filter(|(time, _)| *time > self.now);
        let timer = timers
            .map(|(time, status)| (time, status == Status::Failed))
            .min();
        let report = self
            .reports
            .first_key_value()
            .map(|(time, clusters)| (*time, clusters.is_empty()));
        let Some((time, is_idle)) = timer.into_iter().chain(report).min() else {
            return false;
        };
        self.now = time;
        if !is_idle {
            self.end = time;
        }
        for cluster in self.reports.remove(&time).unwrap_or_default() {
            self.rules.finish(
                &mut self.engine.works[cluster],
                self.agents[cluster].health,
                self.reached[cluster],
                time,
            );
        }
        true
    }
}

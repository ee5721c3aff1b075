//! An engine on a virtual clock, which jumps from one event to the next.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use crate::controllers::Assessment;
use crate::engine::{Engine, Event, Health, Progress, TargetId, TimerKind, Verb, Write};
use crate::k8s::duration;
use crate::report::{Concern, Reason};

/// A rollout that settles writes to each target a few times at most.
const MOST_WRITES_PER_TARGET: usize = 8;

/// How a target behaves in a run.
#[derive(Clone, Copy, Debug)]
pub struct StandIn {
    /// `None` if it never reports.
    pub health: Option<Health>,
    pub takes: SignedDuration,
}

/// What was written at one moment of a run.
pub struct Tick<Cause> {
    pub writes: Vec<Write<Cause>>,
    pub start: Timestamp,
    /// When the last of its targets reports back; `None` if one never does.
    pub end: Option<Timestamp>,
}

pub struct Run<E: Engine> {
    pub engine: E,
    /// Empty if nothing is ever written. Otherwise the first is at the start, even with no write.
    pub ticks: Vec<Tick<E::Cause>>,
    /// The time of the last event.
    pub now: Timestamp,
    /// The time of the last event that mattered.
    pub end: Timestamp,
    /// For each target, whether it took on the revision in this run, or was doing so already.
    pub reached: Vec<bool>,
    stand_ins: Vec<StandIn>,
    reports: BTreeMap<Timestamp, BTreeSet<TargetId>>,
    /// How many more writes it may take before it counts as never settling.
    allowance: usize,
}

impl<E: Engine<Reason: Into<Reason>>> Run<E> {
    /// With `recover`, the targets that are in trouble at the start report again.
    pub fn new(start: &Assessment<'_, E>, stand_ins: Vec<StandIn>, recover: bool) -> Self {
        let now = start.step.now;
        let mut run = Self {
            engine: start.step.before.clone(),
            ticks: Vec::new(),
            now,
            end: now,
            reached: vec![false; stand_ins.len()],
            allowance: MOST_WRITES_PER_TARGET * (stand_ins.len() + 1),
            stand_ins,
            reports: BTreeMap::new(),
        };
        // The first wave comes before any report, so it is the one that `plan` gives.
        let mut settles = run.tick();
        run.resume(start, recover);
        while settles && run.advance() {
            settles = run.tick();
        }
        if run.ticks.iter().all(|tick| tick.writes.is_empty()) {
            run.ticks.clear();
        }
        run
    }

    /// Expects a report from each target that was busy at the start.
    fn resume(&mut self, start: &Assessment<'_, E>, recover: bool) {
        for target in &start.targets {
            if recover && target.is_unreachable {
                self.engine.observe(target.id, Event::Reconnected, self.now);
            }
            let recovers = recover && target.reason.into().concern != Concern::Routine;
            if target.is_in_flight() || recovers {
                self.reached[target.id] |= !matches!(target.progress, Progress::Leaving { .. });
                self.expect(target.id);
            } else if !target.is_selected() {
                self.expect(target.id);
            }
        }
    }

    /// Lets the controller act, and tells whether it is still settling.
    fn tick(&mut self) -> bool {
        let wave = self.engine.reconcile(self.now);
        if wave.writes.is_empty() && !self.ticks.is_empty() {
            return true;
        }
        let mut end = Some(self.now);
        for write in &wave.writes {
            let answered = self.deliver(write, wave.never_settles);
            end = end.zip(answered).map(|(end, answered)| end.max(answered));
        }
        // Picking a write up can change a status, so the controller looks again at once.
        if !wave.writes.is_empty() {
            self.reports.entry(self.now).or_default();
        }
        let is_allowed = wave.writes.len() <= self.allowance;
        self.allowance = self.allowance.saturating_sub(wave.writes.len());
        self.end = self.now;
        self.ticks.push(Tick {
            writes: wave.writes,
            start: self.now,
            end,
        });
        is_allowed && !wave.never_settles
    }

    /// Hands a write to its target, and returns when that will report.
    fn deliver(&mut self, write: &Write<E::Cause>, is_futile: bool) -> Option<Timestamp> {
        if !write.is_answered {
            return Some(self.now);
        }
        let target = write.target()?;
        self.reached[target] |= write.verb != Verb::Delete;
        let due = self.expect(target).filter(|_| !is_futile)?;
        self.engine.observe(target, Event::PickedUp, self.now);
        Some(due)
    }

    fn expect(&mut self, target: TargetId) -> Option<Timestamp> {
        let StandIn { health, takes } = self.stand_ins[target];
        let due = health.map(|_| duration::after(self.now, takes))?;
        self.reports.entry(due).or_default().insert(target);
        Some(due)
    }

    /// Moves to the next report or timer, if there is one.
    fn advance(&mut self) -> bool {
        let timer = self.engine.next_timer();
        let report = self.reports.keys().next().copied();
        let Some(time) = timer.map(|timer| timer.at).into_iter().chain(report).min() else {
            return false;
        };
        self.now = time;
        let reporting = self.reports.remove(&time).unwrap_or_default();
        let decides =
            timer.is_some_and(|timer| timer.at == time && timer.kind == TimerKind::Decides);
        if decides || !reporting.is_empty() {
            self.end = time;
        }
        for target in reporting {
            self.engine.observe(target, Event::CleanedUp, time);
            if let Some(health) = self.stand_ins[target]
                .health
                .filter(|_| self.reached[target])
            {
                self.engine.observe(target, Event::Reported(health), time);
            }
        }
        true
    }
}

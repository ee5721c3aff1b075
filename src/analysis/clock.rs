//! An engine on a virtual clock, which jumps from one event to the next.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use crate::controller::Assessment;
use crate::engine::{Engine, Event, Health, Progress, TargetId, TimerKind, Verb, Write};
use crate::k8s::duration;
use crate::report::{Concern, Reason};

/// A rollout that settles writes to each target a few times at most.
const MOST_WRITES_PER_TARGET: usize = 8;

/// How long a report takes that waits for nothing: an agent looks about this often.
pub const AN_INSTANT: SignedDuration = SignedDuration::from_secs(10);

/// How a target behaves in a run.
#[derive(Clone, Copy, Debug)]
pub struct StandIn {
    /// `None` if it never reports.
    pub health: Option<Health>,
    pub takes: SignedDuration,
    /// Whether a what-if has set how long it takes.
    pub is_slow: bool,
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
    /// Those that the run creates follow those that have names.
    pub reached: Vec<bool>,
    /// The targets that were past their deadline when they reported.
    pub late: BTreeSet<TargetId>,
    /// Whether some wave was over in an instant.
    pub has_instant_wave: bool,
    stand_ins: Vec<StandIn>,
    /// For each target that the run creates.
    newcomer: StandIn,
    /// The most targets that one wave has created.
    most_newcomers: usize,
    reports: BTreeMap<Timestamp, BTreeSet<TargetId>>,
    /// How many more writes it may take before it counts as never settling.
    allowance: usize,
}

impl<E: Engine<Reason: Into<Reason>>> Run<E> {
    /// With `recover`, the targets that are in trouble at the start report again.
    pub fn new(
        start: &Assessment<'_, E>,
        stand_ins: Vec<StandIn>,
        newcomer: StandIn,
        recover: bool,
    ) -> Self {
        let now = start.step.now;
        let mut run = Self {
            engine: start.step.before.clone(),
            ticks: Vec::new(),
            now,
            end: now,
            reached: vec![false; stand_ins.len()],
            allowance: MOST_WRITES_PER_TARGET * (stand_ins.len() + 1),
            late: BTreeSet::new(),
            has_instant_wave: false,
            stand_ins,
            newcomer,
            most_newcomers: 0,
            reports: BTreeMap::new(),
        };
        for (turn, target) in worst_first(&run.stand_ins).into_iter().enumerate() {
            run.engine.observe(target, Event::TakesTurn(turn), now);
        }
        // The first wave comes before any report, so it is the one that `plan` gives.
        let mut settles = run.tick(start.targets.iter().any(|it| it.is_in_flight()));
        run.resume(start, recover);
        while settles && run.advance() {
            settles = run.tick(false);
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
                self.expect(target.id, false);
                self.carry_on(target.id);
            } else if !target.is_selected() {
                self.expect(target.id, false);
            }
        }
    }

    fn carry_on(&mut self, target: TargetId) {
        let health = self.stand_ins[target].health;
        if self.engine.carry_on(target, health, self.now) {
            self.reports.entry(self.now).or_default();
        }
    }

    /// Makes room for the targets that the writes create.
    fn admit_newcomers(&mut self, writes: &[Write<E::Cause>]) {
        let known = self.stand_ins.len();
        let recipients = writes.iter().filter_map(Write::recipient);
        let all = recipients.fold(known, |all, target| all.max(target.0 + 1));
        self.stand_ins.resize(all, self.newcomer);
        self.reached.resize(all, false);
        // Only growth adds to the allowance, so that endless replacement still uses it up.
        let growth = (all - known).saturating_sub(self.most_newcomers);
        self.most_newcomers += growth;
        self.allowance += MOST_WRITES_PER_TARGET * growth;
    }

    /// Lets the controller act, and tells whether it is still settling. `is_joined` says that the
    /// wave joins targets that are under way already.
    fn tick(&mut self, is_joined: bool) -> bool {
        let mut wave = self.engine.reconcile(self.now);
        if wave.writes.is_empty() && !self.ticks.is_empty() {
            return true;
        }
        self.admit_newcomers(&wave.writes);
        let mut end = Some(self.now);
        // The targets of a wave report together, so one that takes time sets the pace.
        let mut answered = wave.writes.iter().filter(|it| it.is_answered).peekable();
        let is_instant =
            !is_joined && answered.peek().is_some() && answered.all(|it| self.is_instant(it));
        self.has_instant_wave |= is_instant;
        for write in &wave.writes {
            let answered = self.deliver(write, wave.never_settles, is_instant);
            end = end.zip(answered).map(|(end, answered)| end.max(answered));
        }
        // Picking a write up can change a status, so the controller looks again at once.
        if !wave.writes.is_empty() {
            self.reports.entry(self.now).or_default();
        }
        let is_allowed = wave.writes.len() <= self.allowance;
        self.allowance = self.allowance.saturating_sub(wave.writes.len());
        self.end = self.now;
        // A run can have as many waves as targets.
        wave.writes.shrink_to_fit();
        self.ticks.push(Tick {
            writes: wave.writes,
            start: self.now,
            end,
        });
        is_allowed && !wave.never_settles
    }

    fn is_instant(&self, write: &Write<E::Cause>) -> bool {
        let target = write.recipient().filter(|_| write.verb != Verb::Delete);
        target.is_some_and(|target| {
            let health = self.stand_ins[target].health.unwrap_or(Health::Healthy);
            self.engine.is_instant(target, health)
        })
    }

    /// Hands a write to its target, and returns when that will report.
    fn deliver(
        &mut self,
        write: &Write<E::Cause>,
        is_futile: bool,
        is_instant: bool,
    ) -> Option<Timestamp> {
        if !write.is_answered {
            return Some(self.now);
        }
        let target = write.recipient()?;
        self.reached[target] |= write.verb != Verb::Delete;
        if self.stand_ins[target].health.is_none() {
            self.carry_on(target);
        }
        let due = self.expect(target, is_instant).filter(|_| !is_futile)?;
        let StandIn {
            health, is_slow, ..
        } = self.stand_ins[target];
        self.engine
            .observe(target, Event::PickedUp(health?), self.now);
        if is_slow {
            self.engine.observe(target, Event::Lingers, self.now);
        }
        Some(due)
    }

    fn expect(&mut self, target: TargetId, is_instant: bool) -> Option<Timestamp> {
        let StandIn {
            health,
            mut takes,
            is_slow,
        } = self.stand_ins[target];
        if is_instant && !is_slow {
            takes = takes.min(AN_INSTANT);
        }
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
                if self.engine.is_past_deadline(target, time) {
                    self.late.insert(target);
                }
                self.engine.observe(target, Event::Reported(health), time);
            }
        }
        true
    }
}

/// The targets that a what-if singles out. Picked late, one might hold nothing up, or never be picked.
fn worst_first(stand_ins: &[StandIn]) -> Vec<TargetId> {
    let fails = |it: &StandIn| matches!(it.health, None | Some(Health::Failing));
    let all = TargetId::each(stand_ins);
    let failing = all.clone().filter(|(_, it)| fails(it));
    let slow = all.filter(|(_, it)| it.is_slow && !fails(it));
    failing.chain(slow).map(|(target, _)| target).collect()
}

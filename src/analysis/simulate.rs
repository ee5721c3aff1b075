//! `simulate`: every wave of a rollout, and what the run comes to.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::clock::{AN_INSTANT, Run, Tick};
use super::plan::{self, Judged, Planner};
use super::scenario::{labels, run};
use super::{Pattern, Scenario, blast};
use crate::controller::{Assessment, LoadedRollout, Patience, Reviews, Wording, wording};
use crate::engine::{Deletion, Engine, Subject, TargetId, Verb, Write};
use crate::k8s::{Kind, Labels};
use crate::problem::Problem;
use crate::report::{
    Concern, Finding, Outcome, Phase, Reason, Rollout, Simulation, Summary, TimedWave,
};
use crate::words;

const MOST_IN_ORDER: usize = 10;

/// One controller's simulated rollouts, with what a pattern could match in them.
#[derive(Default)]
pub struct Rehearsal {
    outcome: Outcome,
    targets: Vec<(String, Option<Arc<Labels>>)>,
    /// The kind that holds its targets' labels, if that was not loaded.
    lacks_labels: Option<&'static Kind>,
    /// What the targets are called.
    nouns: BTreeSet<&'static str>,
}

impl Rehearsal {
    pub fn extend(&mut self, other: Self) {
        self.outcome.extend(other.outcome);
        self.targets.extend(other.targets);
        self.nouns.extend(other.nouns);
        self.lacks_labels = self.lacks_labels.or(other.lacks_labels);
    }

    /// Fails if a what-if matches no target, as that is most likely a typo.
    pub fn finish(self, scenario: &Scenario) -> Result<Outcome, Problem> {
        let mut patterns = scenario.patterns().flat_map(Pattern::parts);
        match patterns.find(|pattern| !self.has_match(pattern)) {
            Some(idle) if !self.outcome.rollouts.is_empty() => Err(self.matches_nothing(&idle)),
            _ => Ok(self.outcome),
        }
    }

    fn has_match(&self, pattern: &Pattern) -> bool {
        self.targets
            .iter()
            .any(|(name, labels)| pattern.matches(name, labels.as_deref()))
    }

    fn matches_nothing(&self, pattern: &Pattern) -> Problem {
        let names = self.targets.iter().map(|(name, _)| name.as_str());
        let noun = match Vec::from_iter(&self.nouns)[..] {
            [only] => only,
            _ => "target",
        };
        let hint = match (
            pattern,
            self.lacks_labels,
            words::closest(&pattern.to_string(), names),
        ) {
            (Pattern::Labels(_), Some(kind), _) => {
                format!("A label selector needs the {}s.", kind.name)
            }
            (.., Some(near)) => format!("Did you mean {near}?"),
            _ => format!("`mwrs plan -o wide` lists the {noun}s."),
        };
        Problem::new(
            format!("{pattern} matches no {noun} of the rollouts in scope"),
            hint,
        )
    }
}

pub fn rehearse_all<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    scenario: &Scenario,
) -> Result<Rehearsal, Problem> {
    let store = planner.cx.store;
    let (mut rollouts, mut targets) = (Vec::new(), Vec::new());
    for object in planner.loader.rollouts() {
        let loaded = planner.load(object)?;
        let (mut rollout, start) = planner.plan(&loaded);
        let at_end = rehearse(planner, &loaded, &start, scenario, &mut rollout);
        show_the_end(&mut rollout, at_end);
        add_other_runs(planner, &loaded, &start, scenario, &mut rollout);
        if start.is_refused {
            rollout.waves = Some(Vec::new());
        }
        rollouts.push(rollout);
        if scenario.patterns().next().is_some() {
            let with_labels = |name: &String| (name.clone(), labels(store, &loaded, name).cloned());
            targets.extend(loaded.target_names().iter().map(with_labels));
        }
    }
    Ok(Rehearsal {
        nouns: rollouts.iter().map(|rollout| rollout.noun).collect(),
        outcome: planner.outcome_with(rollouts)?,
        targets,
        lacks_labels: L::Rollout::TARGET_KIND.filter(|kind| !store.is_loaded(kind)),
    })
}

/// Adds what only another release shows: the time of a good one, or the reach of a bad one.
fn add_other_runs<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    start: &Assessment<'_, <L::Rollout as LoadedRollout>::Engine>,
    scenario: &Scenario,
    rollout: &mut Rollout,
) {
    let store = planner.cx.store;
    if scenario.runs_both && scenario.bad_release {
        let mut good = rollout.clone();
        rehearse(
            planner,
            loaded,
            start,
            &Scenario {
                bad_release: false,
                ..scenario.clone()
            },
            &mut good,
        );
        rollout.good_release = good.simulation;
    }
    if !(scenario.runs_both || scenario.bad_release) || rollout.phase == Phase::Unknown {
        return;
    }
    let mut bad = Scenario {
        bad_release: true,
        ..scenario.clone()
    };
    let first = run(store, loaded, start, &bad);
    if rollout.blast_radius.is_none() {
        blast::add(planner, loaded, start, &first, &bad, rollout);
    }
    if let Some(blast) = rollout
        .blast_radius
        .as_mut()
        .filter(|it| (1..it.selected).contains(&it.reached))
    {
        bad.spared = first.reached;
        blast.reached_if_missed = Some(blast::reached(&run(store, loaded, start, &bad)));
    }
}

fn show_the_end(rollout: &mut Rollout, at_end: Vec<Finding>) {
    if let Some(simulation) = &rollout.simulation {
        rollout.phase = simulation.final_phase;
    }
    // What the start showed stays, unless the end says it anew or it has passed.
    let said_anew: BTreeSet<_> = at_end.iter().map(|finding| finding.code).collect();
    rollout
        .findings
        .retain(|early| early.since.is_none() && !said_anew.contains(&early.code));
    rollout
        .findings
        .iter_mut()
        .for_each(|early| early.is_cause = false);
    rollout.findings.splice(..0, at_end);
}

/// Adds the waves and their outcome to the rollout, and returns the findings at the end.
pub fn rehearse<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    start: &Assessment<'_, <L::Rollout as LoadedRollout>::Engine>,
    scenario: &Scenario,
    rollout: &mut Rollout,
) -> Vec<Finding> {
    let run = run(planner.cx.store, loaded, start, scenario);
    let Judged {
        state: end,
        findings,
    } = planner.judge(loaded, &run.engine, run.now, Patience::RunEnded);
    let final_phase = if rollout.phase == Phase::Unknown || end.has_gaps {
        Phase::Unknown
    } else {
        end.phase
    };
    let cause = findings
        .iter()
        .find(|finding| finding.is_cause && final_phase == Phase::Stuck);
    let failed = end
        .targets
        .iter()
        .filter(|target| target.status.is_failure() || concern(target.reason) == Concern::Failure);
    let name = |target: TargetId| loaded.target_names().get(target.0).cloned();
    rollout.simulation = Some(Simulation {
        start_phase: rollout.phase,
        final_phase,
        end: run.end,
        total_seconds: run.end.duration_since(start.step.now).as_secs(),
        summary: Summary::of(end.targets.iter().map(|target| target.status)),
        failed: failed.filter_map(|target| name(target.id)).collect(),
        timed_out: (end.targets.iter())
            .filter(|target| run.late.contains(&target.id) && !target.has_failed())
            .filter_map(|target| name(target.id))
            .collect(),
        stall_code: cause.map(|cause| cause.code),
        stall: cause.map(|cause| format!("{} [{}]", cause.message, cause.code)),
    });
    rollout
        .assumptions
        .splice(..0, assumptions(loaded, start, scenario, &run));
    rollout.waves = Some(waves(loaded, &run));
    if run.ticks.is_empty() {
        cascade(start, rollout);
    }
    if scenario.bad_release && rollout.phase != Phase::Unknown {
        blast::add(planner, loaded, start, &run, scenario, rollout);
    }
    findings
}

/// The deletions that a rollout's own brings about are no writes of its engine, so no run has them.
fn cascade<E: Engine>(start: &Assessment<'_, E>, rollout: &mut Rollout) {
    if E::DELETION != Deletion::Cascades || !start.step.before.is_deleting() {
        return;
    }
    if !rollout.actions.is_empty() {
        rollout.waves = Some(vec![TimedWave {
            actions: rollout.actions.clone(),
            start: start.step.now,
            end: None,
            groups: Vec::new(),
        }]);
    }
}

fn concern(reason: impl Into<Reason>) -> Concern {
    reason.into().concern
}

pub fn waves<R: Wording>(loaded: &R, run: &Run<R::Engine>) -> Vec<TimedWave> {
    let mut candidates = plan::Candidates::new();
    let wave = |tick: &Tick<_>| {
        let mut actions = plan::actions_sharing(loaded, &tick.writes, &mut candidates);
        let groups =
            BTreeSet::from_iter(actions.iter_mut().filter_map(|it| Some(*it.group.take()?)));
        TimedWave {
            actions,
            start: tick.start,
            end: tick.end,
            groups: groups.into_iter().collect(),
        }
    };
    run.ticks.iter().map(wave).collect()
}

fn assumptions<R: Wording>(
    loaded: &R,
    start: &Assessment<'_, R::Engine>,
    scenario: &Scenario,
    run: &Run<R::Engine>,
) -> Vec<String> {
    let mut lines = scenario.describe::<R>();
    lines.extend(R::RUN_ASSUMPTIONS.iter().map(ToString::to_string));
    if run.has_instant_wave {
        lines.push(format!(
            "A wave that no health rule delays finishes in {}.",
            words::span(AN_INSTANT)
        ));
    }
    let selected = start.targets.iter().filter(|target| target.is_selected());
    let troubled = selected
        .filter(|target| target.is_unreachable || concern(target.reason) != Concern::Routine);
    let troubled: Vec<&String> = troubled
        .map(|target| &loaded.target_names()[target.id])
        .collect();
    if !troubled.is_empty() {
        let fate = if scenario.recover {
            "recovers"
        } else {
            "stays that way; with --recover it succeeds"
        };
        lines.push(format!(
            "Whatever is failing, silent or unavailable now ({}) {fate}.",
            words::few(&troubled)
        ));
    }
    // While all targets behave alike, and none fails, every order gives the same run.
    if scenario.bad_release || scenario.patterns().next().is_some() || !troubled.is_empty() {
        lines.extend(assumed_order(loaded, run));
    }
    lines
}

fn assumed_order<R: Wording>(loaded: &R, run: &Run<R::Engine>) -> Option<String> {
    let writes = run.ticks.iter().flat_map(|tick| &tick.writes);
    let free = writes.filter(|write| matches!(write.subject, Subject::AnyOf(_)));
    let name = |write: &Write<_>| {
        let name = wording::name(loaded, write.assumed?);
        Some(match write.verb {
            Verb::Delete => format!("{name} (delete)"),
            Verb::Create | Verb::Update => name,
        })
    };
    let order: Vec<String> = free.filter_map(name).collect();
    (!order.is_empty()).then(|| {
        format!(
            "Where the controller can pick in any order, this run assumes that it picks {}. Another order can end differently.",
            words::list(&order, MOST_IN_ORDER)
        )
    })
}

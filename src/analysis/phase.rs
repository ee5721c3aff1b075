//! Which targets are in flight, and what phase that and the stalls come to.

use jiff::Timestamp;

use crate::controllers::{Assessment, Patience};
use crate::engine::{Effect, Engine, Progress, Stall, Step, TargetState};
use crate::report::Phase;

pub fn assess<E: Engine>(engine: &E, now: Timestamp, patience: Patience) -> Assessment<'_, E> {
    let step = Step::take(engine, now);
    let targets = E::targets(&step);
    let mut state = survey(step, targets, patience);
    (state.phase, state.wake) = phase(&state);
    state
}

/// All but the phase.
fn survey<E: Engine>(
    step: Step<'_, E>,
    mut targets: Vec<TargetState<E>>,
    patience: Patience,
) -> Assessment<'_, E> {
    for target in &mut targets {
        lose_patience::<E>(target, patience, step.now);
    }
    Assessment {
        stalls: E::stalls(&step, &targets),
        step,
        targets,
        phase: Phase::Unknown,
        has_gaps: false,
        wake: None,
        patience,
    }
}

/// The one place where `--stuck-after` takes a target out of flight.
fn lose_patience<E: Engine>(target: &mut TargetState<E>, patience: Patience, now: Timestamp) {
    match target.progress {
        Progress::Awaited { since } | Progress::Leaving { since }
            if patience.has_run_out(since, now) =>
        {
            target.progress = Progress::Silent;
            target.reason = E::when_silent(target.reason);
        }
        Progress::Working { .. } if patience == Patience::RunEnded => {
            target.progress = Progress::Stopped
        }
        Progress::Working { since }
        | Progress::Released {
            since: since @ Some(_),
        } => {
            target.is_overdue = patience.has_run_out(since, now);
        }
        _ => {}
    }
}

/// With the timer that moves it on, if one does.
fn phase<E: Engine>(state: &Assessment<'_, E>) -> (Phase, Option<Timestamp>) {
    let wave = &state.step.wave;
    if state.step.before.is_deleting() {
        return (Phase::Deleting, None);
    }
    // Once a run has ended, a wave that is still due is one of endlessly many.
    if wave.never_settles || (state.patience == Patience::RunEnded && !wave.is_empty()) {
        return (Phase::Stuck, None);
    }
    if !wave.is_empty() {
        return (Phase::Progressing, None);
    }
    if let Some(end) = ending(state) {
        return (end, None);
    }
    let wake = first_useful_timer(state);
    let awaits_report =
        state.targets.iter().any(|target| target.is_in_flight()) && !is_halted(state);
    if wake.is_some() || awaits_report {
        (Phase::Progressing, wake)
    } else {
        (Phase::Stuck, None)
    }
}

fn is_halted<E: Engine>(state: &Assessment<'_, E>) -> bool {
    state
        .stalls
        .iter()
        .any(|stall| stall.effect == Effect::Halts)
}

/// The phase, if the rollout has come to an end.
fn ending<E: Engine>(state: &Assessment<'_, E>) -> Option<Phase> {
    let targets = &state.targets;
    let mut holding = state
        .stalls
        .iter()
        .filter(|stall| stall.effect != Effect::None);
    if targets.iter().all(|target| target.is_done()) {
        let is_unverified = targets
            .iter()
            .any(|target| target.progress == Progress::Delivered);
        let end = if is_unverified {
            Phase::Delivered
        } else {
            Phase::Complete
        };
        return holding.next().is_none().then_some(end);
    }
    let is_about_failures =
        |stall: &Stall<E::Stall>| stall.rows.iter().all(|row| targets[*row].has_failed());
    let has_ended = !targets
        .iter()
        .any(|target| target.is_queued() || target.is_in_flight())
        && targets.iter().any(|target| target.has_failed())
        && !is_halted(state)
        && holding.all(is_about_failures);
    has_ended.then_some(Phase::CompleteWithFailures)
}

/// Runs the clock forward with nobody reporting, to find a timer that starts a wave or ends the rollout.
fn first_useful_timer<E: Engine>(state: &Assessment<'_, E>) -> Option<Timestamp> {
    let mut last = state.step.after.next_timer()?.at;
    let has_queue = state.targets.iter().any(|target| target.is_queued());
    let mut future = state.step.after.clone();
    while let Some(timer) = future.next_timer() {
        last = timer.at;
        if !future.reconcile(last).is_empty() {
            return Some(last);
        }
    }
    (!has_queue && has_ended_by(state, &future, last)).then_some(last)
}

fn has_ended_by<E: Engine>(state: &Assessment<'_, E>, future: &E, time: Timestamp) -> bool {
    let step = Step::take(future, time);
    let mut targets = E::targets(&step);
    // Nothing was written meanwhile, so no wait has begun anew.
    for (later, now) in targets.iter_mut().zip(&state.targets) {
        if matches!(now.progress, Progress::Awaited { .. } | Progress::Silent)
            && later.is_in_flight()
        {
            (later.progress, later.reason) = (now.progress, now.reason);
        }
    }
    ending(&survey(step, targets, state.patience)).is_some()
}

//! Which targets are in flight, and what phase that and the stalls come to.

use jiff::Timestamp;

use crate::controller::{Assessment, Patience};
use crate::engine::{Effect, Engine, Progress, Step, TargetState};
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
        is_refused: false,
        is_disputed: false,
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
            let silent = E::WHEN_SILENT
                .iter()
                .find(|(awaited, _)| *awaited == target.reason);
            target.reason = silent.map_or(target.reason, |(_, silent)| *silent);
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
    let has_ended = !targets
        .iter()
        .any(|target| target.is_queued() || target.is_in_flight())
        && targets.iter().any(|target| target.has_failed())
        && !is_halted(state)
        && holding.all(|stall| state.is_about_failures(stall));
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

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::engine::testing::at;
    use crate::engine::{
        Deletion, Revision, RowId, Stall, State, TargetId, TargetStatus, Timer, TimerKind, Verb,
        Wave, Write,
    };
    use Progress::{Delivered, Failed, Queued, Stopped, Succeeded};

    /// Says what it is told to. Its one stall is about its last target.
    #[derive(Clone, Default)]
    struct Scripted {
        targets: Vec<Progress>,
        stall: Option<Effect>,
        /// The minute of each timer, and whether a wave follows it.
        timers: Vec<(i64, bool)>,
    }

    impl Engine for Scripted {
        type Cause = ();
        type Reason = ();
        type Detail = ();
        type Stall = ();

        const DELETION: Deletion = Deletion::Reconciled;

        fn reconcile(&mut self, now: Timestamp) -> Wave<()> {
            let due = self.timers.extract_if(.., |(minute, _)| at(*minute) <= now);
            let writes = due
                .filter(|(_, writes)| *writes)
                .map(|_| Write::put(Verb::Update, TargetId(0), (), Revision::default()));
            Wave::of(writes.collect())
        }

        fn targets(step: &Step<'_, Self>) -> Vec<State<(), ()>> {
            let targets = TargetId::each(&step.before.targets);
            targets
                .map(|(id, progress)| State::new(id, (TargetStatus::ToApply, (), *progress), ()))
                .collect()
        }

        fn stalls(step: &Step<'_, Self>, targets: &[State<(), ()>]) -> Vec<Stall<()>> {
            Vec::from_iter(
                step.before
                    .stall
                    .map(|effect| Stall::new((), effect).about(vec![RowId(targets.len() - 1)])),
            )
        }

        fn next_timer(&self) -> Option<Timer> {
            self.timers.first().map(|(minute, _)| Timer {
                at: at(*minute),
                kind: TimerKind::Decides,
            })
        }

        fn revision(&self) -> Option<Revision> {
            None
        }

        fn is_deleting(&self) -> bool {
            false
        }
    }

    const TEN_MINUTES: Patience = Patience::StuckAfter(SignedDuration::from_mins(10));

    fn phase_of(targets: &[Progress], stall: Option<Effect>) -> Phase {
        assess(
            &Scripted {
                targets: targets.to_vec(),
                stall,
                timers: Vec::new(),
            },
            at(0),
            TEN_MINUTES,
        )
        .phase
    }

    #[test]
    fn good_news_needs_every_target_done_and_nothing_holding() {
        assert_eq!(phase_of(&[Succeeded], Some(Effect::None)), Phase::Complete);
        assert_eq!(phase_of(&[Succeeded, Delivered], None), Phase::Delivered);
        assert_eq!(phase_of(&[Succeeded], Some(Effect::Delays)), Phase::Stuck);
        assert_eq!(phase_of(&[Succeeded, Stopped], None), Phase::Stuck);
    }

    #[test]
    fn failures_are_an_ending_only_if_nothing_else_is_left() {
        assert_eq!(
            phase_of(&[Succeeded, Failed], Some(Effect::Blocks)),
            Phase::CompleteWithFailures
        );
        assert_eq!(
            phase_of(&[Succeeded, Failed], Some(Effect::Halts)),
            Phase::Stuck
        );
        assert_eq!(
            phase_of(&[Failed, Stopped], Some(Effect::Delays)),
            Phase::Stuck
        );
        assert_eq!(phase_of(&[Failed, Queued], None), Phase::Stuck);
    }

    #[test]
    fn silence_ends_a_flight_but_work_under_way_does_not() {
        let awaited = |since: Option<i64>| {
            phase_of(
                &[Progress::Awaited {
                    since: since.map(at),
                }],
                None,
            )
        };
        assert_eq!(
            [Some(-9), Some(-10), None].map(awaited),
            [Phase::Progressing, Phase::Stuck, Phase::Progressing]
        );
        assert_eq!(
            phase_of(
                &[Progress::Leaving {
                    since: Some(at(-10))
                }],
                None
            ),
            Phase::Stuck
        );
        let working = [Progress::Working {
            since: Some(at(-600)),
        }];
        assert_eq!(phase_of(&working, Some(Effect::Blocks)), Phase::Progressing);
        assert_eq!(phase_of(&working, Some(Effect::Halts)), Phase::Stuck);
    }

    #[test]
    fn only_a_timer_that_leads_to_a_wave_keeps_a_queue_alive() {
        let with_timers = |timers: &[(i64, bool)]| {
            let engine = Scripted {
                targets: vec![Queued],
                stall: None,
                timers: timers.to_vec(),
            };
            let state = assess(&engine, at(0), TEN_MINUTES);
            (state.phase, state.wake)
        };
        assert_eq!(
            with_timers(&[(1, false), (2, true), (3, true)]),
            (Phase::Progressing, Some(at(2)))
        );
        assert_eq!(with_timers(&[(1, false)]), (Phase::Stuck, None));
    }
}

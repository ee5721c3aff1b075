//! Gaps and stalls as findings: how severe each is, and which is the cause.

use super::phase;
use crate::controller::{About, Assessment, LoadedRollout, Patience, Refusal, Wording, wording};
use crate::controller::{Objection, Observation, Rules, Weight};
use crate::engine::{Engine, Stall, TargetId, Verb, Wave};
use crate::report::{Finding, Fix, Model, ModelSource, Phase, Severity, Target};
use crate::rules::common::{hub_disagrees, hub_reports_failure, input_incomplete, release_assumed};

/// A rollout's observations, each with its finding.
#[derive(Default)]
pub struct Observed {
    /// Any of these makes the phase Unknown, and the first is then the cause.
    pub gaps: Vec<Finding>,
    pub objections: Vec<(Weight, Finding)>,
    pub risks: Vec<Finding>,
}

pub fn of_observations<R: Rules>(
    loaded: &R,
    state: &Assessment<'_, R::Engine>,
    refusals: &[Refusal<'_>],
) -> Observed {
    let mut all = Observed::default();
    all.gaps
        .extend(refusals.iter().map(input_incomplete::of_refusal));
    let told = |seen| loaded.observation(&seen, state);
    for observation in loaded.observations(state) {
        match observation {
            Observation::Gap(seen) => all.gaps.push(told(seen).presumed_if(true)),
            Observation::Risk(risk, seen) => all.risks.push(risk.told_by(told(seen))),
            Observation::Objection(weight, objection) => {
                let finding = match objection {
                    Objection::Failure(it) => hub_reports_failure::finding(loaded.object(), &it),
                    Objection::Disagreement(but) => hub_disagrees::finding(loaded.object(), &but),
                    Objection::Own(seen) => told(seen),
                };
                all.objections.push((weight, finding));
            }
        }
    }
    if let Some(first) = all.gaps.first_mut() {
        first.is_cause = true;
    }
    all
}

/// A stall that holds the rollout is an error.
pub fn of_stalls<R: Wording + Rules>(
    loaded: &R,
    state: &Assessment<'_, R::Engine>,
) -> Vec<Finding> {
    let cause = state.cause().filter(|_| !state.has_gaps);
    let finding = |stall: &Stall<_>| {
        let rows = stall
            .rows
            .iter()
            .map(|row| wording::row(loaded, &state.targets[*row], state));
        let mut finding = loaded.stall(stall, &rows.collect::<Vec<Target>>(), state);
        if state.is_held_by(stall) {
            finding.severity = Severity::Error;
        }
        finding.is_cause = cause.is_some_and(|cause| std::ptr::eq(cause, stall));
        finding
    };
    state.stalls.iter().map(finding).collect()
}

/// For `check`. A missing object whose name is nearly that of another is still worth a note.
pub fn holds_for_files(finding: &mut Finding) -> bool {
    if finding.is_presumed && matches!(finding.fix, Fix::Respell { .. }) {
        (finding.severity, finding.is_cause) = (Severity::Note, false);
        return true;
    }
    !finding.is_presumed
}

/// Says so where the release was a guess, and another guess would give another answer.
pub fn release_assumed<R: LoadedRollout>(
    about: &About,
    model: &Model,
    loaded: &R,
    state: &Assessment<'_, R::Engine>,
) -> Option<Finding> {
    let flag = about.release_flags().first()?;
    if model.source != ModelSource::Assumed
        || state.patience == Patience::RunEnded
        || state.phase == Phase::Deleting
    {
        return None;
    }
    let others = loaded.other_releases();
    let differing: Vec<String> = others
        .filter_map(|(release, engine)| acts_differently(state, engine).then_some(release))
        .collect();
    if differing.is_empty() {
        return None;
    }
    Some(release_assumed::finding(
        loaded.object(),
        model,
        flag.name,
        differing,
    ))
}

fn acts_differently<E: Engine>(state: &Assessment<'_, E>, mut other: E) -> bool {
    let (wave, now) = (&state.step.wave, state.step.now);
    if !wave.writes.is_empty() {
        return writes(&other.reconcile(now)) != writes(wave);
    }
    let other = phase::assess(&other, now, state.patience);
    let ends_alike = other.phase == state.phase || (other.phase.is_done() && state.phase.is_done());
    !(other.step.wave.writes.is_empty() && ends_alike)
}

fn writes<Cause>(wave: &Wave<Cause>) -> Vec<(Verb, Option<TargetId>)> {
    let mut writes: Vec<_> = wave
        .writes
        .iter()
        .map(|write| (write.verb, write.target()))
        .collect();
    writes.sort_unstable();
    writes
}

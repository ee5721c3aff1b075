//! Complete needs the hub's agreement: its objections are weighed against what the targets say.

use crate::controller::{Assessment, Patience, Weight};
use crate::engine::{Effect, Engine};
use crate::report::{Finding, Phase, Severity};

/// Corrects the phase, and returns the objections that stand.
pub fn weigh<E: Engine>(
    state: &mut Assessment<'_, E>,
    objections: Vec<(Weight, Finding)>,
) -> Vec<Finding> {
    if state.phase == Phase::Deleting {
        return Vec::new();
    }
    // A failure that the hub reports is evidence, whatever else the input lacks.
    if state.has_gaps {
        let failures = objections.into_iter().filter(|it| it.0 == Weight::Fails);
        return failures.map(|(_, finding)| finding).collect();
    }
    let was_done = state.phase.is_done();
    let mut findings = Vec::new();
    for (weight, mut finding) in objections {
        let is_stuck = match weight {
            Weight::Fails if is_explained(state) => continue,
            Weight::Fails => true,
            Weight::Withholds => was_done,
            // By the end of a simulation the hub has written another status.
            Weight::Pending { .. } if !was_done || state.patience == Patience::RunEnded => continue,
            Weight::Pending { since } => state.patience.has_run_out(since, state.step.now),
        };
        if is_stuck {
            finding.is_cause = state.phase != Phase::Stuck;
            finding.severity = finding.severity.min(Severity::Warning);
            (state.phase, state.wake) = (Phase::Stuck, None);
        } else if state.phase.is_done() {
            state.phase = Phase::Progressing;
        }
        state.is_disputed |= was_done;
        findings.push(finding);
    }
    findings
}

/// Whether the model has a cause of its own for passes that fail.
fn is_explained<E: Engine>(state: &Assessment<'_, E>) -> bool {
    let is_fatal = |effect| matches!(effect, Effect::Halts | Effect::Blocks);
    state.phase == Phase::Stuck && state.stalls.iter().any(|stall| is_fatal(stall.effect))
}

/// An objection replaces a finding that says the same, and a cause among them is the only one.
pub fn add(findings: &mut Vec<Finding>, objections: Vec<Finding>) {
    findings.retain(|finding| objections.iter().all(|own| own.code != finding.code));
    if objections.iter().any(|objection| objection.is_cause) {
        findings
            .iter_mut()
            .for_each(|finding| finding.is_cause = false);
    }
    findings.splice(..0, objections);
}

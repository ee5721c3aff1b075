//! The phase of a rollout whose controller is modelled only to its next wave.

use crate::report::{Phase, Rollout, Severity, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Deleting,
    /// A healthy target is in flight, or a timer will move it on.
    Moving,
    Still,
}

/// Sets the phase from the rollout's actions, targets and findings.
///
/// A finding is an error if it stops the rollout once nothing is in flight.
pub fn conclude(rollout: &mut Rollout, motion: Motion) {
    let all = |wanted: &[Status]| {
        rollout
            .targets
            .iter()
            .all(|target| wanted.contains(&target.status))
    };
    let is_blocked = rollout
        .findings
        .iter()
        .any(|finding| finding.severity == Severity::Error);
    rollout.phase = match motion {
        Motion::Deleting => Phase::Deleting,
        _ if rollout.is_incomplete() => Phase::Unknown,
        _ if !rollout.actions.is_empty() => Phase::Progressing,
        Motion::Moving => Phase::Progressing,
        Motion::Still if all(&[Status::Succeeded]) && !is_blocked => Phase::Complete,
        Motion::Still
            if all(&[Status::Succeeded, Status::Failed]) && rollout.summary.failed > 0 =>
        {
            Phase::CompleteWithFailures
        }
        Motion::Still => Phase::Stuck,
    };
    // What the input lacks is the first thing to know.
    rollout
        .findings
        .sort_by_key(|finding| finding.code != crate::report::Code::INPUT_INCOMPLETE);
    if rollout.actions.is_empty() && rollout.next.is_none() {
        let busy = rollout
            .targets
            .iter()
            .filter(|target| matches!(target.status, Status::Progressing | Status::Removing));
        let busy: Vec<&String> = busy.map(|target| &target.name).collect();
        match rollout.phase {
            Phase::Complete => rollout.waits("Nothing is left to do.", None),
            Phase::Progressing if !busy.is_empty() => {
                rollout.waits(format!("Waiting for {}.", crate::words::few(&busy)), None)
            }
            Phase::Stuck | Phase::CompleteWithFailures => {
                rollout.waits("It will not finish unless someone acts.", None)
            }
            _ => {}
        }
    }
}

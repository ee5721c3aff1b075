//! Each machine's state.

use jiff::Timestamp;

use super::MachineState;
use super::machine::{Machine, Stage, UpdateResult};
use super::pool::Pool;
use super::reasons::Reason;
use crate::engine::{Progress, State, TargetStatus};
use crate::projects::gardener::api::machine::MachinePhase;

pub fn targets(pool: &Pool, now: Timestamp) -> Vec<MachineState> {
    let stays_frozen: Vec<bool> = pool.set_ids().map(|set| pool.stays_frozen(set)).collect();
    let target = |machine: &Machine| {
        let (status, reason) = match status(machine, pool.sets[machine.set].is_new, now) {
            (status, _)
                if stays_frozen[machine.set] && machine.phase == MachinePhase::Terminating =>
            {
                (status, Reason::DeletionPending)
            }
            other => other,
        };
        let since = since(machine, reason);
        let progress = match (status, reason) {
            (_, Reason::DeletionPending) => Progress::Stopped,
            // A deletion drains the Node, which may take hours, so it is never taken for silent.
            _ if machine.is_deleting => Progress::Leaving { since: None },
            (TargetStatus::Succeeded, _) => Progress::Succeeded,
            (TargetStatus::Failed, _) => Progress::Failed,
            (TargetStatus::ToApply, _) => Progress::Queued,
            (_, Reason::Rejoining) => Progress::Awaited { since },
            // The next pass moves an updated machine to the new set, or else nothing does.
            (_, Reason::Unavailable | Reason::Updated) => Progress::Stopped,
            _ => Progress::Working { since },
        };
        State {
            since,
            ..State::new(machine.id, (status, reason, progress), ())
        }
    };
    pool.machines.iter().map(target).collect()
}

fn since(machine: &Machine, reason: Reason) -> Option<Timestamp> {
    match reason {
        Reason::Queued => None,
        Reason::Draining => machine
            .stage_since
            .filter(|_| machine.stage == Stage::Draining),
        // The health check has yet to notice these, so the time is that of an earlier phase.
        Reason::Rejoining if machine.phase != MachinePhase::InPlaceUpdateSuccessful => None,
        Reason::Unavailable if machine.is_available() => None,
        _ => machine.phase_since,
    }
}

fn status(machine: &Machine, is_in_new_set: bool, now: Timestamp) -> (TargetStatus, Reason) {
    use MachinePhase as Phase;
    use TargetStatus::{Failed, Progressing, Succeeded, ToApply};
    let (is_selected, is_healthy) = (machine.is_selected(), machine.is_healthy());
    // The Node is ahead of the phase, either way.
    let is_unhealthy = match machine.phase {
        Phase::Running => is_healthy == Some(false),
        Phase::Unknown => is_healthy != Some(true),
        _ => false,
    };
    let is_rejoining = match machine.phase {
        Phase::InPlaceUpdateSuccessful => is_healthy != Some(true),
        Phase::InPlaceUpdating | Phase::InPlaceUpdateFailed => {
            machine.is_updated() && is_healthy == Some(false)
        }
        _ => false,
    };
    match (machine.phase, machine.result()) {
        (Phase::Failed | Phase::CrashLoopBackOff, _) => (Failed, Reason::Failed),
        (_, Some(UpdateResult::Failed)) | (Phase::InPlaceUpdateFailed, None) => {
            (Failed, Reason::UpdateFailed)
        }
        (Phase::InPlaceUpdating, None) if machine.is_overdue(now) => (Failed, Reason::TimedOut),
        _ if machine.is_deleting => (Progressing, Reason::Terminating),
        _ if is_in_new_set && is_unhealthy => (Progressing, Reason::Unavailable),
        _ if is_in_new_set && machine.is_available() => (Succeeded, Reason::Healthy),
        _ if (is_in_new_set || is_selected) && is_rejoining => (Progressing, Reason::Rejoining),
        _ if is_in_new_set => (Progressing, Reason::Starting),
        _ if is_selected && machine.is_updated() => (Progressing, Reason::Updated),
        (Phase::InPlaceUpdating | Phase::InPlaceUpdateSuccessful, _) if is_selected => {
            (Progressing, Reason::Updating)
        }
        _ if is_selected => (Progressing, Reason::Draining),
        (Phase::Running | Phase::Available | Phase::Unknown, _) if !is_unhealthy => {
            (ToApply, Reason::Queued)
        }
        _ => (ToApply, Reason::Unavailable),
    }
}

//! The status of the control plane and of each worker.

use std::collections::HashSet;

use super::reasons::Reason;
use super::topology::{
    Activity, CONTROL_PLANE, Hold, Lifecycle, Machine, Stage, Topology, WorkerId,
};
use super::{PartState, TopologyEngine};
use crate::engine::{Progress, State, Step, TargetId, TargetStatus};
use crate::projects::cluster_api::api::version::Version;

#[derive(Default)]
pub struct Detail {
    pub worker: Option<WorkerId>,
    /// A target has no version if it does not exist yet, or is leaving.
    pub version: Option<Version>,
    /// Whether its machines are not all at that version yet.
    pub is_busy: bool,
    pub hold: Option<Hold>,
}

/// The control plane, the topology's entries, then the workers that have left it.
pub fn targets(step: &Step<'_, TopologyEngine>) -> Vec<PartState> {
    if step.before.cluster.lacks_version {
        return Vec::new();
    }
    let topology = &step.before.topology;
    let due: HashSet<TargetId> = step
        .wave
        .writes
        .iter()
        .filter_map(|write| write.target())
        .collect();
    let row = |id, mut detail: Detail, activity: Activity| {
        let hold = step.after.settled.holds.get(&id).copied();
        detail.hold = hold.filter(|_| !due.contains(&id));
        let is_reworked = topology.reworks.contains_key(&id);
        let state = state(
            topology,
            &detail,
            activity,
            (due.contains(&id), is_reworked),
        );
        State {
            // A simulation leaves an unreachable target failed, unless asked to let it recover.
            is_unreachable: activity.has_failed,
            ..State::new(id, state, detail)
        }
    };
    let absent = |id| row(id, Detail::default(), Activity::default());
    let mut rows = vec![topology.control_plane.as_ref().map_or_else(
        || absent(CONTROL_PLANE),
        |plane| {
            let detail = Detail {
                version: Some(plane.version.clone()),
                is_busy: plane.is_busy(),
                ..Detail::default()
            };
            row(CONTROL_PLANE, detail, plane.activity)
        },
    )];
    for entry in &topology.entries {
        let Some(worker) = entry.worker.map(|id| &topology.workers[id]) else {
            rows.push(absent(entry.id));
            continue;
        };
        let detail = Detail {
            worker: entry.worker,
            version: Some(worker.version.clone()),
            is_busy: worker.has_old_machines(),
            hold: None,
        };
        rows.push(row(entry.id, detail, worker.activity));
    }
    let workers = WorkerId::each(&topology.workers);
    for (id, worker) in workers.filter(|(_, it)| !it.is_listed && it.lifecycle != Lifecycle::Gone) {
        let going = worker
            .machines()
            .iter()
            .filter(|it| it.stage == Stage::Deleting);
        let since = going.filter_map(|machine| machine.changed).min();
        let state = (
            TargetStatus::Removing,
            Reason::Leaving,
            Progress::Leaving { since },
        );
        let detail = Detail {
            worker: Some(id),
            ..Detail::default()
        };
        rows.push(State::new(worker.id, state, detail));
    }
    rows
}

fn state(
    topology: &Topology,
    detail: &Detail,
    activity: Activity,
    (is_due, is_reworked): (bool, bool),
) -> (TargetStatus, Reason, Progress) {
    let queued = |reason| (TargetStatus::ToApply, reason, Progress::Queued);
    let Some(version) = &detail.version else {
        return queued(if is_due {
            Reason::Queued
        } else {
            Reason::PendingCreate
        });
    };
    let worker = detail.worker.map(|id| &topology.workers[id]);
    let machines = topology.machines_of(detail.worker);
    let slowest = Machine::slowest(machines);
    // Upstream has no timeout, so only one machine's coming or going is held to `--stuck-after`.
    let progress = match slowest {
        _ if worker.is_some_and(|worker| worker.impasse().is_some()) => Progress::Stopped,
        Some(machine) => Progress::Awaited {
            since: machine.changed,
        },
        None => Progress::Working {
            since: topology.last_change(machines, activity),
        },
    };
    let is_at_version = topology.is_unmanaged || *version == topology.target;
    if activity.has_failed {
        (TargetStatus::Failed, Reason::Failed, Progress::Failed)
    } else if slowest.is_some_and(|machine| machine.name.is_none()) {
        (TargetStatus::Progressing, Reason::NotJoined, progress)
    } else if detail.is_busy || activity.is_awaited {
        (TargetStatus::Progressing, Reason::Progressing, progress)
    } else if worker.is_some_and(|worker| worker.lifecycle == Lifecycle::Deleting) {
        let since = slowest.and_then(|machine| machine.changed);
        let status = if is_at_version {
            TargetStatus::Succeeded
        } else {
            TargetStatus::ToApply
        };
        (status, Reason::Settling, Progress::Leaving { since })
    } else if is_reworked && !(is_due || detail.hold.is_some()) {
        queued(Reason::Held)
    } else if is_reworked && is_due {
        queued(Reason::Queued)
    } else if is_at_version && slowest.is_some() {
        (TargetStatus::Succeeded, Reason::Settling, progress)
    } else if is_at_version {
        (
            TargetStatus::Succeeded,
            Reason::Healthy,
            Progress::Succeeded,
        )
    } else if is_due {
        queued(Reason::Queued)
    } else if matches!(detail.hold, Some(Hold::Deferred(_))) {
        queued(Reason::Deferred)
    } else {
        queued(Reason::Held)
    }
}

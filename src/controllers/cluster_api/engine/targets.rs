//! The status of the control plane and of each worker.

use std::collections::HashSet;

use super::pass::Hold;
use super::topology::{CONTROL_PLANE, Topology, Worker, WorkerId};
use super::{PartState, TopologyEngine};
use crate::controllers::cluster_api::version::Version;
use crate::controllers::cluster_api::vocabulary::Reason;
use crate::engine::{Progress, State, Step, TargetId, TargetStatus};

#[derive(Default)]
pub struct Detail {
    pub worker: Option<WorkerId>,
    /// `None` if it does not exist yet, or is leaving.
    pub version: Option<Version>,
    /// Whether its machines are not all at that version yet.
    pub is_busy: bool,
    pub hold: Option<Hold>,
}

/// The control plane, the topology's entries, then the workers that have left it.
pub fn targets(step: &Step<'_, TopologyEngine>, topology: &Topology) -> Vec<PartState> {
    let due: HashSet<TargetId> = step
        .wave
        .writes
        .iter()
        .filter_map(|write| write.target())
        .collect();
    let row = |id, mut detail: Detail, has_failed: bool, while_busy: Progress| {
        detail.hold = step
            .after
            .settled
            .holds
            .get(&id)
            .copied()
            .filter(|_| !due.contains(&id));
        let queued = |reason| (TargetStatus::ToApply, reason, Progress::Queued);
        let state = match (&detail.version, detail.hold) {
            _ if has_failed => (TargetStatus::Failed, Reason::Failed, Progress::Failed),
            _ if detail.is_busy => (TargetStatus::Progressing, Reason::Progressing, while_busy),
            (Some(version), _) if *version == topology.target => (
                TargetStatus::Succeeded,
                Reason::Healthy,
                Progress::Succeeded,
            ),
            _ if due.contains(&id) => queued(Reason::Queued),
            (None, _) => queued(Reason::PendingCreate),
            (_, Some(Hold::Deferred(_))) => queued(Reason::Deferred),
            _ => queued(Reason::Held),
        };
        State::new(id, state, detail)
    };
    let absent = |id| row(id, Detail::default(), false, Progress::Queued);
    let mut rows = vec![topology.control_plane.as_ref().map_or_else(
        || absent(CONTROL_PLANE),
        |plane| {
            let detail = Detail {
                version: Some(plane.version.clone()),
                is_busy: plane.is_busy(),
                ..Detail::default()
            };
            row(
                CONTROL_PLANE,
                detail,
                plane.has_failed,
                Progress::Working {
                    since: topology.began,
                },
            )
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
            is_busy: worker.has_laggards(),
            hold: None,
        };
        rows.push(row(
            entry.id,
            detail,
            worker.has_failed,
            while_busy(topology, worker),
        ));
    }
    for (id, worker) in WorkerId::each(&topology.workers).filter(|(_, worker)| !worker.is_listed) {
        let state = (
            TargetStatus::Removing,
            Reason::Leaving,
            while_busy(topology, worker),
        );
        rows.push(State::new(
            worker.id,
            state,
            Detail {
                worker: Some(id),
                ..Detail::default()
            },
        ));
    }
    rows
}

/// Upstream has no timeout, so only what can never end counts as stopped.
fn while_busy(topology: &Topology, worker: &Worker) -> Progress {
    match worker.has_failed || worker.never_matches() {
        true => Progress::Stopped,
        false => Progress::Working {
            since: topology.last_change(worker),
        },
    }
}

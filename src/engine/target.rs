//! What a rollout acts on: a cluster or a machine.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::index;

index!(
    /// One of a rollout's clusters or machines.
    TargetId
);
index!(
    /// A place in the list of target states. A cluster has two rows if two parts of a rollout act on it.
    RowId
);

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "Status")]
pub enum TargetStatus {
    Failed,
    TimeOut,
    Progressing,
    Removing,
    Succeeded,
    ToApply,
}

/// How far a target is. The status is the controller's own view; this is what the phase goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The controller has yet to write to it.
    Queued,
    /// Written, with no word since. In flight until it has been silent for too long.
    Awaited {
        since: Option<Timestamp>,
    },
    /// The same, for a deletion.
    Leaving {
        since: Option<Timestamp>,
    },
    /// It says that it is under way, and is believed however long that takes.
    Working {
        since: Option<Timestamp>,
    },
    /// It was awaited for too long. Only `analysis` says so.
    Silent,
    /// Written, and it will not move by itself.
    Stopped,
    /// Healthy, but a timer must end before it counts.
    Soaking,
    Succeeded,
    /// Applied, where the controller cannot tell whether it is healthy.
    Delivered,
    Failed,
    /// It is being deleted, and the rollout does not wait for that.
    Released {
        since: Option<Timestamp>,
    },
}

pub struct State<Reason, Detail> {
    pub id: TargetId,
    pub status: TargetStatus,
    pub reason: Reason,
    pub progress: Progress,
    /// Since when it has had this reason.
    pub since: Option<Timestamp>,
    /// Whether the hub has lost touch with it.
    pub is_unreachable: bool,
    /// Whether it has been at its present step for longer than is usual. Set by `analysis`.
    pub is_overdue: bool,
    pub detail: Detail,
}

impl<Reason, Detail> State<Reason, Detail> {
    pub fn new(
        id: TargetId,
        (status, reason, progress): (TargetStatus, Reason, Progress),
        detail: Detail,
    ) -> Self {
        Self {
            id,
            status,
            reason,
            progress,
            since: None,
            is_unreachable: false,
            is_overdue: false,
            detail,
        }
    }

    pub fn is_queued(&self) -> bool {
        self.progress == Progress::Queued
    }

    /// Whether a report from it is still to be expected.
    pub fn is_in_flight(&self) -> bool {
        matches!(
            self.progress,
            Progress::Awaited { .. } | Progress::Leaving { .. } | Progress::Working { .. }
        )
    }

    /// Whether the rollout needs nothing more of it.
    pub fn is_done(&self) -> bool {
        matches!(
            self.progress,
            Progress::Succeeded | Progress::Delivered | Progress::Released { .. }
        )
    }

    pub fn has_failed(&self) -> bool {
        self.status.is_failure() || self.progress == Progress::Failed
    }

    /// As the controller sees it, whether or not anything still happens there.
    pub fn is_under_way(&self) -> bool {
        matches!(
            self.status,
            TargetStatus::Progressing | TargetStatus::Removing
        )
    }

    pub fn is_selected(&self) -> bool {
        self.status != TargetStatus::Removing
    }
}

impl TargetStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::TimeOut)
    }
}

impl fmt::Display for TargetStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

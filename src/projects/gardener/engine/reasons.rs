//! Why a machine is written to, and why it has its status.

use crate::report::reasons;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Selected,
    Missing,
    Failed,
    /// The machine is left over in an old set that is scaled to zero.
    Retired,
    Surplus,
    /// The autoscaler has marked the machine for deletion.
    Marked,
}

reasons! {
    Healthy = ("healthy", Routine, "updated"),
    Queued = ("queued", Routine, "waiting to be selected"),
    Draining = ("draining", Routine, "draining"),
    Updating = ("updating", Routine, "updating"),
    Updated = ("updated", Routine, "updated, to be moved to the new set"),
    Rejoining = ("rejoining", Routine, "updated, waiting for its Node to be healthy"),
    Starting = ("starting", Routine, "starting"),
    Terminating = ("terminating", Routine, "being deleted"),
    DeletionPending = ("deletion-pending", Trouble, "being deleted, which keeps its set frozen"),
    NodeUnhealthy = ("node-unhealthy", Trouble, "updated, but its Node is not healthy"),
    Unavailable = ("unavailable", Trouble, "not available"),
    UpdateFailed = ("update-failed", Failure, "update failed"),
    TimedOut = ("timed-out", Failure, "update timed out"),
    Failed = ("failed", Failure, "failed"),
}

//! Gardener's finding codes and target reasons.

use crate::report::{codes, reasons};

codes! {
    UpdateFailed = "update-failed",
    MachinesUnavailable = "machines-unavailable",
    DrainStalled = "drain-stalled",
    ManualSelectionNeeded = "manual-selection-needed",
    Paused = "paused",
    ReplicasChanged = "replicas-changed-mid-rollout",
    MachineWithoutNode = "machine-without-node",
    InvalidStrategy = "invalid-strategy",
    ScaleUpDisabled = "scale-up-disabled",
    MachineCreationFails = "machine-creation-fails",
    UpdatedNodeUnhealthy = "updated-node-unhealthy",
    MachinePreserved = "machine-preserved",
    SetFrozen = "set-frozen",
    SetThawing = "set-thawing",
    ManualSelectionUnlimited = "manual-selection-unlimited",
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

//! Cluster API's finding codes and target reasons.

use crate::report::{codes, reasons};

codes! {
    MachinesRemoved = "machines-removed",
    Paused = "paused",
    UpgradeDeferred = "upgrade-deferred",
    HookBlocks = "hook-blocks",
    ControlPlaneStalled = "control-plane-stalled",
    WorkerStalled = "worker-stalled",
    WorkerOnDelete = "worker-on-delete",
    MachineNotJoined = "machine-not-joined",
    MachineDeletionBlocked = "machine-deletion-blocked",
    KubeletVersionDiffers = "kubelet-version-differs",
    ChangeHeld = "change-held",
    NoUpgradePlan = "no-upgrade-plan",
    UpgradePlanUnknown = "upgrade-plan-unknown",
    UnsupportedSkew = "unsupported-version-skew",
    ClassNotReady = "class-not-ready",
    NodeMissing = "node-missing",
    TopologyBroken = "topology-broken",
}

reasons! {
    Healthy = ("healthy", Routine, "at the target version"),
    Progressing = ("progressing", Routine, "in progress"),
    Failed = ("failed", Failure, "failed"),
    NotJoined = ("not-joined", Failure, "new machines never join"),
    Stalled = ("stalled", Trouble, "stalled"),
    Settling = ("settling", Routine, "machines being created or deleted"),
    Queued = ("queued", Routine, "next"),
    Held = ("held", Routine, "held"),
    Deferred = ("deferred", Routine, "held, deferred"),
    PendingCreate = ("pending-create", Routine, "not created yet"),
    Leaving = ("left-topology", Routine, "no longer in the topology"),
}

//! Cluster API's finding codes and target reasons.

use crate::report::{codes, reasons};

codes! {
    MachinesRemoved = "machines-removed",
    Paused = "paused",
    UpgradeDeferred = "upgrade-deferred",
    HookBlocks = "hook-blocks",
    ControlPlaneStalled = "control-plane-stalled",
    WorkerStalled = "worker-stalled",
    ChangeHeld = "change-held",
    NoUpgradePlan = "no-upgrade-plan",
    UpgradePlanUnknown = "upgrade-plan-unknown",
    UnsupportedSkew = "unsupported-version-skew",
    ClassNotReady = "class-not-ready",
    NodeMissing = "node-missing",
    TopologyBroken = "topology-broken",
}

reasons! {
    Healthy = ("healthy", Routine, "at the version"),
    Progressing = ("progressing", Routine, "under way"),
    Failed = ("failed", Failure, "failed"),
    Queued = ("queued", Routine, "next"),
    Held = ("held", Routine, "held"),
    Deferred = ("deferred", Trouble, "held, deferred"),
    PendingCreate = ("pending-create", Routine, "not created yet"),
    Leaving = ("left-topology", Routine, "no longer in the topology"),
}

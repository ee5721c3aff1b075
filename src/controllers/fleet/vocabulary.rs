//! Fleet's finding codes and target reasons.

use crate::report::{codes, reasons};

codes! {
    ClustersNotReady = "clusters-not-ready",
    MaxUnavailableZero = "max-unavailable-zero",
    TooFewClusters = "too-few-clusters",
    SurgeSlotsHeld = "surge-slots-held",
    ScaleToZeroStuck = "scale-to-zero-stuck",
    DeletingBindingBlocks = "deleting-binding-blocks",
    DuplicateBindings = "duplicate-bindings",
    WaitingPeriod = "waiting-period",
    NoResourceSnapshot = "no-resource-snapshot",
    OverridesUnresolved = "overrides-unresolved",
    OverridesNotLoaded = "overrides-not-loaded",
    ApplyStrategyChanged = "apply-strategy-changed",
    EvictionAllowed = "eviction-allowed",
    EvictionRefused = "eviction-refused",
    EvictionInvalid = "eviction-invalid",
}

reasons! {
    Healthy = ("healthy", Routine, "healthy"),
    Queued = ("queued", Routine, "scheduled, not yet bound"),
    Outdated = ("outdated", Routine, "queued, on older resources"),
    Progressing = ("progressing", Routine, "under way"),
    WaitingPeriod = ("waiting-period", Routine, "untrackable, in its waiting period"),
    NotReady = ("not-ready", Trouble, "not ready"),
    Failed = ("apply-failed", Failure, "failed"),
    AwaitingRemoval = ("awaiting-removal", Routine, "unscheduled, still serving"),
    Terminating = ("terminating", Routine, "being removed"),
}

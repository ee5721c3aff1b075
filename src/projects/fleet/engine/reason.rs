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
    ClusterUnavailable = "cluster-unavailable",
    AgentSilent = "agent-silent",
    ApprovalPending = "approval-pending",
    UpdateRunFailed = "update-run-failed",
    UpdateRunNeeded = "update-run-needed",
    Paused = "paused",
}

reasons! {
    Healthy = ("healthy", Routine, "healthy"),
    Queued = ("queued", Routine, "scheduled, not yet bound"),
    Outdated = ("outdated", Routine, "queued, on older resources"),
    Progressing = ("progressing", Routine, "in progress"),
    WaitingForAgent = ("waiting-for-agent", Routine, "waiting for the agent"),
    AgentSilent = ("agent-silent", Trouble, "the agent is silent"),
    ClusterUnavailable = ("cluster-unavailable", Trouble, "cluster unavailable"),
    WaitingPeriod = ("waiting-period", Routine, "availability not tracked, in its waiting period"),
    NotReady = ("not-ready", Trouble, "not ready"),
    Failed = ("apply-failed", Failure, "apply failed"),
    AwaitingRemoval = ("awaiting-removal", Routine, "unscheduled, still serving"),
    Terminating = ("terminating", Routine, "being removed"),
}

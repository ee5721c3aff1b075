//! Karmada's finding codes and target reasons.

use crate::report::{codes, reasons};

codes! {
    FeatureGateOff = "feature-gate-off",
    ServiceMissing = "service-missing",
    ClusterNotRegistered = "cluster-not-registered",
    ClusterNotReady = "cluster-not-ready",
    ClusterUnschedulable = "cluster-unschedulable",
    NoEndpointSliceApi = "no-endpointslice-api",
    AgentSilent = "agent-silent",
    DispatchSuspended = "dispatch-suspended",
    MarkerTerminating = "marker-terminating",
    BindingOwnedByOther = "binding-owned-by-other",
    ServiceApplyFailed = "service-apply-failed",
    EndpointsNotDispatched = "endpoints-not-dispatched",
    DeprecatedClusterFields = "deprecated-cluster-fields",
    ServiceLeftRunning = "service-left-running",
    NotCrossCluster = "not-cross-cluster",
    WorkOverridden = "work-overridden",
    EvictionTaskBlocks = "eviction-task-blocks",
    EndpointsRemoved = "endpoints-removed",
}

reasons! {
    Healthy = ("healthy", Routine, "applied"),
    Queued = ("queued", Routine, "its Service Work is about to be written"),
    Outdated = ("outdated", Routine, "a Work is about to be written"),
    Progressing = ("progressing", Routine, "not applied or not healthy yet"),
    AgentSilent = ("agent-silent", Trouble, "the agent is silent"),
    Suspended = ("dispatch-suspended", Trouble, "its Service Work is suspended"),
    ApplyFailed = ("apply-failed", Failure, "apply failed"),
    NotRegistered = ("not-registered", Trouble, "no such cluster"),
    NotReady = ("not-ready", Trouble, "cluster not ready"),
    Unschedulable = ("unschedulable", Trouble, "the scheduler leaves it out"),
    NotOwed = ("not-owed", Routine, "not named, and the scheduler leaves it out"),
    Evicted = ("evicted", Trouble, "being evicted"),
    Blocked = ("blocked", Trouble, "the reconcile stops before this cluster"),
    Leaving = ("left-placement", Routine, "its Service Work is being removed"),
}

//! Why a cluster of a ManifestWorkReplicaSet has its status.

use crate::report::reasons;

reasons! {
    Healthy = ("healthy", Routine, "healthy"),
    Soaking = ("soaking", Routine, "soaking"),
    Degraded = ("degraded", Trouble, "degraded, but counted as a success"),
    RuleError = ("rule-error", Trouble, "a health rule fails"),
    Frozen = ("work-frozen", Trouble, "its ManifestWork is Complete, and is no longer applied"),
    Progressing = ("progressing", Routine, "in progress"),
    Failed = ("failed", Failure, "unhealthy"),
    TimedOut = ("timed-out", Failure, "past its deadline"),
    Queued = ("queued", Routine, "queued"),
    Outdated = ("outdated", Routine, "queued, on an older template"),
    WaitingForAgent = ("waiting-for-agent", Routine, "waiting for the work agent"),
    AgentSilent = ("agent-silent", Trouble, "the work agent is silent"),
    ClusterUnavailable = ("cluster-unavailable", Trouble, "cluster unavailable"),
    ApplyFailed = ("apply-failed", Failure, "apply failed"),
    NoHealthRule = ("no-health-rule", Routine, "applied, with no health rule"),
    Terminating = ("terminating", Routine, "its ManifestWork is terminating, and is then created again"),
    LeftPlacement = ("left-placement", Routine, "no longer selected"),
    RefRemoved = ("ref-removed", Routine, "its placementRef is gone"),
    RolloutDeleted = ("rollout-deleted", Routine, "the rollout is being deleted"),
}

//! Why a cluster has its status.

use crate::report::reasons;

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

//! Why an add-on's cluster has its status.

use crate::report::reasons;

reasons! {
    Applied = ("applied", Routine, "applied"),
    Soaking = ("soaking", Routine, "soaking"),
    SoakNeverEnds = ("soak-never-ends", Trouble, "its soak time never ends"),
    AgentStarting = ("agent-starting", Routine, "applied, and its agent is not available yet"),
    AgentUnavailable = ("agent-unavailable", Failure, "counted as a success, but its agent is not available"),
    Failed = ("failed", Failure, "the hub reports a failure"),
    TimedOut = ("timed-out", Failure, "past its deadline"),
    NotInstalled = ("not-installed", Routine, "not installed yet"),
    Queued = ("queued", Routine, "queued for its first configs"),
    Outdated = ("outdated", Routine, "queued, on older configs"),
    WaitingForAgent = ("waiting-for-agent", Routine, "waiting for the work agent"),
    AgentSilent = ("agent-silent", Trouble, "the work agent is silent"),
    ClusterUnavailable = ("cluster-unavailable", Trouble, "cluster unavailable"),
    ApplyFailed = ("apply-failed", Failure, "apply failed"),
    ConfigMissing = ("config-missing", Trouble, "a config has no hash"),
    ConfigUnsupported = ("config-unsupported", Trouble, "one of its own configs is not supported"),
    Terminating = ("terminating", Routine, "terminating, and is then installed again"),
    LeftPlacement = ("left-placement", Routine, "no longer selected"),
    Removed = ("removed", Routine, "its ManagedClusterAddOn is deleted"),
    RolloutDeleted = ("rollout-deleted", Routine, "the rollout is being deleted"),
}

//! Why a cluster has its status.

use crate::report::reasons;

reasons! {
    Healthy = ("healthy", Routine, "applied"),
    Queued = ("queued", Routine, "its Service Work is about to be written"),
    Outdated = ("outdated", Routine, "a Work is about to be written"),
    Progressing = ("progressing", Routine, "not applied or not healthy yet"),
    AgentSilent = ("agent-silent", Trouble, "the agent is silent"),
    Suspended = ("dispatch-suspended", Trouble, "its Work is suspended"),
    ApplyFailed = ("apply-failed", Failure, "apply failed"),
    NotRegistered = ("not-registered", Trouble, "no such cluster"),
    NotReady = ("not-ready", Trouble, "cluster not ready"),
    Unschedulable = ("unschedulable", Trouble, "the scheduler leaves it out"),
    NotOwed = ("not-owed", Routine, "not named, and the scheduler leaves it out"),
    Evicted = ("evicted", Trouble, "being evicted"),
    Blocked = ("blocked", Trouble, "the reconcile stops before this cluster"),
    Leaving = ("left-placement", Routine, "its Service Work is being removed"),
}

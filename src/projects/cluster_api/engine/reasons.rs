//! Why a target has its status.

use crate::report::reasons;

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

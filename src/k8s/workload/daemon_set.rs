//! A DaemonSet's status.

use serde_json::{Value, json};

use super::{Moment, ReleaseStep, Workload, counts, share};

/// A manifest does not tell how many nodes there are.
pub const NODES: i64 = 3;

pub fn status(workload: &Workload, step: ReleaseStep, moment: Moment) -> Value {
    let settings = &workload.spec()["updateStrategy"]["rollingUpdate"];
    let surge = share(&settings["maxSurge"], NODES, f64::ceil);
    let replaced = share(&settings["maxUnavailable"], NODES, f64::ceil).max(1);
    let (nodes, updated, ready) = match (step, moment) {
        (_, Moment::Unobserved) => (0, 0, 0),
        _ if workload.idle(step).is_some() => (NODES, 0, NODES),
        (_, Moment::Healthy) => (NODES, NODES, NODES),
        (ReleaseStep::Install, _) => (NODES, NODES, 0),
        // A node counts by its oldest pod, which a surge leaves running.
        _ if surge > 0 => (NODES, 0, NODES),
        _ => (NODES, replaced, NODES - replaced),
    };
    let observed = if nodes > 0 { step.generation() } else { 0 };
    counts(
        json!({
            "currentNumberScheduled": nodes, "desiredNumberScheduled": nodes,
            "numberMisscheduled": 0, "numberReady": ready,
        }),
        &[
            ("observedGeneration", observed),
            ("updatedNumberScheduled", updated),
            ("numberAvailable", ready),
            ("numberUnavailable", nodes - ready),
        ],
    )
}

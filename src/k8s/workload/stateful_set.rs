//! A StatefulSet's status.

use serde_json::{Value, json};

use super::{Moment, ReleaseStep, Workload, count, counts};

pub fn partition(spec: &Value) -> i64 {
    count(&spec["updateStrategy"]["rollingUpdate"]["partition"])
}

pub fn status(workload: &Workload, step: ReleaseStep, moment: Moment) -> Value {
    let (spec, replicas) = (workload.spec(), workload.replicas());
    let (pods, updated, ready) = match (step, moment) {
        (_, Moment::Unobserved) => return json!({"replicas": 0, "availableReplicas": 0}),
        (ReleaseStep::Install, Moment::Healthy) => (replicas, replicas, replicas),
        (ReleaseStep::Install, _) if spec["podManagementPolicy"] == "Parallel" => {
            (replicas, replicas, 0)
        }
        (ReleaseStep::Install, _) => (1, 1, 0),
        _ if workload.idle(step).is_some() => (replicas, 0, replicas),
        (_, Moment::Healthy) => (replicas, replicas - partition(spec), replicas),
        _ => (replicas, 1, replicas - 1),
    };
    // The new revision becomes the current one once every pod has it, and is ready.
    let is_through = step == ReleaseStep::Install || (updated == replicas && ready == replicas);
    let revision = |generation: i64| format!("{}-hash{generation}", workload.name());
    counts(
        json!({
            "observedGeneration": step.generation(), "replicas": pods, "availableReplicas": ready,
            "collisionCount": 0, "updateRevision": revision(step.generation()),
            "currentRevision": revision(if is_through { step.generation() } else { 1 }),
        }),
        &[
            ("readyReplicas", ready),
            ("updatedReplicas", updated),
            (
                "currentReplicas",
                if is_through { pods } else { pods - updated },
            ),
        ],
    )
}

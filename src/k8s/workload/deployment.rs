//! A Deployment's status.

use serde_json::{Value, json};

use super::{Idle, Moment, ReleaseStep, TIME, Workload, counts, share};

/// How many pods may be added, and how many be missing, during an update.
fn leeway(workload: &Workload) -> (i64, i64) {
    let (strategy, replicas) = (&workload.spec()["strategy"], workload.replicas());
    if strategy["type"] == "Recreate" {
        return (0, 0);
    }
    let settings = &strategy["rollingUpdate"];
    let surge = share(&settings["maxSurge"], replicas, f64::ceil);
    match share(&settings["maxUnavailable"], replicas, f64::floor) {
        0 if surge == 0 => (0, replicas.min(1)),
        unavailable => (surge, unavailable),
    }
}

pub fn status(workload: &Workload, step: ReleaseStep, moment: Moment) -> Value {
    let (replicas, (surge, unavailable)) = (workload.replicas(), leeway(workload));
    let is_paused = workload.idle(step) == Some(Idle::Paused);
    let is_rolling =
        step == ReleaseStep::Update && workload.spec()["strategy"]["type"] != "Recreate";
    let (old, new, ready) = match moment {
        Moment::Unobserved => return json!({}),
        _ if is_paused && step == ReleaseStep::Install => (0, 0, 0),
        _ if is_paused => (replicas, 0, replicas),
        Moment::Healthy => (0, replicas, replicas),
        _ if is_rolling => {
            let old = replicas - unavailable;
            (old, replicas.min(surge + unavailable), old)
        }
        _ => (0, replicas, 0),
    };
    let available = match ready >= replicas - unavailable {
        true => ("True", "MinimumReplicasAvailable", "has"),
        false => ("False", "MinimumReplicasUnavailable", "does not have"),
    };
    let message = format!("Deployment {} minimum availability.", available.2);
    let available = condition("Available", available.0, available.1, &message);
    let set = format!("\"{}-hash\"", workload.name());
    let of_set = |words: &str| format!("ReplicaSet {set} {words}.");
    let (status, reason, message) = match moment {
        _ if is_paused => ("Unknown", "DeploymentPaused", "Deployment is paused".into()),
        Moment::Healthy => (
            "True",
            "NewReplicaSetAvailable",
            of_set("has successfully progressed"),
        ),
        Moment::Broken => (
            "False",
            "ProgressDeadlineExceeded",
            of_set("has timed out progressing"),
        ),
        _ if old == replicas => (
            "True",
            "NewReplicaSetCreated",
            format!("Created new replica set {set}"),
        ),
        _ => ("True", "ReplicaSetUpdated", of_set("is progressing")),
    };
    let progressing = condition("Progressing", status, reason, &message);
    let mut status = json!({"observedGeneration": step.generation()});
    status["conditions"] = vec![available, progressing].into();
    counts(
        status,
        &[
            ("replicas", old + new),
            ("updatedReplicas", new),
            ("readyReplicas", ready),
            ("availableReplicas", ready),
            ("unavailableReplicas", old + new - ready),
        ],
    )
}

fn condition(kind: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({
        "type": kind, "status": status, "reason": reason, "message": message,
        "lastUpdateTime": TIME, "lastTransitionTime": TIME,
    })
}

//! A Job's status.

use serde_json::{Value, json};

use super::{Idle, Moment, ReleaseStep, TIME, Workload, count, counts};

pub fn status(workload: &Workload, step: ReleaseStep, moment: Moment) -> Value {
    let spec = workload.spec();
    let completions = match &spec["completions"] {
        Value::Null => workload.replicas(),
        given => count(given),
    };
    let mut status = json!({"terminating": 0, "uncountedTerminatedPods": {}, "ready": 0});
    let conditions = |kinds: &[&str], reason: &str, message: &str| -> Value {
        let condition = |kind: &&str| {
            json!({
                "type": kind, "status": "True", "reason": reason, "message": message,
                "lastProbeTime": TIME, "lastTransitionTime": TIME,
            })
        };
        kinds.iter().map(condition).collect()
    };
    let pods = match (moment, workload.idle(step)) {
        (Moment::Unobserved, _) => return json!({}),
        (_, Some(Idle::Suspended)) => {
            status["conditions"] = conditions(&["Suspended"], "JobSuspended", "Job suspended");
            return status;
        }
        (Moment::Starting, _) | (_, Some(_)) => ("active", workload.replicas().min(completions)),
        (Moment::Healthy, _) => {
            status["completionTime"] = TIME.into();
            status["conditions"] = conditions(
                &["SuccessCriteriaMet", "Complete"],
                "CompletionsReached",
                "Reached expected number of succeeded pods",
            );
            ("succeeded", completions)
        }
        (Moment::Broken, _) => {
            status["conditions"] = conditions(
                &["FailureTarget", "Failed"],
                "BackoffLimitExceeded",
                "Job has reached the specified backoff limit",
            );
            // A container that is restarted in its pod fails that pod only once.
            let restarts_in_place = spec["template"]["spec"]["restartPolicy"] == "OnFailure";
            let retries = if restarts_in_place {
                0
            } else {
                count(&spec["backoffLimit"])
            };
            ("failed", retries + 1)
        }
    };
    status["startTime"] = TIME.into();
    counts(status, &[pods])
}

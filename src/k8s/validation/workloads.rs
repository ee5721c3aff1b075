//! The rules over several fields of the kinds that make pods.

use serde::Deserialize;
use serde_json::Value;

use super::forms::percentage;
use super::pods::{self, is_known};
use super::walk::Check;
use super::{holds_stand_in, is_set, is_stand_in, items, text};
use crate::k8s::{LabelSelector, Labels};

const RESTART_POLICY: &str = "template.spec.restartPolicy";

pub fn rules(name: &str, it: &Value, check: &mut Check<'_>) {
    match name {
        "DeploymentSpec" => {
            long_running(it, check);
            let deadline = &it["progressDeadlineSeconds"];
            let is_short =
                deadline.as_i64().unwrap_or(600) <= it["minReadySeconds"].as_i64().unwrap_or(0);
            check.refuse_if(
                is_short && !deadline.is_string(),
                "progressDeadlineSeconds",
                "must be above minReadySeconds",
            );
        }
        "StatefulSetSpec" | "DaemonSetSpec" | "ReplicaSetSpec" => long_running(it, check),
        "DeploymentStrategy" | "StatefulSetUpdateStrategy" => {
            let is_other = is_known(&it["type"]) && it["type"] != "RollingUpdate";
            check.refuse_if(
                is_other && is_set(&it["rollingUpdate"]),
                "rollingUpdate",
                "needs the type RollingUpdate",
            );
        }
        "RollingUpdateDeployment" => {
            let is_stuck = is_zero(&it["maxSurge"]) && is_zero(&it["maxUnavailable"]);
            check.refuse_if(
                is_stuck,
                "maxUnavailable",
                "cannot be 0 while maxSurge is 0",
            );
            at_most_all(it, "maxUnavailable", check);
        }
        "DaemonSetUpdateStrategy" if it["type"] != "OnDelete" && !holds_stand_in(it) => {
            let (surge, unavailable) = (
                &it["rollingUpdate"]["maxSurge"],
                &it["rollingUpdate"]["maxUnavailable"],
            );
            let is_wrong = (surge.is_null() || is_zero(surge)) == is_zero(unavailable);
            check.refuse_if(
                is_wrong,
                "rollingUpdate",
                "must have 0 for exactly one of maxSurge and maxUnavailable, which is 1 by default",
            );
        }
        "JobSpec" => job(it, check),
        "Job" => {
            let spec = &it["spec"];
            if spec["manualSelector"] == true {
                check.refuse_if(
                    spec["selector"].is_null(),
                    "spec.selector",
                    "is required with manualSelector",
                );
                check.refuse_if(
                    misses_pods(spec),
                    "spec.template.metadata.labels",
                    "does not match the selector",
                );
            }
        }
        "CronJobSpec" => {
            let is_chosen = is_set(&it["jobTemplate"]["spec"]["selector"]);
            check.refuse_if(is_chosen, "jobTemplate.spec.selector", "must be left out");
        }
        _ => {}
    }
}

fn is_zero(share: &Value) -> bool {
    share == 0 || percentage(share) == Some(0)
}

pub fn at_most_all(it: &Value, key: &'static str, check: &mut Check<'_>) {
    check.refuse_if(
        percentage(&it[key]) > Some(100),
        key,
        "cannot be above 100%",
    );
}

fn misses_pods(spec: &Value) -> bool {
    let (selector, metadata) = (&spec["selector"], &spec["template"]["metadata"]);
    let labels = match &metadata["labels"] {
        Value::Null => Ok(Labels::new()),
        labels => Labels::deserialize(labels),
    };
    let is_open = holds_stand_in(selector)
        || holds_stand_in(&metadata["labels"])
        || metadata.is_string()
        || spec["template"].is_string();
    let both = LabelSelector::deserialize(selector).ok().zip(labels.ok());
    !is_open && both.is_some_and(|(selector, labels)| !selector.matches(&labels))
}

fn long_running(it: &Value, check: &mut Check<'_>) {
    let pod = &it["template"]["spec"];
    let is_empty =
        LabelSelector::deserialize(&it["selector"]).is_ok_and(|it| it == LabelSelector::default());
    check.refuse_if(is_empty, "selector", "cannot be empty");
    check.refuse_if(
        misses_pods(it),
        "template.metadata.labels",
        "does not match the selector",
    );
    let policy = &pod["restartPolicy"];
    check.refuse_if(
        is_known(policy) && policy != "Always",
        RESTART_POLICY,
        "must be Always",
    );
    let has_deadline = is_set(&pod["activeDeadlineSeconds"]);
    check.refuse_if(
        has_deadline,
        "template.spec.activeDeadlineSeconds",
        "is only for pods that end",
    );
    pods::mounts(
        pod,
        items(&it["volumeClaimTemplates"]),
        "template.spec".into(),
        check,
    );
}

fn job(it: &Value, check: &mut Check<'_>) {
    let pod = &it["template"]["spec"];
    let policy = text(&pod["restartPolicy"]);
    if pod.is_object() && !is_stand_in(policy) {
        check.refuse_if(
            matches!(policy, "" | "Always"),
            RESTART_POLICY,
            "must be Never or OnFailure",
        );
        let is_wrong = policy == "OnFailure" && is_set(&it["podFailurePolicy"]);
        check.refuse_if(
            is_wrong,
            RESTART_POLICY,
            "must be Never with a podFailurePolicy",
        );
    }
    let mode = text(&it["completionMode"]);
    let lacks_count =
        mode == "Indexed" && it["completions"].is_null() && is_set(&it["parallelism"]);
    check.refuse_if(lacks_count, "completions", "is required in an Indexed Job");
    for key in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
        let is_wrong = matches!(mode, "" | "NonIndexed") && is_set(&it[key]);
        check.refuse_if(is_wrong, key, "needs completionMode Indexed");
    }
    pods::mounts(pod, &[], "template.spec".into(), check);
}

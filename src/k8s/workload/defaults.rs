//! What the API server adds to a workload's manifest.

use serde_json::{Value, json};

use super::{TIME, UID, WorkloadKind};
use crate::k8s::each;

/// Gives `value` each field of `defaults` that it lacks, at any depth.
pub fn add(value: &mut Value, defaults: Value) {
    match (value, defaults) {
        (Value::Object(fields), Value::Object(defaults)) => {
            for (key, default) in defaults {
                add(fields.entry(key).or_insert(Value::Null), default);
            }
        }
        (value @ Value::Null, defaults) => *value = defaults,
        _ => {}
    }
}

pub fn fill_metadata(object: &mut Value) {
    let owner = json!({
        "apiVersion": "work.open-cluster-management.io/v1",
        "kind": "AppliedManifestWork", "name": "work", "uid": UID,
    });
    let metadata = json!({
        "uid": UID, "resourceVersion": "1", "creationTimestamp": TIME, "ownerReferences": [owner],
    });
    add(object, json!({ "metadata": metadata }));
}

pub fn fill(kind: WorkloadKind, object: &mut Value) {
    fill_metadata(object);
    let spec = &object["spec"];
    let rolling = |key: &str, settings: Value| match spec[key]["type"].as_str() {
        None | Some("RollingUpdate") => json!({"type": "RollingUpdate", "rollingUpdate": settings}),
        Some(_) => json!({}),
    };
    let mut defaults = match kind {
        WorkloadKind::Deployment => json!({"spec": {
            "replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600,
            "strategy": rolling("strategy", json!({"maxUnavailable": "25%", "maxSurge": "25%"})),
        }}),
        WorkloadKind::StatefulSet => json!({"spec": {
            "replicas": 1, "revisionHistoryLimit": 10, "serviceName": "",
            "podManagementPolicy": "OrderedReady",
            "updateStrategy": rolling("updateStrategy", json!({"partition": 0})),
            "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
        }}),
        WorkloadKind::DaemonSet => json!({"spec": {
            "revisionHistoryLimit": 10,
            "updateStrategy": rolling("updateStrategy", json!({"maxUnavailable": 1, "maxSurge": 0})),
        }}),
        WorkloadKind::Job => of_job(object),
    };
    defaults["spec"]["template"]["spec"] = json!({
        "restartPolicy": "Always", "terminationGracePeriodSeconds": 30, "dnsPolicy": "ClusterFirst",
        "securityContext": {}, "schedulerName": "default-scheduler",
    });
    add(object, defaults);
    for list in [
        "/spec/template/spec/containers",
        "/spec/template/spec/initContainers",
    ] {
        each(object, list).for_each(fill_container);
    }
}

fn of_job(object: &Value) -> Value {
    let (name, spec) = (&object["metadata"]["name"], &object["spec"]);
    let mut defaults = json!({"spec": {
        "parallelism": 1, "backoffLimit": 6, "manualSelector": false, "suspend": false,
        "completionMode": "NonIndexed", "podReplacementPolicy": "TerminatingOrFailed",
    }});
    if spec["parallelism"].is_null() {
        defaults["spec"]["completions"] = 1.into();
    }
    let mut labels = spec["template"]["metadata"]["labels"].clone();
    if spec["manualSelector"] != true {
        let generated = json!({
            "batch.kubernetes.io/controller-uid": UID, "controller-uid": UID,
            "batch.kubernetes.io/job-name": name, "job-name": name,
        });
        add(&mut labels, generated);
        defaults["spec"]["selector"] =
            json!({"matchLabels": {"batch.kubernetes.io/controller-uid": UID}});
        defaults["spec"]["template"]["metadata"]["labels"] = labels.clone();
    }
    if object["metadata"]["labels"].is_null() && !labels.is_null() {
        defaults["metadata"]["labels"] = labels;
    }
    defaults
}

fn fill_container(container: &mut Value) {
    let image = container["image"].as_str().unwrap_or_default();
    let name = image.rsplit('/').next().unwrap_or_default();
    let is_pinned = name.contains(':') && !name.ends_with(":latest");
    let defaults = json!({
        "resources": {}, "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
        "imagePullPolicy": if is_pinned { "IfNotPresent" } else { "Always" },
    });
    add(container, defaults);
    each(container, "/ports").for_each(|port| add(port, json!({"protocol": "TCP"})));
}

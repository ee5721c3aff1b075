//! Fields that Kubernetes never lets change.

use serde_json::{Value, json};

use crate::k8s::quantity;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{UpdateStrategy, list};

pub const STORAGE_REQUEST: &str = "spec.resources.requests.storage";
pub const STRATEGY_TYPE: &str = "spec.strategy.type";

/// The pointers, separated by spaces. `old` has its defaults.
fn fields(old: Manifest<'_>, strategy: UpdateStrategy) -> &'static str {
    // Under Update the agent deletes and creates a Secret or a StorageClass that it cannot change.
    let is_recreated = strategy == UpdateStrategy::Update;
    let is_sealed = old.0["immutable"] == true;
    match old.kind() {
        _ if old.scope().is_none() => "",
        "Deployment" | "DaemonSet" | "ReplicaSet" => "/spec/selector",
        "StatefulSet" => {
            "/spec/selector /spec/serviceName /spec/podManagementPolicy /spec/volumeClaimTemplates"
        }
        "Job" if old.0["spec"]["completionMode"] == "Indexed" => {
            "/spec/template /spec/selector /spec/completionMode /spec/podFailurePolicy"
        }
        "Job" => {
            "/spec/template /spec/selector /spec/completionMode /spec/podFailurePolicy /spec/completions"
        }
        "Service" => "/spec/clusterIP",
        "PersistentVolumeClaim" => {
            "/spec/accessModes /spec/storageClassName /spec/volumeMode /spec/volumeName"
        }
        "RoleBinding" | "ClusterRoleBinding" => "/roleRef/kind /roleRef/name",
        "CustomResourceDefinition" => "/spec/scope",
        "PriorityClass" => "/value",
        "ConfigMap" if is_sealed => "/data /binaryData /immutable",
        "Secret" if is_recreated => "",
        "Secret" if is_sealed => "/data /stringData /type /immutable",
        "Secret" => "/type",
        "StorageClass" if !is_recreated => {
            "/provisioner /parameters /reclaimPolicy /volumeBindingMode"
        }
        _ => "",
    }
}

/// The first such field that differs, as `spec.selector`.
pub fn changed(old: Manifest<'_>, new: Manifest<'_>, strategy: UpdateStrategy) -> Option<String> {
    if shrinks_claim(old, new) {
        return Some(STORAGE_REQUEST.into());
    }
    if keeps_rolling_update(old, new, strategy) {
        return Some(STRATEGY_TYPE.into());
    }
    let differs = |pointer: &&str| match (old.0.pointer(pointer), new.0.pointer(pointer)) {
        (Some(old), Some(new)) if *pointer == "/spec/volumeClaimTemplates" => {
            !list(old).map(stored_claim).eq(list(new).map(stored_claim))
        }
        (Some(old), Some(new)) => old != new,
        // A Service cannot become headless, nor stop being so, unless its address is left as it is.
        (None, Some(new)) if *pointer == "/spec/clusterIP" => *new == "None",
        // A scalar that is left out has a default, which may be the same.
        (Some(only), None) | (None, Some(only)) => is_filled(only),
        (None, None) => false,
    };
    let pointer = fields(old, strategy).split_whitespace().find(differs)?;
    Some(pointer.trim_start_matches('/').replace('/', "."))
}

fn size(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| quantity::parse(value.as_str()?))
}

fn shrinks_claim(old: Manifest<'_>, new: Manifest<'_>) -> bool {
    let [before, after] =
        [old, new].map(|it| size(&it.0["spec"]["resources"]["requests"]["storage"]));
    (old.group(), old.kind()) == ("", "PersistentVolumeClaim") && after.is_some() && after < before
}

/// Server-side apply removes only what it wrote, so a `rollingUpdate` of defaults stays.
fn keeps_rolling_update(old: Manifest<'_>, new: Manifest<'_>, strategy: UpdateStrategy) -> bool {
    let [before, after] = [old, new].map(|it| &it.0["spec"]["strategy"]);
    let is_default = |key: &str| before["rollingUpdate"][key] == "25%";
    (old.kind(), strategy) == ("Deployment", UpdateStrategy::ServerSideApply)
        && after["type"] == "Recreate"
        && (is_default("maxSurge") || is_default("maxUnavailable"))
}

/// The API server compares a claim with its defaults, and its sizes by their value.
fn stored_claim(claim: &Value) -> Value {
    let mut spec = claim["spec"].clone();
    if let Some(fields) = spec.as_object_mut() {
        fields.entry("volumeMode").or_insert("Filesystem".into());
    }
    for pointer in ["/resources/requests/storage", "/resources/limits/storage"] {
        if let Some(storage) = spec.pointer_mut(pointer) {
            *storage = size(storage).into();
        }
    }
    let metadata = &claim["metadata"];
    let maps = ["labels", "annotations"].map(|map| Some(&metadata[map]).filter(|it| is_filled(it)));
    json!([metadata["name"], maps, spec])
}

fn is_filled(value: &Value) -> bool {
    match value {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

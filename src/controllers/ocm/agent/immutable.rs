//! Fields that Kubernetes never lets change.

use serde_json::Value;

use crate::controllers::ocm::manifest::Manifest;
use crate::controllers::ocm::template::UpdateStrategy;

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
    let differs = |pointer: &&str| match (old.0.pointer(pointer), new.0.pointer(pointer)) {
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

fn is_filled(value: &Value) -> bool {
    match value {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

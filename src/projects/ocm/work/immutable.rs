//! Fields that Kubernetes never lets change.

use serde_json::{Value, json};

use crate::k8s::quantity;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{UpdateStrategy, list};

pub const STORAGE_REQUEST: &str = "spec.resources.requests.storage";
pub const STRATEGY_TYPE: &str = "spec.strategy.type";
pub const STORED_VERSION: &str = "spec.versions";

const OF_A_JOB: &str = "/spec/template /spec/selector /spec/completionMode /spec/podFailurePolicy \
    /spec/backoffLimitPerIndex /spec/managedBy /spec/successPolicy /spec/completions";

/// What may change in the pod template of a Job that is suspended.
const SCHEDULING: &str = "/metadata /spec/nodeSelector /spec/affinity/nodeAffinity /spec/tolerations \
    /spec/schedulingGates";

/// The pointers, separated by spaces. One may be followed by `=` and its default, or by `?` if it can
/// be set once. A workload has its defaults already.
fn fields(old: Manifest<'_>, strategy: UpdateStrategy) -> &'static str {
    // Under Update the agent has its own way with some kinds. It replaces a Secret, a StorageClass or a
    // CSIDriver that it cannot change, and leaves a Pod's spec and a ConfigMap's `immutable` alone.
    let is_update = strategy == UpdateStrategy::Update;
    let is_sealed = old.0["immutable"] == true;
    match old.kind() {
        _ if old.scope().is_none() => "",
        "Deployment" | "DaemonSet" | "ReplicaSet" => "/spec/selector",
        "StatefulSet" => {
            "/spec/selector /spec/serviceName /spec/podManagementPolicy /spec/volumeClaimTemplates"
        }
        "Job" => OF_A_JOB,
        "PersistentVolumeClaim" => {
            "/spec/accessModes /spec/storageClassName? /spec/volumeMode=Filesystem /spec/volumeName? \
             /spec/selector /spec/dataSource /spec/resources/limits"
        }
        "PersistentVolume" => {
            "/spec/csi/driver /spec/csi/volumeHandle /spec/csi/volumeAttributes /spec/csi/fsType \
             /spec/hostPath /spec/local /spec/nfs /spec/iscsi /spec/fc /spec/volumeMode=Filesystem \
             /spec/nodeAffinity?"
        }
        "RoleBinding" | "ClusterRoleBinding" => "/roleRef/kind /roleRef/name",
        "CustomResourceDefinition" => "/spec/scope /spec/names/kind",
        "PriorityClass" => "/value=0 /preemptionPolicy=PreemptLowerPriority",
        "IngressClass" => "/spec/controller",
        "RuntimeClass" => "/handler",
        "EndpointSlice" => "/addressType",
        "ResourceQuota" => "/spec/scopes",
        "ConfigMap" if is_sealed && is_update => "/data /binaryData",
        "ConfigMap" if is_sealed => "/data /binaryData /immutable",
        _ if is_update => "",
        "Secret" if is_sealed => "/data /stringData /type=Opaque /immutable",
        "Secret" => "/type=Opaque",
        "StorageClass" => {
            "/provisioner /parameters /reclaimPolicy=Delete /volumeBindingMode=Immediate"
        }
        "CSIDriver" => "/spec/attachRequired=true /spec/volumeLifecycleModes?",
        "Pod" => {
            "/spec/containers /spec/initContainers /spec/volumes /spec/restartPolicy=Always \
             /spec/serviceAccountName=default /spec/securityContext /spec/hostNetwork=false"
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
    if drops_stored_version(old, new) {
        return Some(STORED_VERSION.into());
    }
    if (old.group(), old.kind()) == ("", "Service") {
        return of_service(&old.0["spec"], &new.0["spec"]).map(str::to_owned);
    }
    let differing = |entry: &'static str| {
        let (pointer, default) = entry.split_once('=').unwrap_or((entry, ""));
        let pointer = pointer.trim_end_matches('?');
        let [before, after] = [old, new].map(|it| match compared(it, pointer, old) {
            Value::Null => default.to_owned(),
            Value::String(text) => text,
            other => other.to_string(),
        });
        // Server-side apply leaves the default of one completion in place.
        let keeps_default =
            strategy == UpdateStrategy::ServerSideApply && before == "1" && after.is_empty();
        let is_free = (entry.ends_with('?') && before.is_empty())
            || (pointer == "/spec/completions" && (keeps_default || is_elastic(&new.0["spec"])));
        (before != after && !is_free).then_some(pointer)
    };
    let pointer = fields(old, strategy)
        .split_whitespace()
        .find_map(differing)?;
    Some(pointer.trim_start_matches('/').replace('/', "."))
}

/// A CRD's status lists the version that its objects were stored in, which the spec must keep.
fn drops_stored_version(old: Manifest<'_>, new: Manifest<'_>) -> bool {
    let is_kept =
        |version: &Value| list(&new.0["spec"]["versions"]).any(|it| it["name"] == version["name"]);
    (old.group(), old.kind()) == ("apiextensions.k8s.io", "CustomResourceDefinition")
        && list(&old.0["spec"]["versions"]).any(|it| it["storage"] == true && !is_kept(it))
}

fn is_elastic(job: &Value) -> bool {
    job["completionMode"] == "Indexed" && job["completions"] == job["parallelism"]
}

/// An address that the manifest leaves out stays as it is.
fn of_service(old: &Value, new: &Value) -> Option<&'static str> {
    let both = |of_type: &str| [old, new].map(|it| it["type"] == of_type);
    let [before, after] = [old, new].map(|it| it["clusterIP"].as_str().unwrap_or_default());
    if both("ExternalName") != [false; 2] {
        None
    } else if before != after && !after.is_empty() && (!before.is_empty() || after == "None") {
        Some("spec.clusterIP")
    } else if before == "None" && (new["type"] == "NodePort" || new["type"] == "LoadBalancer") {
        Some("spec.type")
    } else {
        let differs = old["loadBalancerClass"] != new["loadBalancerClass"];
        (both("LoadBalancer") == [true; 2] && differs).then_some("spec.loadBalancerClass")
    }
}

/// The field as the API server compares it, without the parts that `old` lets change.
fn compared(manifest: Manifest<'_>, pointer: &str, old: Manifest<'_>) -> Value {
    let mut value = manifest.0.pointer(pointer).cloned().unwrap_or_default();
    match pointer {
        "/data" | "/binaryData" | "/stringData" | "/parameters" if is_filled(&value) => {
            return value;
        }
        "/spec/volumeClaimTemplates" => value = list(&value).map(stored_claim).collect(),
        "/spec/template" if old.0["spec"]["suspend"] == true => {
            for free in SCHEDULING.split_whitespace() {
                value.pointer_mut(free).map(Value::take);
            }
        }
        "/spec/containers" | "/spec/initContainers" => {
            for container in value.as_array_mut().into_iter().flatten() {
                container.get_mut("image").map(Value::take);
            }
        }
        _ => {}
    }
    settle(&mut value, false);
    value
}

/// Drops what is empty, and writes each quantity of `resources` in one way.
fn settle(value: &mut Value, is_quantity: bool) {
    match value {
        Value::Object(fields) => fields.retain(|key, child| {
            settle(child, is_quantity || key == "resources");
            !child.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(|it| settle(it, is_quantity)),
        _ if is_quantity => {
            if let Some(size) = size(value) {
                *value = format!("{size:.12e}").into();
            }
        }
        _ => {}
    }
    if *value == "" || ((value.is_object() || value.is_array()) && !is_filled(value)) {
        *value = Value::Null;
    }
}

fn size(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| quantity::parse(value.as_str()?))
}

pub fn shrinks_claim(old: Manifest<'_>, new: Manifest<'_>) -> bool {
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

/// The API server compares a claim with its defaults.
fn stored_claim(claim: &Value) -> Value {
    let mut spec = claim["spec"].clone();
    if let Some(fields) = spec.as_object_mut() {
        fields.entry("volumeMode").or_insert("Filesystem".into());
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

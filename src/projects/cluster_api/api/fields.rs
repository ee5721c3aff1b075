//! The fields of Cluster API's objects, wherever v1beta1 and v1beta2 put them.

use serde::Deserialize as _;
use serde_json::Value;

use crate::k8s::{Condition, Conditions, Object};

/// A Machine's conditions on its way to a Node, in order. `BootstrapReady` is v1beta1's name.
pub const JOINING: [&str; 4] = [
    "BootstrapConfigReady",
    "BootstrapReady",
    "InfrastructureReady",
    "NodeHealthy",
];
/// What v1beta1 has in place of `Deleting`.
pub const LEAVING: [&str; 4] = [
    "PreDrainDeleteHookSucceeded",
    "DrainingSucceeded",
    "VolumeDetachSucceeded",
    "PreTerminateDeleteHookSucceeded",
];

/// These conditions say what holds a target up while they are true.
const WHILE_TRUE: [&str; 3] = ["ScalingUp", "ScalingDown", "Remediating"];
/// These conditions say what holds a target up unless they are true.
const UNLESS_TRUE: [&str; 3] = [
    "EtcdClusterHealthy",
    "ControlPlaneComponentsHealthy",
    "MachinesReady",
];

/// The Cluster, if it has a topology.
pub fn with_topology(object: &Object) -> Option<Value> {
    let cluster: Value = object.decode().ok()?;
    cluster["spec"].get("topology").is_some().then_some(cluster)
}

pub fn text<'v>(value: &'v Value, pointer: &str) -> Option<&'v str> {
    crate::k8s::field(value, pointer)
        .and_then(Value::as_str)
        .filter(|text| !text.is_empty())
}

pub fn list<'v>(value: &'v Value, pointer: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    crate::k8s::field(value, pointer)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
}

/// The first of these conditions that the object has, wherever its API version keeps them.
pub fn condition(object: &Value, kinds: &[&str]) -> Option<Condition> {
    let places = [
        "/status/v1beta2/conditions",
        "/status/conditions",
        "/status/deprecated/v1beta1/conditions",
    ];
    let all: Vec<Conditions> = places
        .iter()
        .filter_map(|place| Conditions::deserialize(crate::k8s::field(object, place)?).ok())
        .collect();
    kinds
        .iter()
        .find_map(|kind| all.iter().find_map(|conditions| conditions.get(kind)))
        .cloned()
}

/// The conditions that say what holds up a control plane or a worker.
pub fn complaints(object: &Value) -> impl Iterator<Item = Condition> {
    WHILE_TRUE
        .into_iter()
        .chain(UNLESS_TRUE)
        .filter_map(|kind| {
            condition(object, &[kind]).filter(|it| it.is_true() == WHILE_TRUE.contains(&kind))
        })
}

pub fn failure(object: &Value) -> Option<String> {
    let places = ["/status", "/status/deprecated/v1beta1"];
    let pointers = places
        .iter()
        .flat_map(|place| ["failureMessage", "failureReason"].map(|key| format!("{place}/{key}")));
    let said = pointers
        .into_iter()
        .find_map(|pointer| text(object, &pointer));
    said.or(text(object, "/status/phase").filter(|phase| *phase == "Failed"))
        .map(str::to_owned)
}

/// The condition `RollingOut`, while it is true.
pub fn rolling_out(object: &Value) -> Option<Condition> {
    condition(object, &["RollingOut"]).filter(Condition::is_true)
}

/// One of a status's counts of machines, by the first of its names that is there.
pub fn count(object: &Value, keys: &[&str]) -> Option<i64> {
    let status = &object["status"];
    (keys.iter()).find_map(|key| status["v1beta2"][key].as_i64().or(status[key].as_i64()))
}

pub const UP_TO_DATE: &[&str] = &["upToDateReplicas", "updatedReplicas"];

/// Why a control plane or a worker is not at rest, worded to follow its name.
pub fn unsettled(object: &Value) -> Option<String> {
    if let Some(rolling) = rolling_out(object) {
        let said = rolling.message.trim().trim_end_matches('.');
        return Some(
            format!("is rolling out: {said}")
                .trim_end_matches([':', ' '])
                .into(),
        );
    }
    let wanted = object["spec"]["replicas"].as_i64()?;
    // v1beta1 leaves a zero out, and then counts every machine as unavailable.
    let has_none = object["kind"] == "MachineDeployment"
        && count(object, &["unavailableReplicas"]).is_some_and(|it| it >= wanted);
    let counts = [
        (&["replicas"][..], "", None),
        (UP_TO_DATE, " up to date", None),
        (&["readyReplicas"], " ready", has_none.then_some(0)),
        (&["availableReplicas"], " available", has_none.then_some(0)),
    ];
    counts.into_iter().find_map(|(keys, what, if_absent)| {
        let count = count(object, keys).or(if_absent)?;
        (count < wanted).then(|| format!("has {count} of {wanted} machines{what}"))
    })
}

/// The namespace and name of a Cluster's class.
pub fn class_of<'v>(cluster: &'v Value, namespace: &'v str) -> (&'v str, &'v str) {
    let either = |new: &str, old: &str| text(cluster, new).or(text(cluster, old));
    (
        either(
            "/spec/topology/classRef/namespace",
            "/spec/topology/classNamespace",
        )
        .unwrap_or(namespace),
        either("/spec/topology/classRef/name", "/spec/topology/class").unwrap_or_default(),
    )
}

/// The group, kind and name of a Cluster's control plane.
pub fn control_plane_of(cluster: &Value) -> Option<(&str, &str, &str)> {
    let reference = cluster.pointer("/spec/controlPlaneRef")?;
    let group =
        text(reference, "/apiGroup").or_else(|| text(reference, "/apiVersion")?.split('/').next());
    Some((
        group.unwrap_or_default(),
        text(reference, "/kind")?,
        text(reference, "/name")?,
    ))
}

pub fn listed_versions(class: &Value) -> Vec<&str> {
    list(class, "/spec/kubernetesVersions")
        .filter_map(Value::as_str)
        .collect()
}

/// A class that lists no versions allows any.
pub fn allows(class: &Value, version: &str) -> bool {
    let listed = listed_versions(class);
    let is_same = |it: &&str| it.trim_start_matches('v') == version.trim_start_matches('v');
    listed.is_empty() || listed.iter().any(is_same)
}

/// Whether the class leaves the upgrade plan to an extension.
pub fn has_plan_extension(class: &Value) -> bool {
    let pointer = "/spec/upgrade/external/generateUpgradePlanExtension";
    text(class, pointer).is_some()
}

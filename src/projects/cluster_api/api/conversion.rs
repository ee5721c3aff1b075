//! The specs of Clusters and ClusterClasses, from v1beta1 to v1beta2 and back.

use serde_json::{Map, Value, json};

use crate::k8s::{duration, each};

/// A field's place in v1beta1, and in v1beta2.
type Moves = &'static [(&'static str, &'static str)];

const TOPOLOGY: Moves = &[
    ("class", "classRef/name"),
    ("classNamespace", "classRef/namespace"),
];

const CLASS: Moves = &[
    ("infrastructure/ref", "infrastructure/templateRef"),
    ("infrastructureNamingStrategy", "infrastructure/naming"),
];

const PATCH: Moves = &[
    (
        "external/generateExtension",
        "external/generatePatchesExtension",
    ),
    (
        "external/validateExtension",
        "external/validateTopologyExtension",
    ),
];

const VARIABLE: Moves = &[("metadata", "deprecatedV1Beta1Metadata")];

/// The moves in a control plane or a worker, in a topology or in a class.
#[rustfmt::skip]
const PART: Moves = &[
    ("nodeDrainTimeout", "deletion/nodeDrainTimeoutSeconds"),
    ("nodeVolumeDetachTimeout", "deletion/nodeVolumeDetachTimeoutSeconds"),
    ("nodeDeletionTimeout", "deletion/nodeDeletionTimeoutSeconds"),
    ("machineHealthCheck/enable", "healthCheck/enabled"),
    ("machineHealthCheck/nodeStartupTimeout", "healthCheck/checks/nodeStartupTimeoutSeconds"),
    ("machineHealthCheck/unhealthyConditions", "healthCheck/checks/unhealthyNodeConditions"),
    ("machineHealthCheck/unhealthyMachineConditions", "healthCheck/checks/unhealthyMachineConditions"),
    ("machineHealthCheck/maxUnhealthy", "healthCheck/remediation/triggerIf/unhealthyLessThanOrEqualTo"),
    ("machineHealthCheck/unhealthyRange", "healthCheck/remediation/triggerIf/unhealthyInRange"),
    ("machineHealthCheck/remediationTemplate", "healthCheck/remediation/templateRef"),
    ("strategy/remediation/maxInFlight", "healthCheck/remediation/maxInFlight"),
    ("strategy/type", "rollout/strategy/type"),
    ("strategy/rollingUpdate/maxSurge", "rollout/strategy/rollingUpdate/maxSurge"),
    ("strategy/rollingUpdate/maxUnavailable", "rollout/strategy/rollingUpdate/maxUnavailable"),
    ("strategy/rollingUpdate/deletePolicy", "deletion/order"),
    ("namingStrategy", "naming"),
    ("ref", "templateRef"),
    ("machineInfrastructure/ref", "machineInfrastructure/templateRef"),
    ("template/bootstrap/ref", "bootstrap/templateRef"),
    ("template/infrastructure/ref", "infrastructure/templateRef"),
];

const WORKER_CLASS: Moves = &[("template/metadata", "metadata")];
const HEALTH_RULE: Moves = &[("timeout", "timeoutSeconds")];

const WORKER_LISTS: [&str; 2] = ["/workers/machineDeployments", "/workers/machinePools"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum To {
    V1beta1,
    V1beta2,
}

impl To {
    fn version_of(manifest: &Value) -> Option<Self> {
        match manifest["apiVersion"].as_str()?.rsplit('/').next()? {
            "v1beta1" => Some(Self::V1beta1),
            "v1beta2" => Some(Self::V1beta2),
            _ => None,
        }
    }
}

pub fn cluster(cluster: &mut Value, manifest: &Value) {
    let Some((to, spec)) = To::version_of(manifest).zip(cluster.get_mut("spec")) else {
        return;
    };
    for key in ["controlPlaneRef", "infrastructureRef"] {
        if let Some(Value::Object(own)) = spec.get_mut(key) {
            reference(own, &manifest["spec"][key], to);
        }
    }
    if let Some(topology) = spec.get_mut("topology") {
        relocate(topology, TOPOLOGY, to);
        each_part(topology, |part| relocate(part, PART, to));
    }
}

pub fn class(class: &mut Value, manifest: &Value) {
    let Some((to, spec)) = To::version_of(manifest).zip(class.get_mut("spec")) else {
        return;
    };
    relocate(spec, CLASS, to);
    each_part(spec, |part| relocate(part, PART, to));
    let workers = WORKER_LISTS.map(|list| (list, WORKER_CLASS));
    for (list, moves) in [("/patches", PATCH), ("/variables", VARIABLE)]
        .into_iter()
        .chain(workers)
    {
        each(spec, list).for_each(|item| relocate(item, moves, to));
    }
}

/// The control plane and each worker of a topology, or of a class's spec.
pub fn each_part(holder: &mut Value, mut visit: impl FnMut(&mut Value)) {
    holder
        .get_mut("controlPlane")
        .into_iter()
        .for_each(&mut visit);
    for list in WORKER_LISTS {
        each(holder, list).for_each(&mut visit);
    }
}

/// Leaves of a v1beta1 part only what v1beta2 can hold, as the hub does when it stores one.
pub fn round_trip(part: &mut Value) {
    let has_old_fields = PART
        .iter()
        .any(|(old, _)| part.pointer(&format!("/{old}")).is_some());
    if has_old_fields {
        relocate(part, PART, To::V1beta2);
        relocate(part, PART, To::V1beta1);
    }
}

/// v1beta2 keeps no version or namespace in a reference, so the manifest's are as good as any.
fn reference(own: &mut Map<String, Value>, written: &Value, to: To) {
    let group_in = |value: &Value| Some(value.as_str()?.split('/').next()?.to_owned());
    let stated = own.get("apiGroup").or(own.get("apiVersion"));
    let Some(group) = stated.and_then(group_in) else {
        return;
    };
    own.retain(|key, _| key == "kind" || key == "name");
    if to == To::V1beta2 {
        own.insert("apiGroup".into(), group.into());
    } else if group_in(&written["apiVersion"]).as_ref() == Some(&group) {
        for key in ["apiVersion", "namespace"] {
            own.extend(written.get(key).map(|value| (key.into(), value.clone())));
        }
    } else {
        own.insert("apiVersion".into(), format!("{group}/v1beta1").into());
    }
}

fn relocate(holder: &mut Value, moves: Moves, to: To) {
    for (old, new) in moves {
        let (from, place) = match to {
            To::V1beta1 => (new, old),
            To::V1beta2 => (old, new),
        };
        let Some(mut value) = take(holder, from) else {
            continue;
        };
        if new.ends_with("Seconds") {
            value = timeout(&value, to).unwrap_or(value);
        } else if new.ends_with("Conditions") {
            each(&mut value, "").for_each(|rule| relocate(rule, HEALTH_RULE, to));
        } else if let (true, Some(fields)) = (new.ends_with("Ref"), value.as_object_mut()) {
            fields.remove("namespace");
        }
        put(holder, place, value);
    }
}

fn timeout(value: &Value, to: To) -> Option<Value> {
    if to == To::V1beta2 {
        return Some(duration::parse(value.as_str()?)?.as_secs().into());
    }
    Some(duration::print(value.as_u64()?).into())
}

/// Removes the value at the path, and the maps that this leaves empty.
fn take(holder: &mut Value, path: &str) -> Option<Value> {
    let fields = holder.as_object_mut()?;
    let Some((key, rest)) = path.split_once('/') else {
        return fields.remove(path);
    };
    let value = take(fields.get_mut(key)?, rest)?;
    if fields[key].as_object().is_some_and(Map::is_empty) {
        fields.remove(key);
    }
    Some(value)
}

fn put(holder: &mut Value, path: &str, value: Value) {
    match (holder.as_object_mut(), path.split_once('/')) {
        (Some(fields), Some((key, rest))) => {
            put(fields.entry(key).or_insert(json!({})), rest, value)
        }
        (Some(fields), None) => drop(fields.insert(path.into(), value)),
        (None, _) => {}
    }
}

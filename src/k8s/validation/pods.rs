//! The rules over several fields of a pod.

use std::collections::HashSet;

use serde_json::Value;

use super::forms::amount;
use super::types::TYPES;
use super::walk::Check;
use super::{entries, holds_stand_in, is_set, is_stand_in, items, text};
use crate::k8s::FieldPath;
use crate::words::lists;

pub fn rules(name: &str, it: &Value, check: &mut Check<'_>) {
    match name {
        "Pod" => mounts(&it["spec"], &[], "spec".into(), check),
        "PodSpec" => pod(it, check),
        "Container" => container(it, check),
        "ResourceRequirements" => resources(it, check),
        "Probe" => check.one_of(it, "exec httpGet tcpSocket grpc"),
        "LifecycleHandler" => check.one_of(it, "exec httpGet tcpSocket sleep"),
        "EnvFromSource" => check.one_of(it, "configMapRef secretRef"),
        "EnvVarSource" => check.one_of(
            it,
            "fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef",
        ),
        "DownwardAPIVolumeFile" => check.one_of(it, "fieldRef resourceFieldRef"),
        "EnvVar" => {
            let has_both = is_known(&it["value"]) && is_set(&it["valueFrom"]);
            check.refuse_if(has_both, "valueFrom", "cannot be set beside value");
        }
        "Volume" => {
            let is_field = |key: &str| {
                TYPES
                    .get(name)
                    .is_some_and(|of| of.fields.contains_key(key))
            };
            let sources = entries(it).filter(|(key, it)| it.is_object() && is_field(key));
            check.refuse_if(sources.count() > 1, "", "has more than one source");
        }
        "Toleration" => toleration(it, check),
        "LabelSelectorRequirement" | "NodeSelectorRequirement" => {
            let count = items(&it["values"]).len();
            let (is_wrong, problem) = match text(&it["operator"]) {
                "In" | "NotIn" => (count == 0, "is required with In and NotIn"),
                "Exists" | "DoesNotExist" => (count > 0, "must be empty with this operator"),
                "Gt" | "Lt" => (count != 1, "must have one item with Gt and Lt"),
                _ => return,
            };
            check.refuse_if(is_wrong, "values", problem);
        }
        "SecurityContext" => {
            let conflicts = it["privileged"] == true && it["allowPrivilegeEscalation"] == false;
            check.refuse_if(
                conflicts,
                "allowPrivilegeEscalation",
                "cannot be false in a privileged container",
            );
        }
        "SeccompProfile" | "AppArmorProfile" if !holds_stand_in(it) => {
            let is_wrong = (it["type"] == "Localhost") == it["localhostProfile"].is_null();
            check.refuse_if(
                is_wrong,
                "localhostProfile",
                "must be set with the type Localhost, and only then",
            );
        }
        _ => {}
    }
}

/// A variable may be filled in with nothing.
pub fn is_known(value: &Value) -> bool {
    is_set(value) && !is_stand_in(text(value))
}

fn containers(pod: &Value) -> impl Iterator<Item = (FieldPath, &Value)> {
    ["containers", "initContainers"]
        .into_iter()
        .flat_map(|list| {
            let each = items(&pod[list]).iter().enumerate();
            each.map(move |(index, it)| (FieldPath::from(list).index(index), it))
        })
}

fn pod(it: &Value, check: &mut Check<'_>) {
    check.distinct(it, "volumes", "name");
    check.distinct(
        it,
        "topologySpreadConstraints",
        "topologyKey,whenUnsatisfiable",
    );
    let mut names = HashSet::new();
    for (path, container) in containers(it) {
        let is_repeated = container["name"]
            .as_str()
            .is_some_and(|name| !names.insert(name));
        check.refuse_if(is_repeated, &path, "has the name of another container");
        if path.has_key("initContainers") && !is_set(&container["restartPolicy"]) {
            for key in [
                "livenessProbe",
                "readinessProbe",
                "startupProbe",
                "lifecycle",
            ] {
                let problem = "needs restartPolicy Always in an init container";
                check.refuse_if(is_set(&container[key]), path.key(key), problem);
            }
        }
    }
    let lacks_servers = it["dnsPolicy"] == "None" && !is_set(&it["dnsConfig"]["nameservers"]);
    check.refuse_if(
        lacks_servers,
        "dnsConfig.nameservers",
        "is required with dnsPolicy None",
    );
}

/// `claims` are a StatefulSet's templates, which stand for volumes.
pub fn mounts(pod: &Value, claims: &[Value], path: FieldPath, check: &mut Check<'_>) {
    let volumes = items(&pod["volumes"]).iter().map(|it| text(&it["name"]));
    let claims = claims.iter().map(|it| text(&it["metadata"]["name"]));
    let names: HashSet<&str> = volumes.chain(claims).collect();
    if names.iter().any(|name| is_stand_in(name)) || is_known_only_later(pod) {
        return;
    }
    for (place, container) in containers(pod) {
        for list in ["volumeMounts", "volumeDevices"] {
            for (index, mount) in items(&container[list]).iter().enumerate() {
                let is_lost = is_known(&mount["name"]) && !names.contains(text(&mount["name"]));
                let field = path.join(&place).key(list).index(index).key("name");
                check.refuse_if(is_lost, field, "names no volume of the pod");
            }
        }
    }
}

fn is_known_only_later(pod: &Value) -> bool {
    pod["volumes"].is_string() || items(&pod["volumes"]).iter().any(Value::is_string)
}

fn container(it: &Value, check: &mut Check<'_>) {
    check.distinct(it, "ports", "name");
    check.distinct(it, "volumeMounts", "mountPath");
    for probe in ["livenessProbe", "startupProbe"] {
        let is_more = it[probe]["successThreshold"].as_i64() > Some(1);
        check.refuse_if(
            is_more,
            FieldPath::from(probe).key("successThreshold"),
            "must be 1",
        );
    }
}

fn resources(it: &Value, check: &mut Check<'_>) {
    for side in ["limits", "requests"] {
        for (name, _) in entries(&it[side]) {
            let is_resource = lists("cpu memory ephemeral-storage", name)
                || name.starts_with("hugepages-")
                || name.contains('/')
                || is_stand_in(name);
            let problem =
                "has a key other than cpu, memory, ephemeral-storage or one with a domain";
            check.refuse_if(!is_resource, side, problem);
        }
    }
    for (name, request) in entries(&it["requests"]) {
        let limit = &it["limits"][name];
        let path = || FieldPath::from("requests").key(name);
        // The two are compared as floats, and may be written in different units.
        let ratio = amount(request).zip(amount(limit)).map(|(a, b)| a / b);
        check.refuse_if(ratio > Some(1.0 + 1e-12), path(), "is above its limit");
        if name.contains('/') && !name.contains("kubernetes.io/") && !is_stand_in(name) {
            let differs = limit.is_null() || ratio.is_some_and(|it| it < 1.0 - 1e-12);
            check.refuse_if(differs, path(), "needs an equal limit");
        }
    }
}

fn toleration(it: &Value, check: &mut Check<'_>) {
    if holds_stand_in(it) {
        return;
    }
    let takes_any = it["operator"] == "Exists";
    check.refuse_if(
        !is_set(&it["key"]) && !takes_any,
        "operator",
        "must be Exists where there is no key",
    );
    check.refuse_if(
        takes_any && is_set(&it["value"]),
        "value",
        "must be empty with Exists",
    );
    let is_timed = is_set(&it["tolerationSeconds"]);
    check.refuse_if(
        is_timed && it["effect"] != "NoExecute",
        "effect",
        "must be NoExecute with tolerationSeconds",
    );
}

//! The rules on names, and over several fields of the kinds that make no pods.

use serde_json::Value;

use super::forms::{Form, amount};
use super::pods::is_known;
use super::walk::Check;
use super::workloads::at_most_all;
use super::{entries, holds_stand_in, is_set, is_stand_in, items, text};
use crate::k8s::FieldPath;
use crate::k8s::names::Name;
use crate::words::lists;

const FREELY_NAMED: &str = "APIService CSIDriver ClusterRole ClusterRoleBinding Event IPAddress \
    PodDisruptionBudget Role RoleBinding";

/// What the name must be, if it is not.
pub fn name_fault(manifest: &Value) -> Option<String> {
    let name = text(&manifest["metadata"]["name"]);
    let (rule, most) = match text(&manifest["kind"]) {
        kind if lists(FREELY_NAMED, kind) || name.is_empty() || is_stand_in(name) => return None,
        "Service" => (Name::Dns1035Label, 63),
        "Namespace" | "StatefulSet" => (Name::DnsLabel, 63),
        // These names become the value of a label, and a CronJob's Jobs get a suffix.
        "Job" if manifest["spec"]["manualSelector"] != true => (Name::Subdomain, 63),
        "CronJob" => (Name::Subdomain, 52),
        _ => (Name::Subdomain, 253),
    };
    match rule.allows(name) {
        true => (name.len() > most).then(|| format!("at most {most} characters")),
        false => Some(rule.wanted().into()),
    }
}

pub fn rules(name: &str, it: &Value, check: &mut Check<'_>) {
    match name {
        "ServiceSpec" => service(it, check),
        "ServicePort" => {
            let target = &it["targetPort"];
            let wanted = Form::Port
                .wanted(target)
                .filter(|_| is_set(target) && target != 0);
            wanted.inspect(|it| check.refuse_if(true, "targetPort", &format!("must be {it}")));
        }
        "ConfigMap" => {
            let is_in_both =
                entries(&it["binaryData"]).any(|(key, _)| it["data"].get(key).is_some());
            check.refuse_if(is_in_both, "binaryData", "has a key that data has too");
        }
        "Secret" => secret(it, check),
        "PersistentVolumeClaimSpec" => {
            let size = &it["resources"]["requests"]["storage"];
            let is_wrong = !holds_stand_in(&it["resources"]) && amount(size) <= Some(0.0);
            check.refuse_if(
                is_wrong,
                "resources.requests.storage",
                "is required, and must be above 0",
            );
        }
        "PodDisruptionBudgetSpec" => {
            let has_both = is_set(&it["minAvailable"]) && is_set(&it["maxUnavailable"]);
            check.refuse_if(
                has_both,
                "maxUnavailable",
                "cannot be set beside minAvailable",
            );
            at_most_all(it, "minAvailable", check);
            at_most_all(it, "maxUnavailable", check);
        }
        "HorizontalPodAutoscalerSpec" | "autoscaling.HorizontalPodAutoscalerSpec" => {
            let bounds = it["minReplicas"].as_i64().zip(it["maxReplicas"].as_i64());
            check.refuse_if(
                bounds.is_some_and(|(min, max)| min > max),
                "maxReplicas",
                "is below minReplicas",
            );
        }
        "LimitRangeItem" => limit_range(it, check),
        "MetricSpec" => check.one_of(it, "resource containerResource pods object external"),
        "MetricTarget" => {
            let has_goal = ["value", "averageValue", "averageUtilization"]
                .iter()
                .any(|key| is_set(&it[key]));
            check.refuse_if(
                !has_goal,
                "",
                "needs value, averageValue or averageUtilization",
            );
        }
        "IngressSpec" => {
            let is_idle = !is_set(&it["rules"]) && !is_set(&it["defaultBackend"]);
            check.refuse_if(is_idle, "rules", "is required without a defaultBackend");
        }
        "IngressBackend" => check.one_of(it, "service resource"),
        "IngressServiceBackend" if !holds_stand_in(&it["port"]) => {
            let has_number = it["port"]["number"].as_i64() > Some(0);
            check.refuse_if(
                has_number == is_set(&it["port"]["name"]),
                "port",
                "must have exactly one of name, number",
            );
        }
        "HTTPIngressPath" if !is_stand_in(text(&it["path"])) => {
            let needs_slash = is_set(&it["path"]) || lists("Exact Prefix", text(&it["pathType"]));
            check.refuse_if(
                needs_slash && !text(&it["path"]).starts_with('/'),
                "path",
                "must start with /",
            );
        }
        "NetworkPolicyPeer" => {
            let selects = is_set(&it["podSelector"]) || is_set(&it["namespaceSelector"]);
            check.refuse_if(
                selects == is_set(&it["ipBlock"]),
                "",
                "must have either selectors or an ipBlock",
            );
        }
        "PolicyRule" if !is_set(&it["nonResourceURLs"]) => {
            for key in ["apiGroups", "resources"] {
                check.refuse_if(!is_set(&it[key]), key, "is required");
            }
        }
        "Subject" if it["kind"] == "ServiceAccount" => {
            check.refuse_if(
                is_known(&it["apiGroup"]),
                "apiGroup",
                "must be empty for a ServiceAccount",
            );
            let is_wrong = Form::Named(Name::Subdomain).wanted(&it["name"]).is_some();
            check.refuse_if(is_wrong, "name", "is not the name of a ServiceAccount");
        }
        "ClusterRoleBinding" => {
            check.refuse_if(
                it["roleRef"]["kind"] == "Role",
                "roleRef.kind",
                "must be ClusterRole",
            );
            for (index, subject) in items(&it["subjects"]).iter().enumerate() {
                let is_lost = subject["kind"] == "ServiceAccount" && !is_set(&subject["namespace"]);
                check.refuse_if(
                    is_lost,
                    FieldPath::from("subjects").index(index).key("namespace"),
                    "is required",
                );
            }
        }
        "PriorityClass" => {
            let is_own = text(&it["metadata"]["name"]).starts_with("system-");
            check.refuse_if(
                !is_own && it["value"].as_i64() > Some(1_000_000_000),
                "value",
                "cannot be above 1000000000",
            );
        }
        "WebhookClientConfig" => check.one_of(it, "url service"),
        "CustomResourceDefinition" => definition(it, check),
        _ => {}
    }
}

fn service(it: &Value, check: &mut Check<'_>) {
    check.distinct(it, "ports", "name");
    check.distinct(it, "ports", "port,protocol");
    let (of_type, ports) = (text(&it["type"]), items(&it["ports"]));
    let is_inner = matches!(of_type, "" | "ClusterIP");
    for (index, port) in ports.iter().enumerate().filter(|(_, it)| it.is_object()) {
        let path = FieldPath::from("ports").index(index);
        let is_nameless = ports.len() > 1 && !is_set(&port["name"]);
        check.refuse_if(
            is_nameless,
            path.key("name"),
            "is required where there are several ports",
        );
        let is_exposed = port["nodePort"].as_i64() > Some(0);
        check.refuse_if(
            is_inner && is_exposed,
            path.key("nodePort"),
            "needs the type NodePort or LoadBalancer",
        );
    }
    if is_stand_in(of_type) || is_stand_in(text(&it["clusterIP"])) {
        return;
    }
    let is_headless = it["clusterIP"] == "None" || it["clusterIPs"][0] == "None";
    if of_type == "ExternalName" {
        check.refuse_if(!is_set(&it["externalName"]), "externalName", "is required");
        check.refuse_if(
            is_set(&it["clusterIP"]),
            "clusterIP",
            "must be left out with the type ExternalName",
        );
        return;
    }
    check.refuse_if(
        !is_headless && !is_set(&it["ports"]),
        "ports",
        "is required",
    );
    check.refuse_if(
        is_headless && !is_inner,
        "clusterIP",
        "can be None only with the type ClusterIP",
    );
    let is_misplaced =
        is_inner && !is_set(&it["externalIPs"]) && is_known(&it["externalTrafficPolicy"]);
    check.refuse_if(
        is_misplaced,
        "externalTrafficPolicy",
        "needs a Service that is reached from outside",
    );
    for key in [
        "loadBalancerSourceRanges",
        "loadBalancerClass",
        "allocateLoadBalancerNodePorts",
    ] {
        check.refuse_if(
            of_type != "LoadBalancer" && is_known(&it[key]),
            key,
            "needs the type LoadBalancer",
        );
    }
}

/// For each resource, no bound may be above one that follows it here.
fn limit_range(it: &Value, check: &mut Check<'_>) {
    let bounds = ["min", "defaultRequest", "default", "max"];
    for (at, lower) in bounds.into_iter().enumerate() {
        for (name, value) in entries(&it[lower]) {
            let is_below = |upper: &&&str| {
                let ratio = amount(value)
                    .zip(amount(&it[**upper][name]))
                    .map(|(a, b)| a / b);
                ratio > Some(1.0 + 1e-12)
            };
            if let Some(upper) = bounds.iter().skip(at + 1).find(is_below) {
                check.refuse_if(
                    true,
                    FieldPath::from(lower).key(name),
                    &format!("is above {upper}"),
                );
            }
        }
    }
}

fn secret(it: &Value, check: &mut Check<'_>) {
    let wanted: &[&str] = match text(&it["type"]) {
        "kubernetes.io/tls" => &["tls.crt", "tls.key"],
        "kubernetes.io/dockerconfigjson" => &[".dockerconfigjson"],
        "kubernetes.io/ssh-auth" => &["ssh-privatekey"],
        _ => return,
    };
    for key in wanted {
        let may_have = |map: &Value| {
            map.is_string() || entries(map).any(|(own, _)| own == key || is_stand_in(own))
        };
        let is_missing = !may_have(&it["data"]) && !may_have(&it["stringData"]);
        check.refuse_if(
            is_missing,
            "data",
            &format!("needs the key {key} for this type"),
        );
    }
}

fn definition(it: &Value, check: &mut Check<'_>) {
    let spec = &it["spec"];
    let parts = [
        &it["metadata"]["name"],
        &spec["names"]["plural"],
        &spec["group"],
    ];
    let [name, plural, group] = parts.map(text);
    let differs = parts.into_iter().all(is_known) && name != format!("{plural}.{group}");
    check.refuse_if(
        differs,
        "metadata.name",
        "must be the plural, a dot and the group",
    );
    let versions = items(&spec["versions"]);
    if versions
        .iter()
        .all(|it| it.is_object() && !it["storage"].is_string())
        && !versions.is_empty()
    {
        let stored = versions.iter().filter(|it| it["storage"] == true).count();
        check.refuse_if(
            stored != 1,
            "spec.versions",
            "must have exactly one with storage: true",
        );
    }
    for (index, version) in versions.iter().enumerate() {
        let schema = &version["schema"];
        let is_missing =
            version.is_object() && !schema.is_string() && schema["openAPIV3Schema"].is_null();
        check.refuse_if(
            is_missing,
            FieldPath::from("spec.versions")
                .index(index)
                .join("schema.openAPIV3Schema"),
            "is required",
        );
    }
}

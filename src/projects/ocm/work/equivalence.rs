//! One spelling for manifests that the API server stores as the same object.

use serde_json::{Value, json};

use crate::k8s::workload::{Workload, add_defaults};
use crate::k8s::{each, fold_string_data};
use crate::projects::ocm::api::manifest::Manifest;

const RBAC: &str = "rbac.authorization.k8s.io";

pub fn with_defaults(manifest: Manifest<'_>) -> Value {
    let mut object = manifest.0.clone();
    match manifest.kind() {
        _ if manifest.scope().is_none() => {}
        "Secret" => {
            fold_string_data(&mut object);
            add_defaults(&mut object, json!({"type": "Opaque"}));
        }
        "Service" => fill_service(&mut object),
        "PersistentVolumeClaim" => {
            add_defaults(&mut object, json!({"spec": {"volumeMode": "Filesystem"}}));
        }
        "RoleBinding" | "ClusterRoleBinding" => {
            add_defaults(&mut object, json!({"roleRef": {"apiGroup": RBAC}}));
            for subject in each(&mut object, "/subjects") {
                let is_account = subject["kind"] == "ServiceAccount";
                add_defaults(
                    subject,
                    json!({"apiGroup": if is_account { "" } else { RBAC }}),
                );
            }
        }
        "NetworkPolicy" => fill_network_policy(&mut object),
        "CronJob" => {
            let spec = json!({
                "concurrencyPolicy": "Allow", "suspend": false,
                "successfulJobsHistoryLimit": 3, "failedJobsHistoryLimit": 1,
            });
            add_defaults(&mut object, json!({ "spec": spec }));
        }
        _ => {
            if let Some(workload) = Workload::new(&object) {
                object = workload.into_object();
                fill_pods(&mut object);
            }
        }
    }
    object
}

fn fill_service(service: &mut Value) {
    let spec = json!({"type": "ClusterIP", "sessionAffinity": "None"});
    add_defaults(service, json!({ "spec": spec }));
    if service["spec"]["type"] != "ExternalName" {
        let spec = json!({"internalTrafficPolicy": "Cluster", "ipFamilyPolicy": "SingleStack"});
        add_defaults(service, json!({ "spec": spec }));
    }
    if service["spec"]["type"] == "NodePort" || service["spec"]["type"] == "LoadBalancer" {
        add_defaults(
            service,
            json!({"spec": {"externalTrafficPolicy": "Cluster"}}),
        );
    }
    for port in each(service, "/spec/ports") {
        let defaults = json!({"protocol": "TCP", "targetPort": port["port"]});
        add_defaults(port, defaults);
    }
}

fn fill_network_policy(policy: &mut Value) {
    let types = match policy["spec"]["egress"][0].is_null() {
        true => json!(["Ingress"]),
        false => json!(["Ingress", "Egress"]),
    };
    add_defaults(policy, json!({"spec": {"policyTypes": types}}));
    for rules in ["/spec/ingress", "/spec/egress"] {
        for port in each(policy, rules).flat_map(|rule| each(rule, "/ports")) {
            add_defaults(port, json!({"protocol": "TCP"}));
        }
    }
}

/// The defaults of the optional parts of a pod.
fn fill_pods(workload: &mut Value) {
    let fill = |holder: &mut Value, pointer: &str, defaults: Value| {
        if let Some(part) = holder.pointer_mut(pointer).filter(|it| it.is_object()) {
            add_defaults(part, defaults);
        }
    };
    for volume in each(workload, "/spec/template/spec/volumes") {
        for source in ["/configMap", "/secret", "/projected", "/downwardAPI"] {
            fill(volume, source, json!({"defaultMode": 0o644}));
        }
    }
    for container in each(workload, "/spec/template/spec/containers") {
        for probe in ["/livenessProbe", "/readinessProbe", "/startupProbe"] {
            let timing = json!({
                "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
            });
            fill(container, probe, timing);
            fill(
                container,
                &format!("{probe}/httpGet"),
                json!({"scheme": "HTTP"}),
            );
        }
        for variable in each(container, "/env") {
            fill(variable, "/valueFrom/fieldRef", json!({"apiVersion": "v1"}));
        }
    }
}

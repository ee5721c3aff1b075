//! Generates repositories of manifests.

use std::path::Path;

use serde_json::{Value, json};

use crate::shapes::ocm::template;

const CLUSTER: &str = "cluster.open-cluster-management.io";
const POLICY: &str = "policy.open-cluster-management.io";
const OVERDUE: &str = "object.?status.?conditions.orValue([]).exists(c, c.?reason.orValue('') == 'ProgressDeadlineExceeded')";

fn manifest(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "shop"}, "spec": spec})
}

fn write(folder: &Path, name: &str, objects: &[Value]) {
    let documents = Vec::from_iter(objects.iter().map(|it| serde_yaml::to_string(it).unwrap()));
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join(format!("{name}.yaml")), documents.join("---\n")).unwrap();
}

fn placement(name: &str) -> Value {
    let tolerations = ["unreachable", "unavailable"]
        .map(|it| json!({"key": format!("{CLUSTER}/{it}"), "operator": "Exists"}));
    manifest(
        &format!("{CLUSTER}/v1beta1"),
        "Placement",
        name,
        json!({"tolerations": tolerations}),
    )
}

/// A file for each application, with its rollout and its Placement.
pub fn applications(folder: &Path, count: usize) {
    for app in (0..count).map(|number| format!("app{number}")) {
        let strategy = json!({"type": "Progressive", "progressive": {"maxConcurrency": 2, "progressDeadline": "30m"}});
        let mut template = template(&app, "1.0");
        let rules = template["manifestConfigs"][0]["conditionRules"].as_array_mut();
        (rules.unwrap())
            .push(json!({"condition": "Degraded", "type": "CEL", "celExpressions": [OVERDUE]}));
        let spec = json!({"manifestWorkTemplate": template, "placementRefs": [{"name": app, "rolloutStrategy": strategy}]});
        let rollout = manifest(
            "work.open-cluster-management.io/v1alpha1",
            "ManifestWorkReplicaSet",
            &app,
            spec,
        );
        write(folder, &app, &[rollout, placement(&app)]);
    }
}

/// A file for each Policy, bound to every cluster. Only the first has `severity`.
pub fn policies(folder: &Path, count: usize, severity: &str) {
    for number in 0..count {
        let (name, api) = (format!("rule{number}"), format!("{POLICY}/v1"));
        let object = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "shop"}});
        let severity = if number == 0 { severity } else { "low" };
        let own = json!({"severity": severity, "object-templates": [{"complianceType": "musthave", "objectDefinition": object}]});
        let templates =
            [json!({"objectDefinition": manifest(&api, "ConfigurationPolicy", &name, own)})];
        let spec = json!({"disabled": false, "remediationAction": "inform", "policy-templates": templates});
        let binding = json!({
            "apiVersion": api, "kind": "PlacementBinding", "metadata": {"name": name, "namespace": "shop"},
            "placementRef": {"apiGroup": CLUSTER, "kind": "Placement", "name": "fleet"},
            "subjects": [{"apiGroup": POLICY, "kind": "Policy", "name": name}],
        });
        write(
            folder,
            &name,
            &[manifest(&api, "Policy", &name, spec), binding],
        );
    }
}

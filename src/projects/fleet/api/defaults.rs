//! The defaults that the API server and the mutating webhook fill into a spec.

use serde_json::{Value, json};

use crate::k8s::{apply, each};

pub fn fill_placement(spec: &mut Value) {
    apply::fill(
        spec,
        json!({
            "policy": {"placementType": "PickAll"},
            "revisionHistoryLimit": 10,
            "statusReportingScope": "ClusterScopeOnly",
            "strategy": {
                "type": "RollingUpdate",
                "rollingUpdate": {"maxUnavailable": "25%", "maxSurge": "25%", "unavailablePeriodSeconds": 60},
                "applyStrategy": {
                    "type": "ClientSideApply",
                    "comparisonOption": "PartialComparison",
                    "whenToApply": "Always",
                    "whenToTakeOver": "Always",
                },
            },
        }),
    );
    if let Some(strategy) = spec
        .pointer_mut("/strategy/applyStrategy")
        .filter(|strategy| strategy["type"] == "ServerSideApply")
    {
        apply::fill(strategy, json!({"serverSideApplyConfig": {}}));
    }
    for (pointer, defaults) in [
        (
            "/strategy/deleteStrategy",
            json!({"propagationPolicy": "Delete"}),
        ),
        ("/strategy/reportBackStrategy", json!({"type": "Disabled"})),
    ] {
        if let Some(strategy) = spec.pointer_mut(pointer) {
            apply::fill(strategy, defaults);
        }
    }
    for toleration in each(spec, "/policy/tolerations") {
        apply::fill(toleration, json!({"operator": "Equal"}));
    }
    for constraint in each(spec, "/policy/topologySpreadConstraints") {
        apply::fill(
            constraint,
            json!({"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}),
        );
    }
    // The mutating webhook writes the object back without its empty values.
    for pointer in ["/policy", "/strategy/applyStrategy"] {
        if let Some(part) = spec.pointer_mut(pointer) {
            drop_empty(part);
        }
    }
    for selector in each(spec, "/resourceSelectors") {
        apply::fill(
            selector,
            json!({"selectionScope": "NamespaceWithResources"}),
        );
    }
}

fn drop_empty(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, child| match key.as_str() {
                "allowCoOwnership" | "force" => *child != false,
                "key" | "value" | "effect" => *child != "",
                "clusterNames" | "tolerations" | "topologySpreadConstraints" => *child != json!([]),
                _ => true,
            });
            let inner = fields.iter_mut().filter(|(key, _)| *key != "affinity");
            inner.for_each(|(_, child)| drop_empty(child));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_empty),
        _ => {}
    }
}

pub fn fill_override(spec: &mut Value) {
    if let Some(placement) = spec.get_mut("placement") {
        apply::fill(placement, json!({"scope": "Cluster"}));
    }
    for rule in each(spec, "/policy/overrideRules") {
        apply::fill(rule, json!({"overrideType": "JSONPatch"}));
        if let Some(selector) = rule.get_mut("clusterSelector") {
            apply::fill(selector, json!({"clusterSelectorTerms": []}));
        }
    }
    for selector in each(spec, "/clusterResourceSelectors") {
        apply::fill(
            selector,
            json!({"selectionScope": "NamespaceWithResources"}),
        );
    }
}

use serde_json::{Value, json};

use crate::projects::ocm::api::summary::digest_without;

/// Each switch, with the add-ons that it installs.
pub const SWITCHES: [(&str, &[&str]); 4] = [
    ("applicationManager", &["application-manager"]),
    ("certPolicyController", &["cert-policy-controller"]),
    (
        "policyController",
        &["config-policy-controller", "governance-policy-framework"],
    ),
    ("searchCollector", &["search-collector"]),
];
/// The controller no longer reads these.
const RETIRED: [&str; 5] = [
    "clusterName",
    "clusterNamespace",
    "clusterLabels",
    "version",
    "iamPolicyController",
];

pub fn of(whole: &Value) -> Value {
    let spec = &whole["spec"];
    let switches = SWITCHES
        .iter()
        .map(|(key, _)| (*key, json!({"enabled": spec[key]["enabled"]})));
    let mut kept = Value::from_iter(switches);
    kept["digest"] = digest_without(spec, &RETIRED);
    kept["paused"] =
        (whole["metadata"]["annotations"]["klusterletaddonconfig-pause"] == "true").into();
    kept
}

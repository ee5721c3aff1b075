//! OCM add-ons. Most tests start from the example, in which `logs` is installed on four clusters.

pub mod findings;
mod live;
mod merges;
mod plan;
mod properties;
mod scope;
mod secrets;

use serde_json::{Value, json};

use crate::support::Objects;

const CMA: &str = "ClusterManagementAddOn";
const ADD_ON: &str = "ManagedClusterAddOn";
const CONFIG: &str = "AddOnDeploymentConfig";
const TEMPLATE: &str = "AddOnTemplate";
const ENTRY: &str = "spec/installStrategy/placements/0";
const MANIFESTS: &str = "spec/agentSpec/workload/manifests";

fn hub() -> Objects {
    Objects::example("add-ons/hub")
}

/// A template with a new name, and the ClusterManagementAddOn that names it.
fn release() -> Objects {
    Objects::example("add-ons/logs-v2")
}

fn recorded(name: &str) -> Objects {
    Objects::case(&format!("ocm-addon/{name}"))
}

fn manifest(which: &str) -> Objects {
    hub().only(which).manifests()
}

fn with_strategy(objects: Objects, settings: Value) -> Objects {
    objects.set(
        CMA,
        &format!("{ENTRY}/rolloutStrategy/progressive"),
        settings,
    )
}

fn config_named(name: &str) -> Value {
    json!({"group": "addon.open-cluster-management.io", "resource": "addondeploymentconfigs", "namespace": "platform", "name": name})
}

fn in_region(region: &str) -> Value {
    json!([{"requiredClusterSelector": {"labelSelector": {"matchLabels": {"region": region}}}}])
}

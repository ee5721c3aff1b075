//! What the ClusterManager says of how the hub handles works.

use serde_json::Value;

use super::kinds;
use super::template::list;
use crate::k8s::{Object, Store};

const FEATURE_GATE: &str = "ManifestWorkReplicaSet";

#[derive(Default)]
pub struct WorkSettings<'a> {
    /// The ClusterManager, if it leaves the controller's feature gate off.
    pub gate_off: Option<&'a Object>,
    /// The work driver, if it keeps the works out of the API server.
    pub broker: Option<String>,
}

impl<'a> WorkSettings<'a> {
    pub fn new(store: &'a Store) -> Self {
        let mut managers = store.all(&kinds::CLUSTER_MANAGER);
        let Some(manager) = managers.find(|manager| store.is_on_hub(manager)) else {
            return Self::default();
        };
        let spec: Value = manager.decode_spec().unwrap_or_default();
        // The API server always fills this in, so only an older snapshot lacks it.
        let Some(settings) = spec.get("workConfiguration") else {
            return Self::default();
        };
        let mut gates = list(&settings["featureGates"]);
        let is_on = gates.any(|gate| gate["feature"] == FEATURE_GATE && gate["mode"] == "Enable");
        let driver = settings["workDriver"].as_str();
        Self {
            gate_off: (!is_on).then_some(manager),
            broker: driver
                .filter(|driver| !["", "kube"].contains(driver))
                .map(str::to_owned),
        }
    }
}

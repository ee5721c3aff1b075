//! A MultiClusterService's spec.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::k8s::{OnlyConditions, View};

pub type MultiClusterService = View<Spec, OnlyConditions>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    types: Vec<String>,
    pub provider_clusters: Vec<Named>,
    pub consumer_clusters: Vec<Named>,
    service_provision_clusters: Vec<String>,
    service_consumption_clusters: Vec<String>,
    range: BTreeMap<String, Value>,
}

impl Spec {
    pub fn is_cross_cluster(&self) -> bool {
        self.types.iter().any(|kind| kind == "CrossCluster")
    }

    /// Those that are set, though the controller no longer reads them.
    pub fn deprecated_fields(&self) -> Vec<&'static str> {
        let fields = [
            (
                "serviceProvisionClusters",
                !self.service_provision_clusters.is_empty(),
            ),
            (
                "serviceConsumptionClusters",
                !self.service_consumption_clusters.is_empty(),
            ),
            ("range", !self.range.is_empty()),
        ];
        fields
            .into_iter()
            .filter_map(|(name, is_set)| is_set.then_some(name))
            .collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Named {
    pub name: String,
}

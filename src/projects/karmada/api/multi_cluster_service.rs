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
    pub service_provision_clusters: Vec<String>,
    pub service_consumption_clusters: Vec<String>,
    pub range: BTreeMap<String, Value>,
}

impl Spec {
    pub fn is_cross_cluster(&self) -> bool {
        self.types.iter().any(|kind| kind == "CrossCluster")
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Named {
    pub name: String,
}

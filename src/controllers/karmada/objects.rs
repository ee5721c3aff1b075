//! Typed views of a MultiClusterService's objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::kinds;
use crate::k8s::{Condition, Conditions, Meta, Object, OnlyConditions, Store, View};
use crate::problem::Problem;

const EXECUTION_NAMESPACE: &str = "karmada-es-";

pub type MultiClusterService = View<Spec, OnlyConditions>;
pub type Binding = View<BindingSpec, BindingStatus>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub types: Vec<String>,
    pub provider_clusters: Vec<Named>,
    pub consumer_clusters: Vec<Named>,
    service_provision_clusters: Vec<String>,
    service_consumption_clusters: Vec<String>,
    range: BTreeMap<String, Value>,
}

impl Spec {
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

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BindingSpec {
    pub clusters: Vec<Named>,
    pub required_by: Vec<RequiredBy>,
    pub graceful_eviction_tasks: Vec<EvictionTask>,
    pub suspension: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RequiredBy {
    pub clusters: Vec<Named>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EvictionTask {
    pub from_cluster: String,
    pub purge_mode: PurgeMode,
}

#[derive(Default, PartialEq, Deserialize)]
pub enum PurgeMode {
    Directly,
    #[default]
    #[serde(other)]
    Gracefully,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BindingStatus {
    pub aggregated_status: Vec<Aggregated>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Aggregated {
    pub cluster_name: String,
    pub applied: bool,
    pub applied_message: String,
    pub health: Health,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub enum Health {
    Unhealthy,
    #[default]
    #[serde(other)]
    Other,
}

/// The binding of the Service that a MultiClusterService is named after.
pub fn binding_of<'a>(store: &'a Store, service: &Object) -> Option<&'a Arc<Object>> {
    store.get(
        &kinds::BINDING,
        &service.namespace,
        &format!("{}-service", service.name),
    )
}

pub struct Cluster {
    pub is_deleting: bool,
    pub ready: Option<Condition>,
    pub taint: Option<String>,
    pub has_service_api: bool,
    pub lacks_endpoint_slice: bool,
}

impl Cluster {
    pub fn all(store: &Store) -> Result<BTreeMap<String, Self>, Problem> {
        store
            .all(&kinds::CLUSTER)
            .map(|object| Ok((object.name.clone(), Self::new(object)?)))
            .collect()
    }

    fn new(object: &Object) -> Result<Self, Problem> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Status {
            conditions: Conditions,
            api_enablements: Vec<Value>,
        }
        let View::<Value, Status> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        let serves = |version: &str, kind: &str| {
            let groups = status
                .api_enablements
                .iter()
                .filter(|group| group["groupVersion"] == version);
            groups
                .filter_map(|group| group["resources"].as_array())
                .flatten()
                .any(|resource| resource["kind"] == kind)
        };
        let mut taints = spec["taints"].as_array().into_iter().flatten();
        let taint =
            taints.find(|taint| taint["effect"] == "NoSchedule" || taint["effect"] == "NoExecute");
        Ok(Self {
            is_deleting: metadata.is_deleting(),
            ready: status.conditions.get("Ready").cloned(),
            taint: taint.map(|taint| taint["key"].as_str().unwrap_or_default().to_owned()),
            has_service_api: serves("v1", "Service"),
            lacks_endpoint_slice: !serves("discovery.k8s.io/v1", "EndpointSlice")
                && status.conditions.is_true("CompleteAPIEnablements"),
        })
    }

    pub fn is_ready(&self) -> bool {
        self.ready.as_ref().is_some_and(Condition::is_true)
    }
}

pub struct Work {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub manifest: Value,
    pub is_suspended: bool,
    pub conditions: Conditions,
    pub is_unhealthy: bool,
}

impl Work {
    pub fn new(object: &Arc<Object>) -> Result<Self, Problem> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Status {
            conditions: Conditions,
            manifest_statuses: Vec<Aggregated>,
        }
        let View::<Value, Status> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        Ok(Self {
            object: object.clone(),
            meta: metadata,
            manifest: spec["workload"]["manifests"][0].clone(),
            is_suspended: spec["suspendDispatching"] == true,
            conditions: status.conditions,
            is_unhealthy: status
                .manifest_statuses
                .iter()
                .any(|manifest| manifest.health == Health::Unhealthy),
        })
    }

    /// The Work that holds `source`'s namesake of this kind on a cluster.
    pub fn find(
        store: &Store,
        cluster: &str,
        source: &Object,
        kind: &str,
    ) -> Result<Option<Self>, Problem> {
        store
            .get(
                &kinds::WORK,
                &format!("{EXECUTION_NAMESPACE}{cluster}"),
                &name(source, kind),
            )
            .map(Self::new)
            .transpose()
    }

    pub fn labelled(store: &Store, key: &str, value: Option<&str>) -> Result<Vec<Self>, Problem> {
        store
            .all(&kinds::WORK)
            .filter(|work| value.is_some() && work.label(key) == value)
            .map(Self::new)
            .collect()
    }

    pub fn cluster(&self) -> &str {
        self.object
            .namespace
            .strip_prefix(EXECUTION_NAMESPACE)
            .unwrap_or(&self.object.namespace)
    }

    pub fn is_overridden(&self) -> bool {
        self.meta
            .annotations
            .keys()
            .any(|key| key.starts_with("policy.karmada.io/applied-") && key.ends_with("overrides"))
    }
}

/// The name, then a 32-bit FNV-1a hash in decimal, written with other characters.
fn name(source: &Object, kind: &str) -> String {
    let text = format!("{}-{}-{kind}", source.namespace, source.name).to_lowercase();
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    let digits = hash.to_string();
    let suffix: String = digits
        .chars()
        .filter_map(|digit| "456789bcdf".chars().nth(digit.to_digit(10)? as usize))
        .collect();
    format!("{}-{suffix}", source.name)
}

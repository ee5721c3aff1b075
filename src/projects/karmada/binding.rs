//! The Service's ResourceBinding, which holds the scheduler's choice.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::api::{Named, kinds};
use super::engine::{Applied, Eviction};
use crate::k8s::{Object, Store, View, duration};

const EVICTION_TIMEOUT: SignedDuration = SignedDuration::from_mins(10);

pub type Binding = View<BindingSpec, BindingStatus>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BindingSpec {
    pub clusters: Vec<Named>,
    pub required_by: Vec<RequiredBy>,
    pub graceful_eviction_tasks: Vec<EvictionTask>,
    pub preserve_resources_on_deletion: bool,
    suspension: Value,
    placement: Value,
}

impl BindingSpec {
    pub fn is_scheduling_suspended(&self) -> bool {
        self.suspension["scheduling"] == true
    }

    pub fn suspends_dispatching_to(&self, cluster: &str) -> bool {
        let named = &self.suspension["dispatchingOnClusters"]["clusterNames"];
        self.suspension["dispatching"] == true || texts(named).any(|name| name == cluster)
    }

    /// The clusters that the MultiClusterService controller has asked the scheduler for.
    pub fn asked_for(&self) -> BTreeSet<&str> {
        texts(&self.placement["clusterAffinity"]["clusterNames"]).collect()
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    (list.as_array().into_iter().flatten()).filter_map(Value::as_str)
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
    purge_mode: String,
    suppress_deletion: Option<bool>,
    grace_period_seconds: Option<i64>,
    creation_timestamp: Option<Timestamp>,
}

impl EvictionTask {
    pub fn for_engine(&self, now: Timestamp) -> Eviction {
        let grace = (self.grace_period_seconds).map_or(EVICTION_TIMEOUT, SignedDuration::from_secs);
        let end = duration::after(self.creation_timestamp.unwrap_or(now), grace);
        Eviction {
            purges: self.purge_mode == "Directly",
            ends: (self.suppress_deletion != Some(true) && end > now).then_some(end),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BindingStatus {
    pub aggregated_status: Vec<Aggregated>,
    pub scheduler_observed_generation: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Aggregated {
    pub cluster_name: String,
    applied: bool,
    pub applied_message: String,
    pub health: String,
}

impl Aggregated {
    pub fn state(&self) -> Applied {
        match (self.applied, self.health.as_str()) {
            (false, _) if self.applied_message.is_empty() => Applied::NotYet,
            (false, _) => Applied::Failed,
            (true, "Unhealthy") => Applied::Unhealthy,
            (true, _) => Applied::Healthy,
        }
    }
}

/// The binding of the Service that a MultiClusterService is named after.
pub fn binding_of<'a>(store: &'a Store, service: &Object) -> Option<&'a Arc<Object>> {
    store.get(
        &kinds::BINDING,
        &service.namespace,
        &format!("{}-service", service.name),
    )
}

//! Typed views of a MultiClusterService's objects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::engine::{Applied, ClusterHealth, Content, Eviction, Freshness, Mode, Work};
use super::kinds;
use crate::k8s::{
    Condition, Conditions, Meta, Object, OnlyConditions, Store, Truth, View, duration,
};
use crate::problem::Problem;

const EXECUTION_NAMESPACE: &str = "karmada-es-";
const KARMADAS_TAINTS: &str = "cluster.karmada.io/";
const EVICTION_TIMEOUT: SignedDuration = SignedDuration::from_mins(10);

pub type MultiClusterService = View<Spec, OnlyConditions>;
pub type Binding = View<BindingSpec, BindingStatus>;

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

impl MultiClusterService {
    pub fn mode(&self) -> Mode {
        match self.spec.is_cross_cluster() {
            _ if self.metadata.is_deleting() => Mode::Deleting,
            true => Mode::CrossCluster,
            false => Mode::OtherType,
        }
    }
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

    /// Those that the MultiClusterService controller has asked the scheduler for.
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
    purge_mode: PurgeMode,
    suppress_deletion: Option<bool>,
    grace_period_seconds: Option<i64>,
    creation_timestamp: Option<Timestamp>,
}

impl EvictionTask {
    pub fn slim(&self, now: Timestamp) -> Eviction {
        let grace = (self.grace_period_seconds).map_or(EVICTION_TIMEOUT, SignedDuration::from_secs);
        let end = duration::after(self.creation_timestamp.unwrap_or(now), grace);
        Eviction {
            purges: self.purge_mode == PurgeMode::Directly,
            ends: (self.suppress_deletion != Some(true) && end > now).then_some(end),
        }
    }
}

#[derive(Default, PartialEq, Deserialize)]
enum PurgeMode {
    Directly,
    #[default]
    #[serde(other)]
    Gracefully,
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
    health: Health,
}

impl Aggregated {
    pub fn state(&self) -> Applied {
        match (self.applied, self.health) {
            (false, _) if self.applied_message.is_empty() => Applied::NotYet,
            (false, _) => Applied::Failed,
            (true, Health::Unhealthy) => Applied::Unhealthy,
            (true, Health::Other) => Applied::Healthy,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
enum Health {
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
    pub health: ClusterHealth,
    pub ready: Option<Condition>,
    pub taint: Option<String>,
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
        struct ClusterStatus {
            conditions: Conditions,
            api_enablements: Vec<Value>,
        }
        let View::<Value, ClusterStatus> {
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
        let taints = spec["taints"].as_array().into_iter().flatten();
        let taints =
            taints.filter(|it| it["effect"] == "NoSchedule" || it["effect"] == "NoExecute");
        let taints: Vec<&str> = taints
            .map(|it| it["key"].as_str().unwrap_or_default())
            .collect();
        let ready = status.conditions.get("Ready");
        let health = ClusterHealth {
            is_deleting: metadata.is_deleting(),
            is_ready: ready.is_some_and(Condition::is_true),
            ready_since: ready.and_then(|ready| ready.last_transition_time),
            is_tainted: !taints.is_empty(),
            is_set_aside: taints.iter().any(|key| !key.starts_with(KARMADAS_TAINTS)),
            has_service_api: serves("v1", "Service"),
            lacks_endpoint_slice: !serves("discovery.k8s.io/v1", "EndpointSlice")
                && status.conditions.is_true("CompleteAPIEnablements"),
        };
        Ok(Self {
            health,
            ready: ready.cloned(),
            taint: taints.first().map(|key| (*key).to_owned()),
        })
    }
}

pub struct StoredWork {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub manifest: Value,
    pub is_suspended: bool,
    pub conditions: Conditions,
    is_unhealthy: bool,
}

impl StoredWork {
    pub fn new(object: &Arc<Object>) -> Result<Self, Problem> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct WorkStatus {
            conditions: Conditions,
            manifest_statuses: Vec<Aggregated>,
        }
        let View::<Value, WorkStatus> {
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
        content: Content,
    ) -> Result<Option<Self>, Problem> {
        store
            .get(
                &kinds::WORK,
                &format!("{EXECUTION_NAMESPACE}{cluster}"),
                &name(source, content),
            )
            .map(Self::new)
            .transpose()
    }

    /// Whether it is the one that `find` finds.
    pub fn is_named(&self, source: &Object, content: Content) -> bool {
        self.object.namespace.starts_with(EXECUTION_NAMESPACE)
            && self.object.name == name(source, content)
    }

    pub fn slim(
        &self,
        content: Content,
        freshness: Freshness,
        (is_named, is_labelled): (bool, bool),
    ) -> Work {
        let condition = self.conditions.get("Applied");
        let applied = match condition.map(|condition| condition.status) {
            None | Some(Truth::Unknown) => Applied::NotYet,
            Some(Truth::False) => Applied::Failed,
            Some(Truth::True) if self.is_unhealthy => Applied::Unhealthy,
            Some(Truth::True) => Applied::Healthy,
        };
        Work {
            content,
            is_named,
            is_labelled,
            freshness,
            is_suspended: self.is_suspended,
            applied,
            applied_since: condition.and_then(|condition| condition.last_transition_time),
            written: self.meta.creation_timestamp.max(self.meta.spec_written()),
            deleted: self.meta.deletion_timestamp,
        }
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
fn name(source: &Object, content: Content) -> String {
    let kind = kinds::held_by(content).name;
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

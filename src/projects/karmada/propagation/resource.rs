//! A resource on the control plane: its binding, and what its manifest asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::division::Shares;
use super::placement::{Placement, amount};
use crate::k8s::{Labels, Object, Store, View};
use crate::projects::karmada::api::kinds::{BINDING, CLUSTER_BINDING, ID};

const APPLIED_PLACEMENT: &str = "policy.karmada.io/applied-placement";
const DEPENDENCIES: &str = "resourcebinding.karmada.io/dependencies";

/// The namespace and name of a binding.
pub type BindingKey = (String, String);

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub uid: String,
}

impl Reference {
    pub fn of(object: &Object) -> Self {
        let is_global = object.is_cluster_scoped();
        Self {
            api_version: object.content()["apiVersion"]
                .as_str()
                .unwrap_or_default()
                .into(),
            kind: object.kind_name().into(),
            namespace: if is_global {
                String::new()
            } else {
                object.namespace.clone()
            },
            name: object.name.clone(),
            uid: String::new(),
        }
    }

    pub fn binding_key(&self) -> BindingKey {
        let name = format!("{}-{}", self.name.replace(':', "."), self.kind);
        (self.namespace.clone(), name.to_lowercase())
    }

    /// `Deployment shop/web`.
    pub fn title(&self) -> String {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        format!("{} {}{slash}{}", self.kind, self.namespace, self.name)
    }
}

/// What a policy copies into its bindings.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub placement: Placement,
    pub propagate_deps: bool,
    pub preserve_resources_on_deletion: bool,
    pub scheduler_name: SchedulerName,
    suspension: Value,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct SchedulerName(String);

impl Default for SchedulerName {
    fn default() -> Self {
        Self("default-scheduler".into())
    }
}

impl Settings {
    pub fn suspends(&self, cluster: &str) -> bool {
        let named = self.suspension["dispatchingOnClusters"]["clusterNames"].as_array();
        self.suspension["dispatching"] == true
            || named.into_iter().flatten().any(|it| it == cluster)
    }

    pub fn suspends_scheduling(&self) -> bool {
        self.suspension["scheduling"] == true
    }
}

/// What a resource needs of a cluster.
#[derive(Clone, Default, PartialEq)]
pub struct Demand {
    /// `None` for a kind that has none.
    pub replicas: Option<i64>,
    /// Of one replica.
    pub requests: BTreeMap<String, f64>,
}

#[derive(Clone, Default)]
pub struct Binding {
    /// A binding that is yet to be made has none.
    pub object: Option<Arc<Object>>,
    pub resource: Reference,
    pub claim: Option<(String, String)>,
    pub settings: Settings,
    /// The placement that the scheduler last went by.
    pub applied: Option<Placement>,
    pub demand: Demand,
    pub clusters: Shares,
    /// The entry of `clusterAffinities` that the scheduler is on.
    pub group: String,
    /// The clusters of each binding that needs this one, by its name.
    pub required_by: BTreeMap<String, Shares>,
    pub dependencies: BTreeSet<Reference>,
    pub is_evicting: bool,
    pub is_of_multi_cluster_service: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    resource: Reference,
    #[serde(flatten)]
    settings: Settings,
    replicas: Option<i64>,
    replica_requirements: Value,
    clusters: Vec<Share>,
    required_by: Vec<Requirer>,
    graceful_eviction_tasks: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Share {
    name: String,
    replicas: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Requirer {
    name: String,
    clusters: Vec<Share>,
}

fn shares(list: Vec<Share>) -> Shares {
    list.into_iter().map(|it| (it.name, it.replicas)).collect()
}

fn amounts(requests: &Value) -> impl Iterator<Item = (String, f64)> {
    (requests.as_object().into_iter().flatten()).map(|(name, it)| (name.clone(), amount(it)))
}

pub fn claim_in(annotations: &Labels) -> Option<(String, String)> {
    let get = |key: &str| annotations.get(key).cloned();
    let own =
        get("propagationpolicy.karmada.io/namespace").zip(get("propagationpolicy.karmada.io/name"));
    own.or_else(|| {
        Some((
            String::new(),
            get("clusterpropagationpolicy.karmada.io/name")?,
        ))
    })
}

impl Binding {
    pub fn objects(store: &Store) -> impl Iterator<Item = &Arc<Object>> {
        store.all(&BINDING).chain(store.all(&CLUSTER_BINDING))
    }

    pub fn read(object: &Arc<Object>) -> Option<Self> {
        let View::<Spec, Value> {
            metadata,
            spec,
            status,
        } = object.decode().ok()?;
        let annotation = |key: &str| metadata.annotations.get(key).map_or("", String::as_str);
        let has_replicas =
            spec.replicas.is_some_and(|it| it > 0) || !spec.replica_requirements.is_null();
        Some(Self {
            object: Some(object.clone()),
            claim: claim_in(&metadata.annotations),
            applied: serde_json::from_str(annotation(APPLIED_PLACEMENT)).ok(),
            dependencies: serde_json::from_str(annotation(DEPENDENCIES)).unwrap_or_default(),
            demand: Demand {
                replicas: has_replicas.then(|| spec.replicas.unwrap_or(0)),
                requests: amounts(&spec.replica_requirements["resourceRequest"]).collect(),
            },
            resource: spec.resource,
            settings: spec.settings,
            clusters: shares(spec.clusters),
            group: status["schedulerObservingAffinityName"]
                .as_str()
                .unwrap_or_default()
                .into(),
            required_by: (spec.required_by.into_iter())
                .map(|it| (it.name, shares(it.clusters)))
                .collect(),
            is_evicting: !spec.graceful_eviction_tasks.is_empty(),
            is_of_multi_cluster_service: object.label(ID).is_some(),
        })
    }
}

fn pod_spec(manifest: &Value) -> &Value {
    let spec = &manifest["spec"];
    match manifest["kind"].as_str() {
        Some("Pod") => spec,
        Some("CronJob") => &spec["jobTemplate"]["spec"]["template"]["spec"],
        _ => &spec["template"]["spec"],
    }
}

/// `held` are the replicas that stay if the manifest names none. `None` where Karmada would ask a
/// script or a webhook, or divides something other than replicas.
pub fn demand_of(manifest: &Value, held: Option<i64>) -> Option<Demand> {
    let is_built_in = manifest["apiVersion"] == "apps/v1";
    let replicas = match manifest["kind"].as_str()? {
        "Deployment" | "StatefulSet" | "ReplicaSet" if is_built_in => {
            manifest["spec"]["replicas"].as_i64().or(held).unwrap_or(1)
        }
        "Job" | "Pod" => return None,
        _ if held.is_some() || !manifest["spec"]["replicas"].is_null() => return None,
        _ => return Some(Demand::default()),
    };
    let mut requests = BTreeMap::new();
    for container in pod_spec(manifest)["containers"]
        .as_array()
        .into_iter()
        .flatten()
    {
        // A limit stands in for a request that is left out.
        let own = BTreeMap::from_iter(
            ["limits", "requests"]
                .into_iter()
                .flat_map(|it| amounts(&container["resources"][it])),
        );
        own.into_iter()
            .for_each(|(name, it)| *requests.entry(name).or_default() += it);
    }
    Some(Demand {
        replicas: Some(replicas),
        requests,
    })
}

/// The objects that a workload's pods name. `None` if it has no pods.
pub fn dependencies_of(manifest: &Value, namespace: &str) -> Option<BTreeSet<Reference>> {
    fn gather<'v>(parent: &str, value: &'v Value, found: &mut Vec<(&'static str, &'v str)>) {
        for item in value.as_array().into_iter().flatten() {
            gather(parent, item, found);
        }
        for (key, child) in value.as_object().into_iter().flatten() {
            let kind = match (parent, key.as_str()) {
                ("configMap" | "configMapRef" | "configMapKeyRef", "name") => Some("ConfigMap"),
                ("secret" | "secretRef" | "secretKeyRef" | "imagePullSecrets", "name")
                | (_, "secretName") => Some("Secret"),
                (_, "claimName") => Some("PersistentVolumeClaim"),
                (_, "serviceAccountName") if child != "default" => Some("ServiceAccount"),
                _ => None,
            };
            found.extend(kind.zip(child.as_str()));
            gather(key, child, found);
        }
    }
    let (pods, mut found) = (pod_spec(manifest), Vec::new());
    pods.get("containers")?;
    gather("", pods, &mut found);
    let reference = |(kind, name): (&str, &str)| Reference {
        api_version: "v1".into(),
        kind: kind.into(),
        namespace: namespace.into(),
        name: name.into(),
        uid: String::new(),
    };
    Some(found.into_iter().map(reference).collect())
}

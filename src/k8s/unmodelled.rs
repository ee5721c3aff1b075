//! An object of a kind that no controller reads. Enough is kept to account for it.

use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher, Hash as _, Hasher as _};

use std::sync::Arc;

use serde_json::Value;

use super::builtin::{self, KindScope};
use super::secret::LAST_APPLIED;
use super::{Object, keep_content};
use crate::problem::{Origin, Problem};

#[derive(Clone, Debug)]
pub struct Unmodelled {
    pub group: String,
    pub kind: String,
    /// Empty if its kind looks cluster-scoped.
    pub namespace: String,
    /// Whether nothing names its namespace, so that it may be in any.
    pub is_anywhere: bool,
    /// Whether its file names none, whatever the flags do.
    pub lacks_namespace: bool,
    pub name: String,
    pub origin: Origin,
    /// The kind and name of each entry of `spec.resourceSelectors`. The name may be empty.
    pub selected: Vec<(String, String)>,
    /// What people write of it, with a digest for each Secret value.
    pub(super) json: Arc<str>,
    content: u64,
    annotations: u64,
    /// The same, of what `kubectl apply` last sent, which lacks the API server's defaults.
    last_applied: Option<u64>,
}

/// The group, kind, namespace and name.
pub type UnmodelledKey<'a> = [&'a str; 4];

const DEFAULT_NAMESPACE: &str = "default";
pub const KUSTOMIZE_GROUP: &str = "kustomize.config.k8s.io";

impl Unmodelled {
    /// `default_namespace` is for an object that names none.
    pub fn new(value: &Value, origin: Origin, default_namespace: &str) -> Self {
        let text = |field: &Value| field.as_str().unwrap_or_default().to_owned();
        let metadata = &value["metadata"];
        let last_applied = metadata["annotations"][LAST_APPLIED].as_str();
        let (kind, namespace) = (text(&value["kind"]), text(&metadata["namespace"]));
        let takes_default = namespace.is_empty() && !looks_cluster_scoped(&kind);
        let selectors = value["spec"]["resourceSelectors"]
            .as_array()
            .into_iter()
            .flatten();
        let mut kept = value.clone();
        keep_content(&mut kept);
        Self {
            json: kept.to_string().into(),
            lacks_namespace: takes_default,
            group: group_of(value["apiVersion"].as_str().unwrap_or_default()).to_owned(),
            kind,
            namespace: if takes_default {
                default_namespace.into()
            } else {
                namespace
            },
            is_anywhere: takes_default && default_namespace == DEFAULT_NAMESPACE,
            selected: selectors
                .map(|it| (text(&it["kind"]), text(&it["name"])))
                .collect(),
            name: text(&metadata["name"]),
            origin,
            content: digest(value),
            annotations: BuildHasherDefault::<DefaultHasher>::default()
                .hash_one(&metadata["annotations"]),
            last_applied: last_applied
                .and_then(|json| serde_json::from_str(json).ok())
                .map(|sent| digest(&sent)),
        }
    }

    /// An object that one controller reads, as the others see it.
    pub fn of(object: &Object) -> Result<Self, Problem> {
        let mut other = Self::new(&object.decode()?, object.origin.clone(), "");
        other.lacks_namespace = object.has_default_namespace();
        other.is_anywhere = other.lacks_namespace && object.namespace == DEFAULT_NAMESPACE;
        Ok(other)
    }

    pub fn content(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }

    /// Whether it surely is, even if a renderer has given it a namespace.
    pub fn is_cluster_scoped(&self) -> bool {
        builtin::scope(&self.group, &self.kind) == Some(KindScope::Cluster)
    }

    /// Whether two manifests say the same, in their annotations too.
    pub fn is_same(&self, other: &Self) -> bool {
        self.content == other.content && self.annotations == other.annotations
    }

    pub fn key(&self) -> UnmodelledKey<'_> {
        [&self.group, &self.kind, &self.namespace, &self.name]
    }

    /// `PlacementRule shop/edge`.
    pub fn title(&self) -> String {
        match (self.namespace.as_str(), self.name.as_str()) {
            (_, "") => self.kind.clone(),
            ("", name) => format!("{} {name}", self.kind),
            (namespace, name) => format!("{} {namespace}/{name}", self.kind),
        }
    }

    pub fn may_be_in(&self, namespace: &str) -> bool {
        self.is_anywhere || self.namespace == namespace
    }

    /// Whether applying it over `earlier` is known to change nothing.
    pub fn repeats(&self, earlier: &Self) -> bool {
        self.content == earlier.content || Some(self.content) == earlier.last_applied
    }
}

/// Without discovery, only the name can tell.
fn looks_cluster_scoped(kind: &str) -> bool {
    const KNOWN: [&str; 6] = [
        "Namespace",
        "CustomResourceDefinition",
        "PersistentVolume",
        "APIService",
        "Kustomization",
        "PolicyGenerator",
    ];
    KNOWN.contains(&kind)
        || kind.starts_with("Cluster")
        || (kind.ends_with("Class") && kind != "MachineClass")
        || kind.ends_with("WebhookConfiguration")
}

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Of the labels, and of all that stands beside the metadata and the status.
fn digest(object: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    object["metadata"]["labels"].hash(&mut hasher);
    for (key, value) in object.as_object().into_iter().flatten() {
        if !["apiVersion", "metadata", "status"].contains(&key.as_str()) {
            (key, value).hash(&mut hasher);
        }
    }
    hasher.finish()
}

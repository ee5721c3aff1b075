//! Which override snapshots each cluster's binding should list. Patches are never evaluated.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::kinds::{self, CLUSTER_OVERRIDE_SNAPSHOT, MEMBER, OVERRIDE_SNAPSHOT};
use crate::k8s::{LabelSelector, Object, Store};
use crate::problem::Problem;

const RESOURCE_INDEX: &str = "kubernetes-fleet.io/resource-index";
const PART_COUNT: &str = "kubernetes-fleet.io/number-of-resource-snapshots";

/// Order counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Lists {
    cluster_resource_override_snapshots: Vec<String>,
    resource_override_snapshots: Vec<NamespacedName>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
struct NamespacedName {
    namespace: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    override_spec: Override,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Override {
    placement: Option<PlacementRef>,
    #[serde(alias = "clusterResourceSelectors")]
    resource_selectors: Vec<Resource>,
    policy: Policy,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PlacementRef {
    name: String,
    scope: Scope,
}

#[derive(Default, PartialEq, Deserialize)]
enum Scope {
    Namespaced,
    #[default]
    #[serde(other)]
    Cluster,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default)]
struct Resource {
    group: String,
    version: String,
    kind: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Policy {
    override_rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    cluster_selector: Option<ClusterSelector>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClusterSelector {
    cluster_selector_terms: Vec<Term>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Term {
    label_selector: Option<LabelSelector>,
}

/// Why the pass stops.
pub enum Unresolved {
    MissingParts { found: usize },
    MissingMember(String),
}

/// The overrides that touch a placement's resources, by namespace and name.
pub struct Overrides<'a>(Vec<(&'a Arc<Object>, Override)>);

impl Lists {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

pub fn are_loaded(store: &Store) -> bool {
    store.is_loaded(&CLUSTER_OVERRIDE_SNAPSHOT) || store.is_loaded(&OVERRIDE_SNAPSHOT)
}

impl<'a> Overrides<'a> {
    pub fn new(
        store: &'a Store,
        placement: &Object,
        snapshot: &Object,
    ) -> Result<Result<Self, Unresolved>, Problem> {
        let all = store
            .all(&CLUSTER_OVERRIDE_SNAPSHOT)
            .chain(store.all(&OVERRIDE_SNAPSHOT));
        let latest: Vec<_> = all
            .filter(|object| object.label(kinds::IS_LATEST) == Some("true"))
            .collect();
        if latest.is_empty() {
            return Ok(Ok(Self(Vec::new())));
        }
        let is_part = |other: &&Arc<Object>| {
            [kinds::PARENT, RESOURCE_INDEX]
                .iter()
                .all(|key| other.label(key) == snapshot.label(key))
        };
        let parts: Vec<_> = store
            .in_namespace(snapshot.kind, &snapshot.namespace)
            .filter(is_part)
            .collect();
        if snapshot
            .meta()?
            .annotations
            .get(PART_COUNT)
            .and_then(|count| count.parse().ok())
            != Some(parts.len())
        {
            return Ok(Err(Unresolved::MissingParts { found: parts.len() }));
        }
        let selected = selected(&parts)?;
        let mut kept = Vec::new();
        for object in latest {
            let spec = object.decode_spec::<Spec>()?.override_spec;
            let is_for_placement = spec.placement.as_ref().is_none_or(|named| {
                let namespace = if named.scope == Scope::Namespaced {
                    object.namespace.as_str()
                } else {
                    ""
                };
                named.name == placement.name && namespace == placement.namespace
            });
            let touches = |resource: &Resource| {
                selected.contains(&(object.namespace.clone(), resource.clone()))
            };
            if is_for_placement && spec.resource_selectors.iter().any(touches) {
                kept.push((object, spec));
            }
        }
        Ok(Ok(Self(kept)))
    }

    pub fn wanted(&self, store: &Store, cluster: &str) -> Result<Lists, Unresolved> {
        let mut lists = Lists::default();
        for (object, spec) in &self.0 {
            let member = store
                .get(&MEMBER, "", cluster)
                .ok_or_else(|| Unresolved::MissingMember(cluster.to_owned()))?;
            let mut terms = spec
                .policy
                .override_rules
                .iter()
                .filter_map(|rule| rule.cluster_selector.as_ref())
                .map(|s| &s.cluster_selector_terms);
            let matches = |term: &Term| {
                term.label_selector
                    .as_ref()
                    .is_some_and(|selector| selector.matches(&member.labels))
            };
            if !terms.any(|terms| terms.is_empty() || terms.iter().any(matches)) {
                continue;
            }
            let (namespace, name) = (object.namespace.clone(), object.name.clone());
            match object.kind.namespaced {
                true => lists
                    .resource_override_snapshots
                    .push(NamespacedName { namespace, name }),
                false => lists.cluster_resource_override_snapshots.push(name),
            }
        }
        Ok(lists)
    }
}

/// Each selected object with its namespace, and the Namespace of each that has one.
fn selected(parts: &[&Arc<Object>]) -> Result<BTreeSet<(String, Resource)>, Problem> {
    let mut selected = BTreeSet::new();
    for part in parts {
        let spec: Value = part.decode_spec()?;
        for object in spec["selectedResources"].as_array().into_iter().flatten() {
            let text = |pointer: &str| {
                object
                    .pointer(pointer)
                    .and_then(Value::as_str)
                    .unwrap_or_default()
                    .to_owned()
            };
            let api_version = text("/apiVersion");
            let (group, version) = api_version.rsplit_once('/').unwrap_or(("", &api_version));
            let resource = Resource {
                group: group.into(),
                version: version.into(),
                kind: text("/kind"),
                name: text("/metadata/name"),
            };
            let namespace = text("/metadata/namespace");
            if !namespace.is_empty() {
                let name = namespace.clone();
                selected.insert((
                    String::new(),
                    Resource {
                        group: String::new(),
                        version: "v1".into(),
                        kind: "Namespace".into(),
                        name,
                    },
                ));
            }
            selected.insert((namespace, resource));
        }
    }
    Ok(selected)
}

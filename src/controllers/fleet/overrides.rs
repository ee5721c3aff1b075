//! Which override snapshots each cluster's binding should list. Patches are never evaluated.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::by_placement::ByPlacement;
use super::kinds::{self, CLUSTER_OVERRIDE_SNAPSHOT, MEMBER, OVERRIDE_SNAPSHOT};
use crate::k8s::{LabelSelector, Object, Store};
use crate::problem::Problem;

const RESOURCE_INDEX: &str = "kubernetes-fleet.io/resource-index";
const PART_COUNT: &str = "kubernetes-fleet.io/number-of-resource-snapshots";

/// Order counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Lists {
    cluster_resource_override_snapshots: Vec<String>,
    resource_override_snapshots: Vec<NamespacedName>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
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

/// A resource snapshot has not as many parts as it says, which stops the pass.
pub struct MissingParts {
    pub found: usize,
}

/// The latest snapshot of each override, by namespace and name.
pub struct OverrideSnapshots<'a>(ByPlacement<(&'a Object, Override)>);

/// Those that touch one placement's resources.
pub struct Overrides<'o>(Vec<(&'o Object, &'o Override)>);

impl Lists {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

pub fn are_loaded(store: &Store) -> bool {
    store.is_loaded(&CLUSTER_OVERRIDE_SNAPSHOT) || store.is_loaded(&OVERRIDE_SNAPSHOT)
}

impl<'a> OverrideSnapshots<'a> {
    pub fn new(store: &'a Store) -> Result<Self, Problem> {
        let kinds = [&CLUSTER_OVERRIDE_SNAPSHOT, &OVERRIDE_SNAPSHOT];
        let latest = kinds
            .iter()
            .flat_map(|kind| store.labelled(kind, kinds::IS_LATEST, "true"));
        let decoded =
            latest.map(|object| Ok((&**object, object.decode_spec::<Spec>()?.override_spec)));
        let placement = |(_, spec): &(_, Override)| Some(spec.placement.as_ref()?.name.clone());
        Ok(Self(ByPlacement::new(
            decoded.collect::<Result<_, Problem>>()?,
            placement,
        )))
    }

    pub fn touching(
        &self,
        store: &Store,
        placement: &Object,
        snapshot: &Object,
    ) -> Result<Result<Overrides<'_>, MissingParts>, Problem> {
        if self.0.all().is_empty() {
            return Ok(Ok(Overrides(Vec::new())));
        }
        let siblings = store.labelled_in(
            snapshot.kind,
            &snapshot.namespace,
            (kinds::PARENT, &placement.name),
        );
        let parts: Vec<_> = siblings
            .iter()
            .filter(|other| other.label(RESOURCE_INDEX) == snapshot.label(RESOURCE_INDEX))
            .collect();
        let expected = snapshot
            .meta()?
            .annotations
            .get(PART_COUNT)
            .and_then(|count| count.parse().ok());
        if expected != Some(parts.len()) {
            return Ok(Err(MissingParts { found: parts.len() }));
        }
        let selected = selected(&parts)?;
        let mut kept = Vec::new();
        for (object, spec) in self.0.of(&placement.name) {
            let is_for_placement = spec
                .placement
                .as_ref()
                .is_none_or(|named| match named.scope {
                    Scope::Namespaced => placement.namespace == object.namespace,
                    Scope::Cluster => placement.namespace.is_empty(),
                });
            let is_selected = |resource: &Resource| {
                selected.contains(&(object.namespace.clone(), resource.clone()))
            };
            if is_for_placement && spec.resource_selectors.iter().any(is_selected) {
                kept.push((*object, spec));
            }
        }
        Ok(Ok(Overrides(kept)))
    }
}

impl Overrides<'_> {
    /// `None` if that depends on the labels of a MemberCluster that is not there.
    pub fn wanted(&self, store: &Store, cluster: &str) -> Option<Lists> {
        let mut lists = Lists::default();
        for (object, spec) in &self.0 {
            if !spec.policy.applies_to(store.get(&MEMBER, "", cluster)?) {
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
        Some(lists)
    }
}

impl Policy {
    fn applies_to(&self, member: &Object) -> bool {
        let matches = |term: &Term| {
            term.label_selector
                .as_ref()
                .is_some_and(|selector| selector.matches(&member.labels))
        };
        let selectors = self
            .override_rules
            .iter()
            .filter_map(|rule| rule.cluster_selector.as_ref());
        selectors
            .map(|selector| &selector.cluster_selector_terms)
            .any(|terms| terms.is_empty() || terms.iter().any(matches))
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

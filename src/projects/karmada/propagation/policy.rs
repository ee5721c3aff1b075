//! Propagation and override policies, and which of them a resource belongs to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::placement::{Affinity, Member};
use super::resource::{Reference, Settings};
use crate::k8s::{LabelSelector, Labels, Object, Store};
use crate::projects::karmada::api::kinds::{CLUSTER_OVERRIDE, CLUSTER_POLICY, OVERRIDE, POLICY};

/// The namespace, which is empty for a cluster-wide policy, and the name.
pub type PolicyKey = (String, String);

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    label_selector: Option<LabelSelector>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub resource_selectors: Vec<Selector>,
    pub priority: i64,
    preemption: Preemption,
    activation_preference: String,
    #[serde(flatten)]
    pub settings: Settings,
    override_rules: Vec<OverrideRule>,
    #[serde(flatten)]
    only_rule: OverrideRule,
}

#[derive(Default, PartialEq, Deserialize)]
enum Preemption {
    Always,
    #[default]
    #[serde(other)]
    Never,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OverrideRule {
    target_cluster: Affinity,
    /// Only a digest is kept.
    overriders: Value,
    patched_paths: Vec<String>,
}

pub struct Policy<'a> {
    pub object: &'a Arc<Object>,
    pub spec: Spec,
}

/// The worst is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// It selects by labels, and the resource's are not in the input.
    Perhaps,
    ByKind,
    ByLabels,
    ByName,
}

impl Selector {
    fn matches(&self, resource: &Reference, labels: Option<&Labels>) -> Match {
        let is_of_kind = (&self.api_version, &self.kind) == (&resource.api_version, &resource.kind)
            && ["", &resource.namespace].contains(&self.namespace.as_str());
        match (&self.label_selector, labels) {
            _ if !is_of_kind => Match::No,
            _ if self.name == resource.name => Match::ByName,
            _ if !self.name.is_empty() => Match::No,
            (None, _) => Match::ByKind,
            (Some(_), None) => Match::Perhaps,
            (Some(selector), Some(labels)) if selector.matches(labels) => Match::ByLabels,
            (Some(_), Some(_)) => Match::No,
        }
    }
}

/// The digest of a rule's overriders, and the paths that they patch.
pub type Patches = (String, Vec<String>);

impl Policy<'_> {
    pub fn key(&self) -> PolicyKey {
        (self.object.namespace.clone(), self.object.name.clone())
    }

    pub fn is_lazy(&self) -> bool {
        self.spec.activation_preference == "Lazy"
    }

    pub fn matches(&self, resource: &Reference, labels: Option<&Labels>) -> Match {
        let matches = self
            .spec
            .resource_selectors
            .iter()
            .map(|it| it.matches(resource, labels));
        matches.max().unwrap_or(Match::No)
    }

    pub fn would_preempt(&self, holder: &Self) -> bool {
        let rank = |it: &Self| (it.object.kind.namespaced, it.spec.priority);
        self.spec.preemption == Preemption::Always && rank(self) > rank(holder)
    }

    /// For an override policy: the rules that name the cluster.
    pub fn overrides_on(&self, member: &Member) -> impl Iterator<Item = Patches> {
        let rules = self
            .spec
            .override_rules
            .iter()
            .chain([&self.spec.only_rule]);
        let own = rules.filter(|it| !it.overriders.is_null() && it.target_cluster.matches(member));
        own.map(|it| (it.overriders.to_string(), it.patched_paths.clone()))
    }
}

/// The policies of one kind, both namespaced and cluster-wide.
#[derive(Default)]
pub struct Policies<'a> {
    pub all: BTreeMap<PolicyKey, Policy<'a>>,
    /// By the kind, namespace and name in a selector, where the last two can be empty.
    index: HashMap<[String; 3], Vec<PolicyKey>>,
    pub unreadable: Vec<&'a Arc<Object>>,
}

impl<'a> Policies<'a> {
    pub fn of_propagation(store: &'a Store) -> Self {
        Self::new(store.all(&POLICY).chain(store.all(&CLUSTER_POLICY)))
    }

    pub fn of_overrides(store: &'a Store) -> Self {
        Self::new(store.all(&OVERRIDE).chain(store.all(&CLUSTER_OVERRIDE)))
    }

    fn new(objects: impl Iterator<Item = &'a Arc<Object>>) -> Self {
        let mut policies = Self::default();
        for object in objects {
            let Ok(mut spec) = object.decode_spec::<Spec>() else {
                policies.unreadable.push(object);
                continue;
            };
            let key = (object.namespace.clone(), object.name.clone());
            for selector in &mut spec.resource_selectors {
                if object.kind.namespaced {
                    selector.namespace.clone_from(&object.namespace);
                }
                let place =
                    [&selector.kind, &selector.namespace, &selector.name].map(String::clone);
                policies.index.entry(place).or_default().push(key.clone());
            }
            // An override policy with no selector is for every resource.
            if spec.resource_selectors.is_empty() {
                let place = [String::new(), key.0.clone(), String::new()];
                policies.index.entry(place).or_default().push(key.clone());
            }
            policies.all.insert(key, Policy { object, spec });
        }
        policies
    }

    /// Those that select the resource, or may. The one that would claim it comes first.
    pub fn selecting(
        &self,
        resource: &Reference,
        labels: Option<&Labels>,
    ) -> Vec<(&Policy<'a>, Match)> {
        let Reference {
            kind,
            namespace,
            name,
            ..
        } = resource;
        let (kind, namespace, name) = (kind.as_str(), namespace.as_str(), name.as_str());
        let places = [
            [kind, namespace, name],
            [kind, namespace, ""],
            [kind, "", name],
            [kind, "", ""],
            ["", namespace, ""],
            ["", "", ""],
        ];
        let keys = places
            .into_iter()
            .filter_map(|it| self.index.get(&it.map(String::from)))
            .flatten();
        let judged = keys.filter_map(|key| self.all.get(key)).map(|it| {
            match it.spec.resource_selectors.is_empty() {
                true if [&OVERRIDE, &CLUSTER_OVERRIDE].contains(&it.object.kind) => {
                    (it, Match::ByKind)
                }
                _ => (it, it.matches(resource, labels)),
            }
        });
        let mut found = Vec::from_iter(judged.filter(|it| it.1 != Match::No));
        found.sort_by_key(|(it, how)| {
            let how = if *how == Match::Perhaps {
                Match::ByLabels
            } else {
                *how
            };
            (
                Reverse((it.object.kind.namespaced, it.spec.priority, how)),
                &it.object.name,
            )
        });
        found.dedup_by_key(|it| Arc::as_ptr(it.0.object));
        found
    }
}

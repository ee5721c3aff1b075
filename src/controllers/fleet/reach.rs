//! What of Fleet is not modelled, and what a base needs to show an edit's effect.

use serde::Deserialize;
use serde_json::Value;

use super::Fleet;
use super::kinds::{self, BUDGET, CLUSTER_PLACEMENT, MEMBER, PLACEMENT};
use crate::controllers::{Reach, Surroundings, reach};
use crate::k8s::{Kind, Object, Store, Unmodelled};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    resource_selectors: Vec<Selector>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Selector {
    group: String,
    kind: String,
    /// Empty for every object of the kind, or for those with some labels.
    name: String,
    selection_scope: String,
}

impl Selector {
    /// Labels are not looked at, so this errs towards yes.
    fn may_select(&self, other: &Unmodelled) -> bool {
        let names = |name: &str| self.name.is_empty() || self.name == name;
        let takes_namespace = self.kind == "Namespace"
            && self.selection_scope != "NamespaceOnly"
            && !other.namespace.is_empty()
            && (self.name.is_empty() || other.may_be_in(&self.name));
        takes_namespace
            || (self.group == other.group && self.kind == other.kind && names(&other.name))
    }
}

impl Reach for Fleet {
    fn decides(&self, other: &Unmodelled) -> bool {
        other.group == CLUSTER_PLACEMENT.group
            && (other.kind.contains("StagedUpdate") || other.kind.ends_with("ApprovalRequest"))
    }

    fn carries(
        &self,
        Surroundings { store, .. }: Surroundings<'_>,
        other: &Unmodelled,
    ) -> Option<String> {
        let has_fleet = kinds::ALL.iter().any(|kind| store.is_loaded(kind));
        if has_fleet && !store.covers(&other.namespace) && !other.namespace.is_empty() {
            return Some(
                "the base does not cover its namespace, where a ResourcePlacement may select it"
                    .into(),
            );
        }
        let near = store
            .all(&PLACEMENT)
            .filter(|it| other.may_be_in(&it.namespace));
        let mut placements = store.all(&CLUSTER_PLACEMENT).chain(near);
        let placement = placements.find(|placement| {
            let spec: Spec = placement.decode_spec().unwrap_or_default();
            (spec.resource_selectors.iter()).any(|selector| selector.may_select(other))
        })?;
        Some(format!(
            "{} may select it, and what an edit of a selected object rolls out is not modelled",
            placement.title()
        ))
    }

    fn lacks(&self, store: &Store, object: &Object) -> Option<String> {
        let spec: Value = object.decode_spec().unwrap_or_default();
        let named = spec["placementName"].as_str();
        let name = (named.or(spec["placement"]["name"].as_str()))
            .or(object.label(kinds::PARENT))
            .or((*object.kind == BUDGET).then_some(&*object.name));
        let Some(name) = name else {
            return reach::unless_loaded(store, &PLACEMENT)
                .and(reach::unless_loaded(store, &CLUSTER_PLACEMENT));
        };
        let is_known = store.get(&CLUSTER_PLACEMENT, "", name).is_some()
            || store.get(&PLACEMENT, &object.namespace, name).is_some()
            || store.is_listed(&CLUSTER_PLACEMENT);
        (!is_known).then(|| format!("the placement {name}"))
    }

    fn is_hub_wide(&self, kind: &Kind) -> bool {
        *kind == MEMBER
    }
}

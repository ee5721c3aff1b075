//! Finds a deployment's MachineSets.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use serde::Deserialize;

use super::machines::time;
use crate::k8s::{LabelSelector, Meta, Object, Store, View};
use crate::problem::Problem;
use crate::projects::gardener::api::deployment::Spec;
use crate::projects::gardener::api::kinds;
use crate::projects::gardener::engine::Set;

/// Spares each deployment a scan of its namespace.
pub struct SetIndex<'a> {
    store: &'a Store,
    /// The sets by namespace and owner's name, each with its owner's UID.
    owned: HashMap<(&'a str, String), Vec<(&'a Object, String)>>,
}

pub struct StoredSet<'a> {
    pub object: &'a Object,
    pub set: Set,
    /// The selector has only the set's `matchLabels`.
    pub selector: LabelSelector,
    created: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SetStatus {
    replicas: u16,
}

impl<'a> SetIndex<'a> {
    pub fn new(store: &'a Store, namespaces: &BTreeSet<&'a str>) -> Result<Self, Problem> {
        let mut owned: HashMap<_, Vec<_>> = HashMap::new();
        for set in namespaces
            .iter()
            .flat_map(|namespace| store.in_namespace(&kinds::SET, namespace))
        {
            if let Some(owner) = set
                .meta()?
                .owner_references
                .into_iter()
                .find(|owner| owner.controller)
            {
                owned
                    .entry((set.namespace.as_str(), owner.name))
                    .or_default()
                    .push((&**set, owner.uid));
            }
        }
        Ok(Self { store, owned })
    }

    /// The sets that the deployment controls, and the orphans that it selects, oldest first.
    pub fn of(
        &self,
        deployment: &'a Object,
        meta: &Meta,
        spec: &Spec,
    ) -> Result<Vec<StoredSet<'a>>, Problem> {
        let owned = self
            .owned
            .get(&(deployment.namespace.as_str(), deployment.name.clone()))
            .into_iter()
            .flatten();
        let mut objects: Vec<&Object> = owned
            .filter(|(_, uid)| meta.uid.is_empty() || *uid == meta.uid)
            .map(|(set, _)| *set)
            .collect();
        if spec.selector != LabelSelector::default() {
            for set in self
                .store
                .matching(&kinds::SET, &deployment.namespace, &spec.selector)
            {
                let is_orphan = !set
                    .meta()?
                    .owner_references
                    .iter()
                    .any(|owner| owner.controller);
                objects.extend(is_orphan.then_some(&**set));
            }
        }
        let mut sets = objects
            .into_iter()
            .map(StoredSet::new)
            .collect::<Result<Vec<_>, _>>()?;
        sets.sort_by_key(|stored| (stored.created, &stored.object.name));
        let template = spec.revision();
        if let Some(oldest_match) = sets
            .iter_mut()
            .find(|stored| stored.set.template == template)
        {
            oldest_match.set.is_new = true;
            // The new set is given the deployment's annotations.
            oldest_match.set.scaled = time(meta, kinds::SCALED).or(oldest_match.set.scaled);
        }
        Ok(sets)
    }
}

impl<'a> StoredSet<'a> {
    fn new(object: &'a Object) -> Result<Self, Problem> {
        let View::<Spec, SetStatus> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        let set = Set {
            template: spec.revision(),
            replicas: spec.replicas.into(),
            observed: status.replicas.into(),
            desired: metadata
                .annotations
                .get(kinds::DESIRED_REPLICAS)
                .and_then(|replicas| replicas.parse().ok()),
            is_new: false,
            is_scale_up_disabled: object.label(kinds::SCALE_UP_DISABLED).is_some(),
            is_frozen: object.label("freeze") == Some("True"),
            scaled: time(&metadata, kinds::SCALED),
            ..Set::default()
        };
        let selector = LabelSelector {
            match_labels: spec.selector.match_labels,
            ..LabelSelector::default()
        };
        Ok(Self {
            object,
            set,
            selector,
            created: metadata.creation_timestamp,
        })
    }
}

//! Indexes of the hub's objects that all rollouts share, each built when first needed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::placement::Fleet;
use super::selection::{self, Selection};
use super::strategy::Style;
use super::{Release, kinds, release};
use crate::controllers::{Context, Purpose};
use crate::k8s::{Condition, Ignored, Object, OnlyConditions, View, duration};
use crate::problem::Problem;
use crate::report::Model;

pub struct Inventory<'a> {
    pub cx: Context<'a>,
    pub release: Release,
    pub model: Model,
    /// A ManifestWorkReplicaSet whose `minSuccessTime` stops the controller for all of them.
    pub poisoned_by: Option<&'a Arc<Object>>,
    works: BTreeMap<&'a str, Vec<&'a Arc<Object>>>,
    fleet: OnceCell<Result<Fleet, Problem>>,
    selections: RefCell<BTreeMap<String, Rc<Selection>>>,
}

impl<'a> Inventory<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        let (release, model) = release::choose(&cx);
        let mut works: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for work in cx.store.all(&kinds::WORK) {
            works
                .entry(work.label(kinds::OWNER).unwrap_or_default())
                .or_default()
                .push(work);
        }
        // `check` blames the one file that has the value, not every rollout beside it.
        let mut candidates = cx
            .store
            .all(&kinds::REPLICA_SET)
            .filter(|object| object.stored || cx.purpose != Purpose::Check);
        let poisoned_by = candidates.find(|object| has_unreadable_soak(object));
        Self {
            cx,
            release,
            model,
            poisoned_by,
            works,
            fleet: OnceCell::new(),
            selections: RefCell::default(),
        }
    }

    pub fn works_of(&self, replica_set: &Object) -> &[&'a Arc<Object>] {
        self.works
            .get(kinds::owner(replica_set).as_str())
            .map_or(&[], Vec::as_slice)
    }

    /// Works of others that have the name which this rollout gives its own.
    pub fn namesakes(&self, replica_set: &Object) -> Vec<&'a Arc<Object>> {
        let own = kinds::owner(replica_set);
        let others = self
            .works
            .iter()
            .filter(|(owner, _)| **owner != own)
            .flat_map(|(_, works)| works);
        others
            .copied()
            .filter(|work| work.name == replica_set.name)
            .collect()
    }

    pub fn fleet(&self) -> Result<&Fleet, Problem> {
        self.fleet
            .get_or_init(|| Fleet::new(&self.cx))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// `None` if there is no such Placement.
    pub fn selection(&self, namespace: &str, name: &str) -> Result<Option<Rc<Selection>>, Problem> {
        let Some(placement) = self.cx.store.get(&kinds::PLACEMENT, namespace, name) else {
            return Ok(None);
        };
        if let Some(selection) = self.selections.borrow().get(&placement.id()) {
            return Ok(Some(selection.clone()));
        }
        let selection = Rc::new(selection::select(self, placement)?);
        self.selections
            .borrow_mut()
            .insert(placement.id(), selection.clone());
        Ok(Some(selection))
    }

    /// The cluster's availability condition, if it is loaded and has one.
    pub fn availability(&self, cluster: &str) -> Result<Option<Condition>, Problem> {
        let head = self
            .cx
            .store
            .get(&kinds::CLUSTER, "", cluster)
            .map(|object| object.decode_head::<View<Ignored, OnlyConditions>>())
            .transpose()?;
        Ok(head.and_then(|head| {
            head.status
                .conditions
                .get("ManagedClusterConditionAvailable")
                .cloned()
        }))
    }
}

/// The controller's informer cannot decode such an object, and so never starts.
fn has_unreadable_soak(replica_set: &Object) -> bool {
    let spec: Value = replica_set.decode_spec().unwrap_or_default();
    spec["placementRefs"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|reference| {
            let soak = |style: Style| {
                reference["rolloutStrategy"][style.block()]["minSuccessTime"].as_str()
            };
            Style::ALL
                .into_iter()
                .filter_map(soak)
                .any(|soak| duration::parse(soak).is_none())
        })
}

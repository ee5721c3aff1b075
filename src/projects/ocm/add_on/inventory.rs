//! What all add-ons of a hub share. Nothing is read until an add-on is wanted.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::api::kinds::{ADD_ON, MANAGEMENT_ADD_ON};
use super::api::management;
use super::demand;
use crate::controller::Context;
use crate::k8s::{Edit, Object, ObjectKey};
use crate::problem::Origin;
use crate::projects::ocm::api::kinds::PLACEMENT;
use crate::projects::ocm::consumers::AddOnKind;
use crate::projects::ocm::hub::Hub;

pub const AS_CONSUMER: AddOnKind = AddOnKind {
    kind: &MANAGEMENT_ADD_ON,
    placements: management::installing_placements,
};

type ByName<'a> = HashMap<&'a str, Vec<&'a Arc<Object>>>;

pub struct AddOnInventory<'a> {
    pub cx: Context<'a>,
    /// The ClusterManagementAddOns that the command is about.
    pub wanted: Vec<&'a Arc<Object>>,
    hub: OnceCell<Hub<'a>>,
    add_ons: OnceCell<ByName<'a>>,
    stopped_by: OnceCell<Option<&'a Arc<Object>>>,
}

impl<'a> AddOnInventory<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        let all = cx.in_scope(&MANAGEMENT_ADD_ON);
        Self {
            cx,
            wanted: all.filter(|it| is_wanted(&cx, it)).collect(),
            hub: OnceCell::new(),
            add_ons: OnceCell::new(),
            stopped_by: OnceCell::new(),
        }
    }

    /// The Placements, the clusters and the release.
    pub fn hub(&self) -> &Hub<'a> {
        self.hub.get_or_init(|| Hub::new(self.cx, AS_CONSUMER))
    }

    /// A ClusterManagementAddOn whose `minSuccessTime` stops the add-on manager for all of them.
    pub fn stopped_by(&self) -> Option<&'a Arc<Object>> {
        let store = self.cx.store;
        *self.stopped_by.get_or_init(|| {
            let mut on_hub = (store.all(&MANAGEMENT_ADD_ON)).filter(|it| store.is_on_hub(it));
            on_hub.find(|it| management::has_unreadable_soak(it))
        })
    }

    /// The ManagedClusterAddOns of a rollout, in order of cluster.
    pub fn add_ons(&self, rollout: &Object) -> &[&'a Arc<Object>] {
        let by_name = self.add_ons.get_or_init(|| {
            let mut by_name = ByName::new();
            for add_on in self.cx.store.all(&ADD_ON) {
                by_name.entry(&add_on.name).or_default().push(add_on);
            }
            by_name
        });
        by_name
            .get(rollout.name.as_str())
            .map_or(&[], Vec::as_slice)
    }

    /// What overlays do to its add-ons.
    pub fn edits(&self, rollout: &Object) -> impl Iterator<Item = &'a Edit> {
        let all = self.cx.store.edits.of_kind(&ADD_ON);
        all.filter(|edit| edit.object().name == rollout.name)
    }
}

fn is_wanted(cx: &Context<'_>, rollout: &Object) -> bool {
    let Context { store, scope, .. } = *cx;
    let is_edited = |key: &ObjectKey| {
        let mut edits = store.edits.of_name(&PLACEMENT, key.namespace(), key.name());
        edits.next().is_some()
    };
    // With -n, a dump of the whole hub does not bring the add-ons of other teams.
    let is_foreign = || {
        let is_dumped = rollout.stored && rollout.origin != Origin::Hub;
        is_dumped && store.edits.is_empty() && !demand::reaches_scope(scope, rollout)
    };
    demand::is_explicit(scope)
        || scope.demand.is_for_affected
        || (demand::is_in_files(scope, store, rollout) && !is_foreign())
        || (management::installing_placements(rollout).iter()).any(is_edited)
}

//! Open Cluster Management's ClusterManagementAddOn: one agent, installed and configured by Placement.

mod admission;
mod config;
mod demand;
mod engine;
mod hash;
mod inventory;
mod kinds;
mod load;
mod managed;
mod management;
mod queries;
mod reach;
mod rollout;
mod vocabulary;
mod wording;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

pub use inventory::AS_CONSUMER;
pub use kinds::MANAGEMENT_ADD_ON;
pub use management::installing_placements;

use self::inventory::AddOnInventory;
use self::rollout::LoadedAddOn;
use super::api::kinds::{BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, SCORE, WORK};
use super::api::{edition, release};
use crate::controller::{
    Admission, Context, Controller, Fetch, Inputs, Load, Loader, Pool, Query, Review,
};
use crate::k8s::{Kind, Object};
use crate::problem::Problem;
use crate::report::{Model, Vocabulary};

pub struct AddOns;

impl Controller for AddOns {
    fn name(&self) -> &'static str {
        release::CONTROLLER
    }

    fn kinds(&self) -> &'static [&'static Kind] {
        kinds::ALL
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary {
            codes: vocabulary::Code::ALL,
            reasons: vocabulary::Reason::ALL,
        }
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        queries::queries(fetch)
    }

    fn model(&self, cx: &Context<'_>) -> Model {
        edition::choose(cx).1
    }

    fn unread_rollouts(&self) -> Option<&'static str> {
        Some("The add-ons of a hub or a snapshot are read only as cma/NAME, or with --add-ons.")
    }

    /// What tells a Placement's clusters is kept for the Placement's own sake.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        let store = cx.store;
        let names = HashSet::<_>::from_iter(store.all(&MANAGEMENT_ADD_ON).map(|it| &it.name));
        let works =
            (names.into_iter()).flat_map(|it| store.labelled(&WORK, kinds::ADD_ON_NAME, it));
        let own = kinds::OWN.into_iter().flat_map(|kind| store.all(kind));
        own.chain(works).collect()
    }
}

impl Load for AddOns {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl crate::controller::Reviews<'a>, Problem> {
        Ok(Rc::new(AddOnInventory::new(cx)))
    }
}

impl<'a> Loader<'a> for Rc<AddOnInventory<'a>> {
    type Rollout = LoadedAddOn<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.wanted.clone()
    }

    fn load(&self, rollout: &'a Arc<Object>) -> Result<LoadedAddOn<'a>, Problem> {
        load::rollout(self, rollout)
    }

    /// Configs are left out, as the wording tells of their edits and knows which values to hide.
    fn admit(&self, object: &Object) -> Admission {
        admission::of_config(self, object)
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let store = self.cx.store;
        let keys = installing_placements(rollout);
        let placements = keys
            .iter()
            .filter_map(|key| store.get(&PLACEMENT, key.namespace(), key.name()));
        let placements: Vec<_> = placements.collect();
        let anywhere = [&CLUSTER, &CLUSTER_SET, &SCORE].map(|kind| Pool {
            kind,
            namespace: None,
        });
        let beside = placements.iter().flat_map(|placement| {
            [&BINDING, &DECISION].map(|kind| Pool {
                kind,
                namespace: Some(placement.namespace.as_str()),
            })
        });
        let pools = anywhere.into_iter().chain(beside);
        Inputs {
            pools: pools.filter(|_| !keys.is_empty()).collect(),
            objects: (placements.iter().copied())
                .chain(self.edited_add_ons(rollout))
                .chain(self.stopped_by())
                .collect(),
            kinds: Vec::new(),
        }
    }
}

impl<'a> crate::controller::Reviews<'a> for Rc<AddOnInventory<'a>> {
    fn review(&self, object: &'a Arc<Object>) -> Result<Review, Problem> {
        let uses = |it: &&Arc<Object>| installing_placements(it).contains(&object.key());
        match *object.kind == PLACEMENT && self.wanted.iter().any(uses) {
            true => crate::rules::ocm::placement::review(self.hub(), object),
            false => Ok(Review::default()),
        }
    }
}

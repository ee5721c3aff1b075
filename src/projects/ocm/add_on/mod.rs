//! Open Cluster Management's ClusterManagementAddOn: one agent, installed and configured by Placement.

mod admission;
pub mod api;
mod changes;
mod claims;
mod demand;
pub mod engine;
pub mod hash;
pub mod hub_status;
pub mod inventory;
pub mod landing;
pub mod load;
pub mod managed;
pub mod observations;
pub mod prunes;
mod queries;
pub mod races;
mod remedies;
pub mod render;
pub mod rollout;
mod vocabulary;
mod wording;

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use self::api::kinds;
use self::api::kinds::MANAGEMENT_ADD_ON;
use self::api::management::installing_placements;
use self::engine::{AddOnEngine, Obstacle};
pub use self::inventory::AS_CONSUMER;
use self::inventory::AddOnInventory;
use self::observations::Seen;
use self::rollout::{Assessment, LoadedAddOn};
use super::api::kinds::{BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, SCORE, WORK};
use super::api::{edition, release};
use super::placement::order;
use crate::controller::{
    About, Admission, Context, Controller, Detection, Faults, Fetch, Inputs, Load, LoadedRollout,
    Loader, Observation, Pool, Prunes, Query, Refusal, Releases, Remedy, Reviews,
};
use crate::engine::{Revision, Stall};
use crate::k8s::{Edit, Kind, Object};
use crate::problem::Problem;
use crate::report::Change;

pub struct AddOns;

static ABOUT: About = About {
    unread_rollouts: Some(
        "The add-ons of a hub or a snapshot are read only as cma/NAME, or with --add-ons.",
    ),
    ..About::new(
        release::CONTROLLER,
        kinds::ALL,
        &claims::CLAIMS,
        vocabulary::Reason::ALL,
        Releases::Several(&[], |cx| edition::choose(cx).1),
    )
};

impl Controller for AddOns {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        queries::queries(fetch)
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
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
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

    fn selection_digest(&self, rollout: &'a Object) -> Revision {
        order::decided(&self.hub().placements, &self.inputs(rollout).objects)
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
                .chain(self.edits(rollout).map(Edit::object))
                .chain(self.stopped_by())
                .collect(),
            kinds: Vec::new(),
        }
    }
}

impl LoadedRollout for LoadedAddOn<'_> {
    type Engine = AddOnEngine;
    type Seen = Seen;

    const TARGET_KIND: Option<&'static Kind> = Some(&CLUSTER);

    fn object(&self) -> &Object {
        &self.management.object
    }

    fn engine(&self) -> &AddOnEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn faults(&self) -> Faults<'_> {
        let placements = self.placements().map(|it| (&*it.object, &it.conformed));
        let mut faults = Faults::of(
            [(self.object(), &self.management.spec)]
                .into_iter()
                .chain(placements),
        );
        let configs = self.refused_configs.iter();
        (faults.refusals).extend(configs.map(|(object, field)| Refusal { object, field }));
        faults
    }

    fn prunes(&self, updated: &BTreeSet<&String>) -> Prunes {
        Prunes {
            changes: prunes::of_older_templates(self, updated),
            unknown: prunes::why_unknown(self, updated),
        }
    }

    fn observations(&self, state: &Assessment<'_>) -> Vec<Observation<Seen>> {
        observations::all(self, state)
    }

    fn changes(&self, before: Option<&Self>, show_secrets: bool) -> Option<Vec<Change>> {
        Some(before.map_or_else(Vec::new, |it| changes::between(it, self, show_secrets)))
    }

    fn detection(&self, _: &AddOnEngine, _: &[bool]) -> Detection<Seen> {
        Detection::Misses(
            "an add-on succeeds once its objects exist, even with no ready pod".into(),
        )
    }

    fn remedies(
        &self,
        stall: &Stall<Obstacle>,
        state: &Assessment<'_>,
    ) -> Vec<Vec<Remedy<AddOnEngine>>> {
        remedies::all(self, stall, state)
    }
}

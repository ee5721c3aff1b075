//! Open Cluster Management's ManifestWorkReplicaSet, releases 1.0 to 1.3.

mod add_on;
mod admission;
mod agent;
mod cluster_manager;
mod consumers;
mod engine;
mod hub_status;
mod inventory;
mod kinds;
mod kubectl;
mod load;
mod manifest;
mod overview;
mod placement;
mod placement_changes;
mod queries;
mod reach;
mod release;
mod replica_set;
mod rollout;
mod schema;
mod template;
mod tweak;
mod vocabulary;
mod webhook;
mod what_if;
mod wording;
mod work_status;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

pub use self::add_on::AddOns;
use self::inventory::Inventory;
use self::kinds::{BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, REPLICA_SET, SCORE, WORK};
use self::rollout::LoadedReplicaSet;
use super::{
    Admission, Context, Controller, Fetch, Inputs, Load, Loader, Pool, Query, ReleaseFlag, Review,
    Scheduler,
};
use crate::k8s::{Kind, Object, Store};
use crate::problem::Problem;
use crate::report::{Finding, Model, Placement, PlacementChange, Vocabulary};

pub struct Ocm;

impl Controller for Ocm {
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
        release::choose(cx).1
    }

    fn release_flags(&self) -> &'static [ReleaseFlag] {
        &release::FLAGS
    }

    fn scheduler(&self) -> Option<&dyn Scheduler> {
        Some(self)
    }

    fn is_torn(&self, store: &Store) -> bool {
        placement::any_torn(store)
    }

    /// A namesake in another namespace can fight over the same works.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        let names: HashSet<&str> = cx
            .in_scope(&REPLICA_SET)
            .map(|set| set.name.as_str())
            .collect();
        let mut owners: HashSet<String> = cx
            .in_scope(&REPLICA_SET)
            .map(|set| kinds::owner(set))
            .collect();
        owners.extend(inventory::ownerless(cx).map(|(owner, _)| owner.to_owned()));
        let is_needed = |object: &&Arc<Object>| {
            let is_own_work = || {
                *object.kind == WORK
                    && object
                        .label(kinds::OWNER)
                        .is_some_and(|owner| owners.contains(owner))
            };
            if object.kind.is_consumer() {
                return object.label(consumers::kinds::ROOT_POLICY).is_none();
            }
            ![&REPLICA_SET, &WORK].contains(&object.kind)
                || names.contains(object.name.as_str())
                || is_own_work()
        };
        kinds::ALL
            .iter()
            .flat_map(|kind| cx.store.all(kind))
            .filter(is_needed)
            .collect()
    }
}

impl Scheduler for Ocm {
    fn placements(&self, cx: &Context<'_>) -> Result<(Vec<Placement>, Vec<Finding>), Problem> {
        overview::placements(&Inventory::new(*cx))
    }

    fn count(&self, cx: &Context<'_>) -> usize {
        cx.in_scope(&PLACEMENT).count()
    }
}

impl Load for Ocm {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Loader<'a>, Problem> {
        Ok(Rc::new(Inventory::new(cx)))
    }
}

impl<'a> Loader<'a> for Rc<Inventory<'a>> {
    type Rollout = LoadedReplicaSet<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.cx.in_scope(&REPLICA_SET).collect()
    }

    fn load(&self, rollout: &'a Arc<Object>) -> Result<LoadedReplicaSet<'a>, Problem> {
        load::rollout(self, rollout)
    }

    fn admit(&self, object: &Object) -> Admission {
        admission::admit(self, object)
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let names = replica_set::placement_names(rollout);
        let placements = names
            .iter()
            .filter_map(|name| self.cx.store.get(&PLACEMENT, &rollout.namespace, name));
        let anywhere = [&CLUSTER, &CLUSTER_SET, &SCORE, &WORK].map(|kind| Pool {
            kind,
            namespace: None,
        });
        let here = [&BINDING, &DECISION].map(|kind| Pool {
            kind,
            namespace: Some(&rollout.namespace),
        });
        Inputs {
            objects: placements.chain(self.stopped_by).collect(),
            kinds: Vec::new(),
            pools: anywhere.into_iter().chain(here).collect(),
        }
    }

    fn review(&self, object: &'a Arc<Object>) -> Result<Review, Problem> {
        match *object.kind == WORK {
            true => wording::lone_work::review(self, object),
            false => wording::review(self, object),
        }
    }

    fn findings(&self) -> Vec<Finding> {
        wording::ownerless_works(self)
    }

    fn placement_changes(
        &self,
        before: &Self,
    ) -> Result<(Vec<PlacementChange>, Vec<Finding>), Problem> {
        placement_changes::between(before, self)
    }
}

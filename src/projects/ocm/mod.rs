//! Open Cluster Management, releases 1.0 to 1.4, by upstream's components.
//!
//! Imports run one way: `api`, then `strategy`, `placement` and `work`, then `consumers`, `sharing` and `hub`,
//! and last the two kinds of rollout, `replica_set` and `add_on`.

pub mod add_on;
pub mod api;
pub mod by_hand;
mod claims;
pub mod consumers;
pub mod hub;
pub mod kubectl;
pub mod placement;
mod queries;
pub mod replica_set;
pub mod scaffold;
pub mod sharing;
pub mod strategy;
pub mod work;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

pub use self::add_on::AddOns;
use self::api::kinds::{self, REPLICA_SET, WORK};
use self::api::{edition, owner, release};
use self::hub::Hub;
use self::replica_set::inventory::{self, Inventory};
use self::replica_set::vocabulary;
use crate::controller::{About, Context, Controller, Fetch, Load, Query, Releases, Reviews};
use crate::k8s::{Kind, Object};
use crate::problem::Problem;

const KINDS: &[&Kind] = &[
    &REPLICA_SET,
    &WORK,
    &kinds::PLACEMENT,
    &kinds::DECISION,
    &kinds::CLUSTER,
    &kinds::CLUSTER_SET,
    &kinds::BINDING,
    &kinds::SCORE,
    &kinds::CLUSTER_MANAGER,
    &kinds::ENGINE,
    &consumers::kinds::PLACEMENT_BINDING,
    &consumers::kinds::POLICY,
    &consumers::kinds::POLICY_SET,
    &consumers::kinds::APPLICATION_SET,
    &consumers::kinds::GITOPS_CLUSTER,
    &consumers::kinds::SUBSCRIPTION,
    &consumers::kinds::RECOVERY_CONTROL,
    &consumers::kinds::PLACEMENT_RULE,
    &consumers::kinds::CHANNEL,
    &consumers::kinds::KLUSTERLET_CONFIG,
];

pub struct Ocm;

static ABOUT: About = About {
    is_by_hand: by_hand::is_one,
    is_torn: Some(placement::any_torn),
    ..About::new(
        release::CONTROLLER,
        KINDS,
        &claims::CLAIMS,
        vocabulary::Reason::ALL,
        Releases::Several(&edition::FLAGS, |cx| edition::choose(cx).1),
    )
};

impl Controller for Ocm {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        claims::leaves_out(object)
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        queries::queries(fetch)
    }

    /// A namesake in another namespace can fight over the same works, and any rollout over the same objects.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        let names: HashSet<&str> = cx
            .in_scope(&REPLICA_SET)
            .map(|set| set.name.as_str())
            .collect();
        let mut owners: HashSet<String> = cx
            .in_scope(&REPLICA_SET)
            .map(|set| owner::key(set))
            .collect();
        owners.extend(inventory::ownerless(cx).into_keys().map(String::from));
        if cx.scope.namespaces.is_some() || cx.scope.name.is_some() {
            let related = sharing::related(cx.store.all(&REPLICA_SET), cx.in_scope(&REPLICA_SET));
            owners.extend(related.into_iter().map(|set| owner::key(set)));
        }
        let unowned = (cx.store.all(&WORK)).filter(|it| {
            owner::of_work(it).is_none() && it.label(api::kinds::ADD_ON_NAME).is_none()
        });
        let sharing = sharing::related(unowned, cx.in_scope(&REPLICA_SET));
        let sharing = HashSet::<_>::from_iter(sharing.into_iter().map(|it| it.key()));
        let is_needed = |object: &&Arc<Object>| {
            let is_own_work = || {
                *object.kind == WORK
                    && match owner::of_work(object) {
                        Some(owner) => owners.contains(&*owner),
                        None => by_hand::is_one(object) || sharing.contains(&object.key()),
                    }
            };
            if object.kind.is_consumer() {
                return object.label(consumers::kinds::ROOT_POLICY).is_none();
            }
            ![&REPLICA_SET, &WORK].contains(&object.kind)
                || names.contains(object.name.as_str())
                || (*object.kind == REPLICA_SET && owners.contains(&owner::key(object)))
                || is_own_work()
        };
        KINDS
            .iter()
            .flat_map(|kind| cx.store.all(kind))
            .filter(is_needed)
            .collect()
    }
}

impl Load for Ocm {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
        Ok(Rc::new(Inventory::new(Hub::new(cx, add_on::AS_CONSUMER))))
    }
}

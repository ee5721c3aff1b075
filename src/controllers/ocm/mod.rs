//! Open Cluster Management's ManifestWorkReplicaSet, releases 1.0 to 1.3.

mod agents;
mod assess;
mod diff;
mod engine;
mod findings;
mod inventory;
mod kinds;
mod placement;
mod plan;
mod queries;
mod release;
mod replica_set;
mod run;
mod schema;
mod selection;
mod simulate;
mod story;
mod strategy;
mod template;
mod vocabulary;
mod work;

pub use placement::cel::THREAD as CEL_THREAD;
pub use placement::placements;
pub use release::Release;

use self::inventory::Inventory;
use self::plan::Plan;
use super::{Context, Controller, Fetch, Query, Scenario, Simulator};
use crate::k8s::{Kind, Object, Store};
use crate::problem::Problem;
use crate::report::{Model, Outcome, Vocabulary};

const NAME: &str = "ocm";

pub struct Ocm;

impl Controller for Ocm {
    fn name(&self) -> &'static str {
        NAME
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

    fn plan(&self, cx: &Context<'_>) -> Result<Outcome, Problem> {
        let inventory = Inventory::new(*cx);
        let rollouts = cx
            .in_scope(&kinds::REPLICA_SET)
            .map(|object| Ok(Plan::new(&inventory, object)?.rollout));
        Ok(Outcome {
            rollouts: rollouts.collect::<Result<_, _>>()?,
            findings: findings::of_placements(&inventory)?,
            notes: Vec::new(),
        })
    }

    fn model(&self, cx: &Context<'_>) -> Model {
        release::choose(cx).1
    }

    fn diff(
        &self,
        before: &Context<'_>,
        after: &Context<'_>,
        incoming: &Store,
    ) -> Result<Outcome, Problem> {
        diff::diff(before, after, incoming)
    }

    fn simulator(&self) -> Option<&dyn Simulator> {
        Some(self)
    }

    fn is_torn(&self, store: &Store) -> bool {
        selection::any_torn(store)
    }

    fn keeps(&self, cx: &Context<'_>, object: &Object) -> bool {
        // A namesake in another namespace can fight over the same works.
        let is_namesake = || {
            cx.in_scope(&kinds::REPLICA_SET)
                .any(|own| own.name == object.name)
        };
        let is_own_work = || {
            cx.in_scope(&kinds::REPLICA_SET)
                .any(|own| object.label(kinds::OWNER) == Some(&kinds::owner(own)))
        };
        match object.kind {
            kind if *kind == kinds::REPLICA_SET => is_namesake(),
            kind if *kind == kinds::WORK => is_namesake() || is_own_work(),
            _ => true,
        }
    }
}

impl Simulator for Ocm {
    fn simulate(&self, cx: &Context<'_>, scenario: &Scenario) -> Result<Outcome, Problem> {
        simulate::simulate(cx, scenario)
    }
}

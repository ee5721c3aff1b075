//! The controllers whose behaviour is predicted.
//!
//! Each is a pure function of loaded objects and a time: no I/O, no clock, no async.

mod context;
mod fields;
mod merge;
mod nodes;
mod phase;
mod query;
mod scenario;
mod strategy;

mod cluster_api;
mod fleet;
mod gardener;
mod karmada;
pub mod ocm;

pub use context::{Context, Purpose, Scope};
pub use query::{Fetch, Need, Query, Server};
pub use scenario::{Pattern, Scenario};

use crate::k8s::{Kind, Object, Role, Store};
use crate::problem::Problem;
use crate::report::{Code, Model, Outcome, Vocabulary};

/// The first is the one to expect where a hub will not say what it serves.
pub const ALL: &[&dyn Controller] = &[
    &ocm::Ocm,
    &fleet::Fleet,
    &karmada::Karmada,
    &cluster_api::ClusterApi,
    &gardener::Gardener,
];

pub trait Controller: Sync {
    /// Its name for `--controller`.
    fn name(&self) -> &'static str;

    fn kinds(&self) -> &'static [&'static Kind];

    fn vocabulary(&self) -> Vocabulary;

    /// What to list on a live hub. Asked again after each answer, until it wants nothing new.
    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query>;

    fn plan(&self, cx: &Context<'_>) -> Result<Outcome, Problem>;

    /// The release that it models for these objects.
    fn model(&self, cx: &Context<'_>) -> Model;

    /// `incoming` holds the files of the merge, which are laid over `before` in `after`.
    fn diff(
        &self,
        before: &Context<'_>,
        after: &Context<'_>,
        incoming: &Store,
    ) -> Result<Outcome, Problem> {
        merge::by_replanning(self, before, after, incoming)
    }

    /// Whether an edit of another object can change what happens to `rollout`. For the default `diff`.
    fn concerns(&self, _rollout: &Object, _object: &Object) -> bool {
        false
    }

    /// Whether all of its targets go when a rollout is deleted, though `plan` shows no wave for it.
    fn deletes_targets_with_rollout(&self) -> bool {
        true
    }

    /// `None` if only the next wave is modelled. `wait` then refuses it too.
    fn simulator(&self) -> Option<&dyn Simulator> {
        None
    }

    /// Whether objects disagree in a way that shows they changed while they were read.
    fn is_torn(&self, _store: &Store) -> bool {
        false
    }

    /// Whether a snapshot needs this object, of one of its kinds.
    fn keeps(&self, cx: &Context<'_>, object: &Object) -> bool {
        cx.scope.covers_namespace(object) && has_rollouts(self, cx)
    }
}

pub trait Simulator {
    fn simulate(&self, cx: &Context<'_>, scenario: &Scenario) -> Result<Outcome, Problem>;
}

pub fn rollout_kinds(
    controller: &(impl Controller + ?Sized),
) -> impl Iterator<Item = &'static Kind> {
    controller
        .kinds()
        .iter()
        .copied()
        .filter(|kind| kind.role == Role::Rollout)
}

pub fn has_rollouts(controller: &(impl Controller + ?Sized), cx: &Context<'_>) -> bool {
    rollout_kinds(controller).any(|kind| cx.in_scope(kind).next().is_some())
}

pub fn kinds() -> Vec<&'static Kind> {
    ALL.iter()
        .flat_map(|controller| controller.kinds())
        .copied()
        .collect()
}

pub fn codes() -> Vec<Code> {
    let own = ALL
        .iter()
        .flat_map(|controller| controller.vocabulary().codes)
        .copied();
    let mut codes: Vec<Code> = own.chain([Code::INPUT_INCOMPLETE]).collect();
    codes.sort();
    codes.dedup();
    codes
}

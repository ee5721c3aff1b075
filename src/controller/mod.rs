//! The controllers whose behaviour is predicted.
//!
//! Each knows its project's objects and rules, and nothing of commands, phases or gates. It loads
//! an engine for each rollout (`load.rs`), and words what that engine reports (`wording.rs`).

pub mod admission;
mod assessment;
mod context;
pub mod fields;
mod load;
pub mod observation;
mod proof;
mod query;
mod rollout;
mod rules;
pub mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use admission::Admission;
pub use assessment::{Assessment, Patience};
pub use context::{Context, Scope};
pub use load::{Inputs, Load, Loader, Pool};
pub use observation::{Objection, Observation, Risk, Weight};
pub use proof::Unproven;
pub use query::{Fetch, Need, Purpose, Query, Server};
pub use rollout::{Detection, HealthCheck, LiveObject, LoadedRollout, Refusal, Remedy};
pub use rules::{Review, Reviews, Rules};
pub use wording::{Overview, Wording};

use crate::k8s::{Kind, Object, Role, Store};
use crate::problem::Problem;
use crate::report::{Finding, Model, Placement, Vocabulary};

/// What `source` and `cli` need to know of a controller.
pub trait Controller: Sync {
    /// Its name for `--controller`.
    fn name(&self) -> &'static str;

    fn kinds(&self) -> &'static [&'static Kind];

    fn vocabulary(&self) -> Vocabulary;

    /// Why an object is not modelled although it decides what lands on clusters. It follows the title.
    fn leaves_out(&self, _object: &Object) -> Option<&'static str> {
        None
    }

    /// What to list on a live hub. Asked again after each answer, until it wants nothing new.
    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query>;

    /// The release that it models for these objects.
    fn model(&self, cx: &Context<'_>) -> Model;

    /// The ways to name its release, the usual one first. None if only one release is modelled.
    fn release_flags(&self) -> &'static [ReleaseFlag] {
        &[]
    }

    /// A sentence on what its users may take for a rollout, though a hub is never asked for it.
    fn unread_rollouts(&self) -> Option<&'static str> {
        None
    }

    /// `None` if it has nothing to show for `mwrs placement`.
    fn scheduler(&self) -> Option<&dyn Scheduler> {
        None
    }

    /// Whether objects disagree in a way that shows they changed while they were read.
    fn is_torn(&self, _store: &Store) -> bool {
        false
    }

    /// For `wait`, of the rollouts in scope. `wanted` are the manifests of `-f`, and may be empty.
    fn unproven(&self, _cx: &Context<'_>, _wanted: &Store) -> Result<Vec<Unproven>, Problem> {
        Ok(Vec::new())
    }

    /// The objects that a snapshot must keep for the rollouts in scope.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        in_scope_or_of(self, cx, &[])
    }
}

/// A flag that names a controller's release.
#[derive(Clone, Copy)]
pub struct ReleaseFlag {
    /// Without its dashes.
    pub name: &'static str,
    pub help: &'static str,
    /// For a shell to offer. Others may parse too.
    pub releases: &'static [&'static str],
    pub parse: fn(&str) -> Result<Model, &'static str>,
}

pub trait Scheduler {
    /// Each Placement in scope evaluated afresh, and what is wrong with them.
    fn placements(&self, cx: &Context<'_>) -> Result<(Vec<Placement>, Vec<Finding>), Problem>;

    /// How many Placements are in scope.
    fn count(&self, cx: &Context<'_>) -> usize;
}

/// Each once, though several controllers read it.
pub fn kinds_of(lists: impl Iterator<Item = &'static [&'static Kind]>) -> Vec<&'static Kind> {
    let mut seen = BTreeSet::new();
    let all = lists.flatten().copied();
    all.filter(|kind| seen.insert(kind.key())).collect()
}

pub fn kinds_with_role(
    controller: &(impl Controller + ?Sized),
    role: Role,
) -> impl Iterator<Item = &'static Kind> {
    controller
        .kinds()
        .iter()
        .copied()
        .filter(move |kind| kind.role == role)
}

pub fn rollout_kinds(
    controller: &(impl Controller + ?Sized),
) -> impl Iterator<Item = &'static Kind> {
    kinds_with_role(controller, Role::Rollout)
}

/// Whether it is a work that no rollout owns, which `check` reviews as it does what people write.
pub fn is_written_by_hand(controller: &dyn Controller, object: &Object) -> bool {
    !object.stored && object.kind.role == Role::Replica && controller.leaves_out(object).is_some()
}

pub fn has_rollouts(controller: &(impl Controller + ?Sized), cx: &Context<'_>) -> bool {
    rollout_kinds(controller).any(|kind| cx.in_scope(kind).next().is_some())
}

/// Its objects in the namespaces in scope, and those of `everywhere` in any. None, if it has no rollout.
pub fn in_scope_or_of<'a>(
    controller: &(impl Controller + ?Sized),
    cx: &Context<'a>,
    everywhere: &[&Kind],
) -> Vec<&'a Arc<Object>> {
    if !has_rollouts(controller, cx) {
        return Vec::new();
    }
    let all = controller
        .kinds()
        .iter()
        .flat_map(|kind| cx.store.all(kind));
    all.filter(|object| everywhere.contains(&object.kind) || cx.scope.covers_namespace(object))
        .collect()
}

//! What each project implements, so that the commands are written once.
//!
//! A controller loads an engine for each rollout (`load.rs`, `rollout.rs`), describes what that
//! engine reports (`wording.rs`), and has rules for its findings (`rules.rs`).

pub mod admission;
mod assessment;
mod claims;
mod context;
pub mod delivery;
pub mod fields;
mod load;
pub mod observation;
mod order;
mod proof;
mod query;
mod rollout;
mod rules;
pub mod version;
pub mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use admission::Admission;
pub use assessment::{Assessment, Patience};
pub use claims::{Claim, Claims, unless_loaded};
pub use context::{Context, Scope};
pub use load::{Inputs, Load, Loader, Pool};
pub use observation::{Objection, Observation, Risk, Weight};
pub use order::{Lapse, MOST_PARTS, Part, Slip};
pub use proof::Unproven;
pub use query::{Fetch, Need, Purpose, Query, Server};
pub use rollout::{
    Detection, Faults, HealthCheck, LiveObject, LoadedRollout, Prunes, Refusal, Remedy,
};
pub use rules::{Review, Reviews, Rules};
pub use wording::{Overview, Wording};

use crate::k8s::{Kind, Object, Role, Store};
use crate::problem::Problem;
use crate::report::{Model, Reason};

/// What `source` and `cli` need to know of a controller.
pub trait Controller: Sync {
    fn about(&self) -> &'static About;

    /// Why an object is not modelled although it decides what lands on clusters. It follows the title.
    fn leaves_out(&self, _object: &Object) -> Option<&'static str> {
        None
    }

    /// What to list on a live hub. Asked again after each answer, until it wants nothing new.
    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query>;

    /// For `wait`, of the rollouts in scope. `wanted` are the manifests of `-f`, and may be empty.
    fn unproven(&self, _cx: &Context<'_>, _wanted: &Store) -> Result<Vec<Unproven>, Problem> {
        Ok(Vec::new())
    }

    /// The objects that a snapshot must keep for the rollouts in scope.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        in_scope_or_of(self, cx, &[])
    }
}

/// What is fixed of a controller.
pub struct About {
    /// Its name for `--controller`.
    pub name: &'static str,
    pub kinds: &'static [&'static Kind],
    pub claims: &'static Claims,
    pub reasons: &'static [Reason],
    pub releases: Releases,
    /// A sentence on what its users may take for a rollout, though a hub is never asked for it.
    pub unread_rollouts: Option<&'static str>,
    /// Whether it is a work that a person wrote, which is then a delivery of its own.
    pub is_by_hand: fn(&Object) -> bool,
    /// Whether objects disagree in a way that shows they changed while they were read.
    pub is_torn: Option<fn(&Store) -> bool>,
}

/// The releases whose behaviour is modelled.
pub enum Releases {
    /// The project's name and its one release.
    Only(&'static str, &'static str),
    /// The flags that name one, the usual flag first, and how to tell it from the objects.
    Several(&'static [ReleaseFlag], fn(&Context<'_>) -> Model),
}

impl About {
    pub const fn new(
        name: &'static str,
        kinds: &'static [&'static Kind],
        claims: &'static Claims,
        reasons: &'static [Reason],
        releases: Releases,
    ) -> Self {
        Self {
            name,
            kinds,
            claims,
            reasons,
            releases,
            unread_rollouts: None,
            is_by_hand: |_| false,
            is_torn: None,
        }
    }

    pub fn model(&self, cx: &Context<'_>) -> Model {
        match self.releases {
            Releases::Only(project, release) => Model::only(project, release),
            Releases::Several(_, choose) => choose(cx),
        }
    }

    pub fn release_flags(&self) -> &'static [ReleaseFlag] {
        match self.releases {
            Releases::Only(..) => &[],
            Releases::Several(flags, _) => flags,
        }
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
        .about()
        .kinds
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
    let is_lone =
        || (controller.about().is_by_hand)(object) || controller.leaves_out(object).is_some();
    !object.stored && object.kind.role == Role::Replica && is_lone()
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
        .about()
        .kinds
        .iter()
        .flat_map(|kind| cx.store.all(kind));
    all.filter(|object| everywhere.contains(&object.kind) || cx.scope.covers_namespace(object))
        .collect()
}

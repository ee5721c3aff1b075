//! From the objects in a `Store` to an engine for each rollout.

use std::sync::Arc;

use super::{Admission, Assessment, Context, Controller, Objection, Wording};
use crate::engine::{Engine, Step, TargetState};
use crate::k8s::{FieldPath, Kind, Object};
use crate::problem::Problem;
use crate::report::{Finding, PlacementChange};

/// A controller that implements this has every command.
pub trait Load: Controller {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Loader<'a>, Problem>;
}

/// Holds what a controller's rollouts share, so that it is read once.
pub trait Loader<'a> {
    type Rollout: Wording;

    /// Those in scope that it models.
    fn rollouts(&self) -> Vec<&'a Arc<Object>>;

    fn load(&self, rollout: &'a Arc<Object>) -> Result<Self::Rollout, Problem>;

    /// The other objects that a rollout is read from.
    fn inputs(&self, rollout: &'a Object) -> Inputs<'a>;

    /// What its API server and webhooks make of an object of a kind that `check` reads.
    fn admit(&self, object: &Object) -> Admission;

    /// What is wrong with an object that people write, and that is no rollout.
    fn review(&self, _object: &'a Arc<Object>) -> Result<Review, Problem> {
        Ok(Review::default())
    }

    /// Findings that belong to no rollout and no reviewed object.
    fn findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// How the clusters of each Placement differ from those in `before`, and where that is not known.
    fn placement_changes(
        &self,
        _before: &Self,
    ) -> Result<(Vec<PlacementChange>, Vec<Finding>), Problem> {
        Ok(Default::default())
    }
}

/// One rollout's engine, with what the engine's indexes stand for.
pub trait LoadedRollout {
    type Engine: Engine;
    /// Something that the plan needs, and that the input does not tell.
    type Gap;

    /// The kind of its targets, where they are objects whose labels can be selected by.
    const TARGET_KIND: Option<&'static Kind> = None;

    fn object(&self) -> &Object;

    fn engine(&self) -> &Self::Engine;

    /// By `TargetId`.
    fn target_names(&self) -> &[String];

    fn gaps(
        &self,
        step: &Step<'_, Self::Engine>,
        targets: &[TargetState<Self::Engine>],
    ) -> Vec<Self::Gap>;

    /// What its own status, or the hub around it, says against what its targets say.
    fn objections(&self, state: &Assessment<'_, Self::Engine>) -> Vec<Objection>;

    /// A value in its objects that cannot be read at all, so that a plan would rest on a guess.
    fn unreadable(&self) -> Option<Problem> {
        None
    }

    /// Its objects that the API server would not store.
    fn refusals(&self) -> Vec<Refusal<'_>> {
        Vec::new()
    }

    /// Each other release that the hub may be running, with its engine.
    fn other_releases(&self) -> impl Iterator<Item = (String, Self::Engine)> {
        std::iter::empty()
    }
}

#[derive(Default)]
pub struct Inputs<'a> {
    /// An edit of one of these is a change of the rollout.
    pub objects: Vec<&'a Arc<Object>>,
    /// So is an edit of any object of these kinds.
    pub kinds: Vec<&'static Kind>,
    /// An edit in one of these is a change of the rollout only if it moves a target.
    pub pools: Vec<Pool<'a>>,
}

impl Inputs<'_> {
    pub fn has(&self, object: &Object) -> bool {
        let is_same = |own: &&Arc<Object>| own.kind == object.kind && own.key() == object.key();
        self.objects.iter().any(is_same)
            || self.kinds.contains(&object.kind)
            || self.pools.iter().any(|pool| pool.has(object))
    }
}

/// Objects that a rollout's targets are selected from or by.
pub struct Pool<'a> {
    pub kind: &'static Kind,
    /// `None` is every namespace.
    pub namespace: Option<&'a str>,
}

impl Pool<'_> {
    pub fn has(&self, object: &Object) -> bool {
        self.kind == object.kind && self.namespace.is_none_or(|own| own == object.namespace)
    }
}

pub struct Refusal<'a> {
    pub object: &'a Object,
    pub field: &'a FieldPath,
}

#[derive(Default)]
pub struct Review {
    pub findings: Vec<Finding>,
    /// As for a rollout.
    pub unreadable: Option<Problem>,
}

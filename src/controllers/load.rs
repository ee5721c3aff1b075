//! From the objects in a `Store` to an engine for each rollout.

use std::sync::Arc;

use super::{Context, Controller, Wording};
use crate::engine::{Engine, Step, TargetState};
use crate::k8s::{FieldPath, Kind, Object};
use crate::problem::Problem;
use crate::report::Finding;

/// A controller that implements this has every command.
pub trait Load: Controller {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Loader<'a>, Problem>;
}

/// Holds what a controller's rollouts share, so that it is read once.
pub trait Loader<'a> {
    type Rollout: Wording;

    /// A kind of edit that changes its rollouts, but that `diff` cannot see.
    const UNSEEN_EDITS: Option<&'static str> = None;

    /// Those in scope that it models.
    fn rollouts(&self) -> Vec<&'a Arc<Object>>;

    fn load(&self, rollout: &'a Arc<Object>) -> Result<Self::Rollout, Problem>;

    /// The other objects that a rollout is read from.
    fn inputs(&self, rollout: &'a Object) -> Inputs<'a>;

    /// What is wrong with an object that people write, and that is no rollout.
    fn review(&self, _object: &'a Arc<Object>) -> Result<Review, Problem> {
        Ok(Review::default())
    }

    /// Findings that belong to no rollout and no reviewed object.
    fn findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// What it leaves out.
    fn notes(&self) -> Vec<String> {
        Vec::new()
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

/// Objects that a rollout's targets are selected from or by.
pub struct Pool<'a> {
    pub kind: &'static Kind,
    /// `None` is every namespace.
    pub namespace: Option<&'a str>,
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

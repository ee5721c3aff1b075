//! From the objects in a `Store` to an engine for each rollout.

use std::sync::Arc;

use super::{Admission, Context, Controller, Reviews, Rules, Wording};
use crate::engine::Revision;
use crate::k8s::{Kind, Object};
use crate::problem::Problem;

/// A controller that implements this has every command.
pub trait Load: Controller {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem>;
}

/// Holds what a controller's rollouts share, so that it is read once.
pub trait Loader<'a> {
    type Rollout: Wording + Rules;

    /// Those in scope that it models.
    fn rollouts(&self) -> Vec<&'a Arc<Object>>;

    fn load(&self, rollout: &'a Arc<Object>) -> Result<Self::Rollout, Problem>;

    /// The other objects that a rollout is read from.
    fn inputs(&self, rollout: &'a Object) -> Inputs<'a>;

    /// Tells apart the ways in which a half-applied merge can select and group the rollout's targets.
    fn selection_digest(&self, _rollout: &'a Object) -> Revision {
        Revision::default()
    }

    /// What its API server and webhooks make of an object of a kind that `check` reads.
    fn admit(&self, object: &Object) -> Admission;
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

//! For the controllers that have no engine yet.

use jiff::{SignedDuration, Timestamp};

use super::Controller;
use crate::k8s::{Kind, Object};
use crate::problem::Problem;
use crate::report::{Finding, Outcome};

pub struct Context<'a> {
    pub inner: super::Context<'a>,
    pub is_check: bool,
    pub stuck_after: SignedDuration,
    pub focus: Option<&'a str>,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = super::Context<'a>;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl Context<'_> {
    pub fn is_recent(&self, since: Option<Timestamp>) -> bool {
        since.is_none_or(|since| self.now.duration_since(since) < self.stuck_after)
    }

    pub fn lacks(&self, kind: &Kind, so: &str) -> Option<Finding> {
        (!self.store.is_loaded(kind)).then(|| super::wording::not_loaded(self.store, kind, so))
    }
}

pub trait Plans: Controller {
    fn plan(&self, cx: &Context<'_>) -> Result<Outcome, Problem>;

    fn concerns(&self, _rollout: &Object, _object: &Object) -> bool {
        false
    }

    fn deletes_targets_with_rollout(&self) -> bool {
        true
    }
}

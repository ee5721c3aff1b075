//! Everything that a controller is given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::k8s::{Kind, Object, Store};
use crate::report::{Finding, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Plan,
    /// Files are judged as they are: what is merely not among them is no fault.
    Check,
    /// Everything that a later change could need is loaded.
    Change,
    Placement,
}

/// Which rollouts a command is about.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// `None` is every namespace.
    pub namespaces: Option<BTreeSet<String>>,
    pub kind: Option<String>,
    pub name: Option<String>,
}

impl Scope {
    pub fn covers_kind(&self, kind: &Kind) -> bool {
        self.kind.as_ref().is_none_or(|word| kind.answers_to(word))
    }

    pub fn covers_namespace(&self, object: &Object) -> bool {
        !object.kind.namespaced
            || self
                .namespaces
                .as_ref()
                .is_none_or(|all| all.contains(&object.namespace))
    }

    pub fn covers(&self, object: &Object) -> bool {
        self.covers_kind(object.kind)
            && self.covers_namespace(object)
            && self.name.as_ref().is_none_or(|name| *name == object.name)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub store: &'a Store,
    pub now: Timestamp,
    pub scope: &'a Scope,
    pub purpose: Purpose,
    /// How long a target that says nothing still counts as in flight.
    pub stuck_after: SignedDuration,
    /// By controller, the release that a flag or a snapshot names.
    pub releases: &'a BTreeMap<String, Model>,
    /// The target whose story is wanted.
    pub focus: Option<&'a str>,
    pub show_secrets: bool,
}

impl<'a> Context<'a> {
    /// Whether something that happened at `since` is recent enough to count as in flight.
    pub fn is_recent(&self, since: Option<Timestamp>) -> bool {
        since.is_none_or(|since| self.now.duration_since(since) < self.stuck_after)
    }

    /// The finding that makes a rollout Unknown, if the kind was not loaded.
    pub fn lacks(&self, kind: &Kind, so: &str) -> Option<Finding> {
        (!self.store.is_loaded(kind)).then(|| {
            let message = format!(
                "{}s {}, so {so}.",
                kind.name,
                self.store.why_not_loaded(kind)
            );
            Finding::incomplete(
                message,
                format!(
                    "Add them (kubectl get {} -o yaml), or read the live cluster.",
                    kind.resource()
                ),
            )
        })
    }

    pub fn in_scope(&self, kind: &Kind) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let scope = self.scope;
        self.store
            .all(kind)
            .filter(move |object| scope.covers(object))
    }
}

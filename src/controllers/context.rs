//! Everything that a controller is given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use crate::k8s::{Kind, LabelSelector, Object, Store};
use crate::report::Model;

/// Which rollouts a command is about.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// `None` is every namespace.
    pub namespaces: Option<BTreeSet<String>>,
    pub kind: Option<String>,
    pub name: Option<String>,
    pub labels: Option<LabelSelector>,
}

impl Scope {
    pub fn is_whole_hub(&self) -> bool {
        self.namespaces.is_none() && self.name.is_none() && self.labels.is_none()
    }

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
            && (self.labels.as_ref()).is_none_or(|labels| labels.matches(&object.labels))
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub store: &'a Store,
    /// The moment that is planned for, which is not read off any clock here.
    pub now: Timestamp,
    pub scope: &'a Scope,
    /// By controller, the release that a flag or a snapshot names.
    pub releases: &'a BTreeMap<String, Model>,
}

impl<'a> Context<'a> {
    pub fn in_scope(&self, kind: &Kind) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let scope = self.scope;
        self.store
            .all(kind)
            .filter(move |object| scope.covers(object))
    }
}

//! Everything that a controller is given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use crate::k8s::{Kind, KindKey, LabelSelector, Object, ObjectKey, Store};
use crate::report::Model;

/// Which rollouts a command is about.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// `None` is every namespace.
    pub namespaces: Option<BTreeSet<String>>,
    pub kind: Option<String>,
    pub name: Option<String>,
    pub labels: Option<LabelSelector>,
    pub demand: Demand,
}

/// What was asked for, of the kinds that are read only on request.
#[derive(Clone, Debug, Default)]
pub struct Demand {
    /// By a flag.
    pub is_for_all: bool,
    /// The command compares or saves whatever may be affected, named or not.
    pub is_for_affected: bool,
    /// The command explains deliveries too, and its advice must name all that it affects.
    pub is_for_advice: bool,
    /// The objects that files other than a snapshot hold. A cluster's namespace is left out.
    in_files: BTreeSet<(KindKey, ObjectKey)>,
}

impl Demand {
    pub fn add_files(&mut self, files: &Store) {
        let objects = files.objects().filter(|it| it.kind.is_on_request);
        let keys = objects.map(|it| Self::key(it.kind, &it.namespace, &it.name));
        self.in_files.extend(keys);
    }

    pub fn is_in_files(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        self.in_files.contains(&Self::key(kind, namespace, name))
    }

    pub fn has_files(&self) -> bool {
        !self.in_files.is_empty()
    }

    fn key(kind: &Kind, namespace: &str, name: &str) -> (KindKey, ObjectKey) {
        let namespace = if kind.is_per_cluster { "" } else { namespace };
        (kind.key(), ObjectKey::new(namespace, name))
    }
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

//! What a controller asks a live hub for. `source::hub` does the asking.

use std::sync::Arc;

use super::Scope;
use crate::k8s::{Kind, Object, Store};

/// Above this many values, a selector asks for every object that has the label.
const MOST_SELECTOR_VALUES: usize = 50;

/// What a hub is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Plan,
    /// Everything that a later change could need is loaded.
    Change,
    Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Without it there is an error.
    Required,
    /// Without it there is a warning and a plan.
    Optional,
    /// Only sharpens the plan, and most users lack the right: nothing is said.
    Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    Hub,
    /// The cluster that holds the Nodes.
    Workload,
}

/// One list.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub kind: &'static Kind,
    /// In a family of kinds: the group and kind, whose resource discovery finds.
    pub member: Option<(String, String)>,
    pub namespace: Option<String>,
    pub selector: Option<String>,
    pub need: Need,
    pub server: Server,
}

impl Query {
    /// Every object of the kind, in every namespace.
    pub fn new(kind: &'static Kind, need: Need) -> Self {
        Self {
            kind,
            member: None,
            namespace: None,
            selector: None,
            need,
            server: Server::Hub,
        }
    }

    pub fn labelled(self, selector: impl Into<String>) -> Self {
        Self {
            selector: Some(selector.into()),
            ..self
        }
    }

    /// Those whose label `key` has one of `values`.
    pub fn labelled_in(self, key: &str, mut values: Vec<String>) -> Self {
        values.sort();
        values.dedup();
        values.retain(|value| crate::k8s::is_label_value(value));
        match values.as_slice() {
            [one] => self.labelled(format!("{key}={one}")),
            [_, ..] if values.len() <= MOST_SELECTOR_VALUES => {
                self.labelled(format!("{key} in ({})", values.join(",")))
            }
            _ => self.labelled(key),
        }
    }
}

/// The state of a read that is under way.
pub struct Fetch<'a> {
    /// What has arrived so far.
    pub store: &'a Store,
    /// The files that will be laid over it.
    pub incoming: &'a Store,
    pub scope: &'a Scope,
    pub purpose: Purpose,
    /// Whether every list of the kind that was asked for has ended, well or badly.
    pub is_done: &'a dyn Fn(&Kind) -> bool,
}

impl Fetch<'_> {
    /// One query for each namespace in scope, or one for all.
    pub fn scoped(&self, query: &Query) -> Vec<Query> {
        match &self.scope.namespaces {
            Some(namespaces) if query.kind.namespaced => namespaces
                .iter()
                .map(|ns| Query {
                    namespace: Some(ns.clone()),
                    ..query.clone()
                })
                .collect(),
            _ => vec![query.clone()],
        }
    }

    /// As [`Self::scoped`], unless a manifest of an unmodelled kind lies outside the scope.
    pub fn beside_manifests(&self, query: &Query) -> Vec<Query> {
        let is_outside = |namespace: &String| {
            let scope = self.scope.namespaces.as_ref();
            !namespace.is_empty() && scope.is_some_and(|all| !all.contains(namespace))
        };
        match (self.incoming.unmodelled.iter()).any(|it| is_outside(&it.namespace)) {
            true => vec![query.clone()],
            false => self.scoped(query),
        }
    }

    /// The objects in scope, on the hub or about to be.
    pub fn in_scope(&self, kind: &Kind) -> Vec<&Arc<Object>> {
        let objects = self.store.all(kind).chain(self.incoming.all(kind));
        objects.filter(|object| self.scope.covers(object)).collect()
    }

    /// The rollouts in scope; and, only once some have turned up, what `rest` asks for them.
    pub fn staged(
        &self,
        kind: &'static Kind,
        rest: impl FnOnce(&[&Arc<Object>]) -> Vec<Query>,
    ) -> Vec<Query> {
        if !self.scope.covers_kind(kind) {
            return Vec::new();
        }
        let mut queries = self.scoped(&Query::new(kind, Need::Required));
        let rollouts = self.in_scope(kind);
        if (self.is_done)(kind) && !rollouts.is_empty() {
            queries.extend(rest(&rollouts));
        }
        queries
    }

    /// Every object of the kinds that is in scope.
    pub fn required(&self, kinds: &[&'static Kind]) -> Vec<Query> {
        kinds
            .iter()
            .flat_map(|kind| self.scoped(&Query::new(kind, Need::Required)))
            .collect()
    }
}

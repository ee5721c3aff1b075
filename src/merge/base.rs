//! What the base of a merge cannot show. A claim that rests on an object not being listed fails.

use std::collections::HashMap;

use super::{Change, Claimant, Entry, Incomplete, Models, Sides};
use crate::controller::{Context, has_rollouts, rollout_kinds};
use crate::k8s::{KindKey, Object, Role};

pub struct Base<'a> {
    models: &'a Models,
    sides: Sides<'a>,
    /// By kind, as a merge can edit thousands of objects of one kind.
    lacking: HashMap<KindKey, Option<String>>,
}

impl<'a> Base<'a> {
    pub fn new(models: &'a Models, sides: Sides<'a>) -> Self {
        Self {
            models,
            sides,
            lacking: HashMap::new(),
        }
    }

    pub fn has(&self, object: &Object) -> bool {
        self.sides.before.store.version_of(object).is_some()
    }

    fn covers(&self, object: &Object) -> bool {
        !object.kind.namespaced
            || object.kind.is_per_cluster
            || self.sides.before.store.covers(&object.namespace)
    }

    /// For a removed object that the base does not have.
    pub fn lacks_removed(&self, object: &Object) -> Option<Incomplete> {
        let is_surely_absent = self.sides.before.store.is_listed(object.kind)
            && self.covers(object)
            && self.sides.before.scope.covers_namespace(object);
        (!is_surely_absent).then_some(Incomplete::NotInBase)
    }

    /// What of a project goes with a Namespace or a CRD.
    pub fn held_by(&self, object: &Object) -> Option<String> {
        let (store, name) = (self.sides.before.store, &object.name);
        match (object.group(), object.kind_name()) {
            ("", "Namespace") => {
                let modelled = self
                    .models
                    .kinds()
                    .flat_map(|it| store.in_namespace(it, name));
                let others = store.unmodelled.iter().filter(|it| it.namespace == *name);
                // A cluster's namespace has its name, and holds what is placed there.
                let mut clusters = self
                    .models
                    .all
                    .iter()
                    .flat_map(|it| it.about().claims.hub_wide)
                    .filter_map(|kind| store.get(kind, "", name));
                let held = modelled
                    .chain(others)
                    .find(|it| self.models.is_of_a_project(it));
                let unseen = || (!store.covers(name)).then(|| "everything in it".into());
                held.map(|it| it.title())
                    .or_else(|| {
                        Some(format!(
                            "what is placed on {}",
                            clusters.find(|it| it.kind.role == Role::State)?.title()
                        ))
                    })
                    .or_else(unseen)
            }
            ("apiextensions.k8s.io", "CustomResourceDefinition") => {
                let (plural, group) = name.split_once('.')?;
                let is_own = self
                    .models
                    .all
                    .iter()
                    .any(|it| it.about().claims.has_group(group));
                (is_own || self.models.kinds().any(|kind| kind.resource() == *name))
                    .then(|| format!("all {plural}"))
            }
            _ => None,
        }
    }

    /// For a changed object whose fields are all claimed.
    pub fn cannot_show(&mut self, entry: &Entry) -> Option<Incomplete> {
        let object = &*entry.object;
        let controller = self.models.readers(object.kind).next()?;
        let is_new = entry.change == Change::Added;
        (is_new.then(|| self.doubts_namespace(object)).flatten())
            .or_else(|| self.lacks_namespaces(controller, object))
            .or_else(|| {
                // A delivery says itself which of its clusters are not known.
                let object = Some(object).filter(|it| !self.models.is_delivery(it))?;
                (self.lacks_rollouts(controller, object))
                    .or_else(|| self.lacks_objects(controller, object))
            })
    }

    /// For a new object whose file names no namespace, where the one that it got looks wrong.
    fn doubts_namespace(&self, object: &Object) -> Option<Incomplete> {
        if !object.has_default_namespace() {
            return None;
        }
        let (store, namespace) = (self.sides.before.store, &object.namespace);
        let has_namesake = store.all(object.kind).any(|it| it.name == object.name);
        let is_inhabited = || store.everything().any(|it| it.namespace == *namespace);
        if !self.models.is_namespace_named {
            return (has_namesake || !is_inhabited()).then_some(Incomplete::NamespaceAssumed);
        }
        // Files that bring the Namespace or its binding do mean a new one.
        let files = &self.sides.merge.incoming;
        let is_founded = || {
            let mut others = files.unmodelled.iter();
            others.any(|it| it.kind_name() == "Namespace" && it.name == *namespace)
                || (files.objects())
                    .any(|it| it.namespace == *namespace && it.kind.role == Role::Shared)
        };
        (has_namesake && !is_inhabited() && !is_founded()).then_some(Incomplete::NamespaceMistyped)
    }

    fn lacks_namespaces(&self, controller: &dyn Claimant, object: &Object) -> Option<Incomplete> {
        let Context { store, scope, .. } = self.sides.before;
        let seen = if !self.covers(object) {
            store.namespaces.as_ref()?
        } else if controller.about().claims.hub_wide.contains(&object.kind) {
            let kinds = controller
                .about()
                .kinds
                .iter()
                .filter(|kind| kind.is_authored());
            let mut affected = kinds.flat_map(|kind| store.all(kind));
            let narrowed = (scope.namespaces.as_ref())
                .filter(|_| affected.any(|object| !scope.covers_namespace(object)));
            narrowed.or(store.namespaces.as_ref())?
        } else {
            return None;
        };
        Some(Incomplete::Namespaces(seen.iter().cloned().collect()))
    }

    /// An object that is no rollout can bear on one that `-l` leaves out.
    fn lacks_rollouts(&self, controller: &dyn Claimant, object: &Object) -> Option<Incomplete> {
        let Context { store, scope, .. } = self.sides.after;
        let selector = (scope.labels.as_ref()).filter(|_| object.kind.role != Role::Rollout)?;
        let is_local = object.kind.namespaced && !object.kind.is_per_cluster;
        let is_near = |rollout: &Object| {
            !is_local || !rollout.kind.namespaced || rollout.namespace == object.namespace
        };
        let mut rollouts = rollout_kinds(controller).flat_map(|kind| store.all(kind));
        let hidden = rollouts.find(|it| is_near(it) && !selector.matches(&it.labels))?;
        Some(Incomplete::HiddenRollout(hidden.title()))
    }

    fn lacks_objects(&mut self, controller: &dyn Claimant, object: &Object) -> Option<Incomplete> {
        let (cx, claims) = (self.sides.after, controller.about().claims);
        let ask = || (claims.lacks)(cx.store, object);
        let lacking = match object.kind.role {
            Role::Rollout => None,
            _ if claims.hub_wide.contains(&object.kind) => {
                let known = self.lacking.entry(object.kind.key());
                known.or_insert_with(ask).clone()
            }
            _ => ask(),
        };
        Some(Incomplete::BaseLacks {
            what: lacking?,
            has_rollouts: has_rollouts(controller, &cx),
        })
    }
}

//! What the base of a merge cannot show.

use std::collections::HashMap;

use super::{Analyse, Sides};
use crate::controller::{Context, has_rollouts, rollout_kinds};
use crate::k8s::{KindKey, Object, Role};
use crate::report::Finding;
use crate::words;

pub fn gap_in_base(object: &Object, why: &str, fix: &str) -> Finding {
    let message = format!("The effect on {} is not known: {why}.", object.title());
    let fix = format!("{fix} --waive input-incomplete lets the gates pass without it.");
    Finding::incomplete(message, fix).at(object, "")
}

pub struct Base<'a> {
    pub sides: Sides<'a>,
    /// By kind, as a merge can edit thousands of objects of one kind.
    lacking: HashMap<KindKey, Option<String>>,
}

impl<'a> Base<'a> {
    pub fn new(sides: Sides<'a>) -> Self {
        Self {
            sides,
            lacking: HashMap::new(),
        }
    }

    fn covers(&self, object: &Object) -> bool {
        !object.kind.namespaced
            || object.kind.is_per_cluster
            || self.sides.before.store.covers(&object.namespace)
    }

    pub fn lacks_removed(&self, object: &Object) -> Option<Finding> {
        let is_surely_absent = self.sides.before.store.is_listed(object.kind)
            && self.covers(object)
            && self.sides.before.scope.covers_namespace(object);
        let why = "the merge removes it, and the base does not have it";
        (!is_surely_absent).then(|| gap_in_base(object, why, "Use a base that includes it."))
    }

    /// For a new object whose file names no namespace, where the one that it got looks wrong.
    pub fn doubts_namespace(&self, object: &Object, is_named: bool) -> Option<Finding> {
        if !object.has_default_namespace() {
            return None;
        }
        let (store, namespace) = (self.sides.before.store, &object.namespace);
        let has_namesake = store.all(object.kind).any(|it| it.name == object.name);
        let is_inhabited = || store.objects().any(|it| it.namespace == *namespace);
        let (why, fix) = if is_named {
            // Files that bring the Namespace or its binding do mean a new one.
            let files = self.sides.incoming;
            let is_founded = || {
                let mut others = files.unmodelled.iter();
                others.any(|it| it.kind == "Namespace" && it.name == *namespace)
                    || (files.objects())
                        .any(|it| it.namespace == *namespace && it.kind.role == Role::Shared)
            };
            if !has_namesake || is_inhabited() || is_founded() {
                return None;
            }
            let why = format!(
                "the base has an object of that name in another namespace, and nothing in {namespace}"
            );
            (why, "Check the namespace that -n gives.")
        } else if has_namesake || !is_inhabited() {
            let why = format!("its file names no namespace, and {namespace} is only assumed");
            (why, "Set the namespace with -n.")
        } else {
            return None;
        };
        Some(gap_in_base(object, &why, fix))
    }

    pub fn lacks_namespaces(&self, controller: &dyn Analyse, object: &Object) -> Option<Finding> {
        let Context { store, scope, .. } = self.sides.before;
        let seen = if !self.covers(object) {
            store.namespaces.as_ref()?
        } else if controller.is_hub_wide(object.kind) {
            let kinds = controller.kinds().iter().filter(|kind| kind.is_authored());
            let mut affected = kinds.flat_map(|kind| store.all(kind));
            let narrowed = (scope.namespaces.as_ref())
                .filter(|_| affected.any(|object| !scope.covers_namespace(object)));
            narrowed.or(store.namespaces.as_ref())?
        } else {
            return None;
        };
        let why = format!(
            "it affects more namespaces than those that were read ({})",
            words::few(&Vec::from_iter(seen))
        );
        Some(gap_in_base(
            object,
            &why,
            "Leave out -n, and take any snapshot with -A.",
        ))
    }

    /// An object that is no rollout can bear on one that `-l` leaves out.
    pub fn lacks_rollouts(&self, controller: &dyn Analyse, object: &Object) -> Option<Finding> {
        let Context { store, scope, .. } = self.sides.after;
        let selector = scope
            .labels
            .as_ref()
            .filter(|_| object.kind.role != Role::Rollout)?;
        let is_local = object.kind.namespaced && !object.kind.is_per_cluster;
        let is_near = |rollout: &Object| {
            !is_local || !rollout.kind.namespaced || rollout.namespace == object.namespace
        };
        let mut rollouts = rollout_kinds(controller).flat_map(|kind| store.all(kind));
        let hidden = rollouts.find(|it| is_near(it) && !selector.matches(&it.labels))?;
        let why = format!("it may affect {}, which -l excludes", hidden.title());
        Some(gap_in_base(object, &why, "Leave out -l."))
    }

    pub fn lacks_objects(&mut self, controller: &dyn Analyse, object: &Object) -> Option<Finding> {
        let cx = self.sides.after;
        let ask = || controller.lacks(cx.store, object);
        let lacking = match object.kind.role {
            Role::Rollout => None,
            _ if controller.is_hub_wide(object.kind) => {
                let known = self.lacking.entry(object.kind.key());
                known.or_insert_with(ask).clone()
            }
            _ => ask(),
        };
        let fix = match has_rollouts(controller, &cx) {
            true => "Add that to the base, or use `mwrs snapshot`.",
            false => "Check that the base is the hub that this object is applied to.",
        };
        Some(gap_in_base(
            object,
            &format!("the base lacks {}", lacking?),
            fix,
        ))
    }
}

//! Where a controller's model ends, so that what lies beyond is named and not passed in silence.

use std::collections::HashMap;

use super::Context;
use crate::k8s::{Edit, Kind, Object, Role, Store, Unmodelled};

/// What an edited object lies among.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub store: &'a Store,
    /// The unmodelled objects that select others.
    pub policies: &'a [&'a Unmodelled],
}

/// What becomes of a manifest that a rollout copies to its targets, or may.
#[derive(Clone, Default)]
pub struct Delivery {
    /// Whether a rollout in scope selects it, so that its effect is in the report.
    pub is_predicted: bool,
    /// Why that may not be all of its effect, worded to follow its title.
    pub doubt: Option<String>,
    /// The fields that it leaves out and that are taken to stay, each with its title.
    pub kept: Vec<String>,
}

/// By group, kind, namespace and name.
pub type Deliveries = HashMap<[String; 4], Delivery>;

/// Each answer is the reason, worded to follow the object's title.
pub trait Reach {
    /// Whether a kind that is not read decides where or how things land.
    fn decides(&self, other: &Unmodelled) -> bool;

    /// Why an edit of an object that decides nothing by itself still reaches targets.
    fn carries(&self, _: Surroundings<'_>, _other: &Unmodelled) -> Option<String> {
        None
    }

    /// Whether its rollouts copy objects of any kind to their targets, and that is modelled.
    fn delivers(&self) -> bool {
        false
    }

    /// Of the manifests that are laid over the store, those that its rollouts select, or may.
    fn deliveries(&self, _cx: &Context<'_>) -> Deliveries {
        Deliveries::new()
    }

    /// Why an object is not modelled, though its kind is read.
    fn leaves_out(&self, _object: &Object) -> Option<&'static str> {
        None
    }

    /// Whether `check` reviews the object, though it reads no others of its kind.
    fn also_checks(&self, _object: &Object) -> bool {
        false
    }

    /// The kind of cluster that an unmodelled object picks its own targets from.
    fn selects_from(&self, _other: &Unmodelled) -> Option<&'static Kind> {
        None
    }

    /// What follows from an edit that the engine does not predict.
    fn unforeseen(&self, _store: &Store, edit: &Edit) -> Option<&'static str> {
        removes_state(self, edit)
    }

    /// Why it matters that a manifest may edit the part of its spec that is not kept.
    fn unseen(&self, _object: &Object) -> Option<&'static str> {
        None
    }

    /// What the store lacks to show the effect of editing an object that is no rollout.
    fn lacks(&self, store: &Store, object: &Object) -> Option<String>;

    /// Whether an edit of the kind can affect the rollouts of any namespace.
    fn is_hub_wide(&self, kind: &Kind) -> bool {
        !kind.namespaced && kind.role != Role::Rollout
    }
}

/// For [`Reach::unforeseen`]. The engine would take a removed Machine for one that is missing.
pub fn removes_state(reach: &(impl Reach + ?Sized), edit: &Edit) -> Option<&'static str> {
    let Edit::Removed(object) = edit else {
        return None;
    };
    (!object.kind.is_checked() && !reach.is_hub_wide(object.kind))
        .then_some("the merge deletes it, and what is deleted with it is not modelled")
}

/// For [`Reach::unforeseen`]. An object that only a dump brings is state, and no one's edit.
pub fn writes_spec(edit: &Edit) -> bool {
    let spec = |object: &Object| object.with_defaults().ok()?.spec;
    match edit {
        Edit::Added(object) => !object.stored,
        Edit::Changed { before, after } => spec(before) != spec(after),
        Edit::Removed(_) => false,
    }
}

/// For [`Reach::lacks`]: the kind's name, if not one object of it was loaded.
pub fn unless_loaded(store: &Store, kind: &Kind) -> Option<String> {
    (!store.is_loaded(kind)).then(|| format!("the {}", kind.plural_name()))
}

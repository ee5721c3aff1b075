//! One loaded rollout: its engine, and what else a model knows of it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Assessment, Observation};
use crate::engine::{Engine, Revision, Stall};
use crate::k8s::schema::ConformedSpec;
use crate::k8s::{FieldPath, Kind, Object};
use crate::problem::Problem;
use crate::report::{Aim, Change, HealthMoment};

/// One rollout's engine, with what the engine's indexes stand for.
pub trait LoadedRollout {
    type Engine: Engine;
    /// The project's own account of an [`Observation`], which its rules turn into a finding.
    type Seen;

    /// The kind of its targets, where they are objects whose labels can be selected by.
    const TARGET_KIND: Option<&'static Kind> = None;

    fn object(&self) -> &Object;

    fn engine(&self) -> &Self::Engine;

    /// By `TargetId`.
    fn target_names(&self) -> &[String];

    /// What bears on its phase or on a gate, beside its stalls. `state` has yet to be corrected for these.
    fn observations(&self, state: &Assessment<'_, Self::Engine>) -> Vec<Observation<Self::Seen>>;

    /// A digest of the labels that it puts on what it writes, which are no part of its revision.
    fn labelling(&self) -> Revision {
        Revision::default()
    }

    /// What is wrong with the specs that it is read from.
    fn faults(&self) -> Faults<'_> {
        Faults::default()
    }

    /// Each other release that the hub may be running, with its engine.
    fn other_releases(&self) -> impl Iterator<Item = (String, Self::Engine)> {
        std::iter::empty()
    }

    /// What a merge changes inside the rollout's own object. `None` compares it field by field.
    fn changes(&self, _before: Option<&Self>, _show_secrets: bool) -> Option<Vec<Change>> {
        None
    }

    /// What the targets still hold of an older template, and lose when they are updated.
    fn prunes(&self, _updated: &BTreeSet<&String>) -> Prunes {
        Prunes::default()
    }

    /// Whether the controller would notice a bad release. `end` is the engine after one, which has
    /// reached these targets.
    fn detection(&self, _end: &Self::Engine, _reached: &[bool]) -> Detection<Self::Seen> {
        Detection::Sees(Vec::new())
    }

    /// The ways past a stall. Of each inner list, the first that moves anything is offered.
    fn remedies(
        &self,
        _stall: &Stall<<Self::Engine as Engine>::Stall>,
        _state: &Assessment<'_, Self::Engine>,
    ) -> Vec<Vec<Remedy<Self::Engine>>> {
        Vec::new()
    }

    /// `None` if it has no health rules. `given` are live objects to run them on too.
    fn health(&self, _given: &[LiveObject]) -> Option<HealthCheck<Self::Seen>> {
        None
    }
}

#[derive(Default)]
pub struct Prunes {
    pub changes: Vec<Change>,
    /// Why the input does not show what some of the targets hold.
    pub unknown: Option<String>,
}

#[derive(Default)]
pub struct Faults<'a> {
    /// A value that cannot be read at all, so that a plan would rest on a guess.
    pub unreadable: Option<Problem>,
    /// The objects that the API server would not store.
    pub refusals: Vec<Refusal<'a>>,
}

impl<'a> Faults<'a> {
    pub fn of(specs: impl IntoIterator<Item = (&'a Object, &'a ConformedSpec)>) -> Self {
        let mut faults = Self::default();
        for (object, spec) in specs {
            faults.unreadable = faults.unreadable.or_else(|| spec.unreadable(object));
            (faults.refusals).extend(spec.refused_field().map(|field| Refusal { object, field }));
        }
        faults
    }
}

pub struct Refusal<'a> {
    pub object: &'a Object,
    pub field: &'a FieldPath,
}

/// An object of a managed cluster, from `health --object`.
pub struct LiveObject {
    pub file: String,
    pub object: Value,
}

/// Whether a controller would detect a bad release.
pub enum Detection<Seen> {
    /// With a sentence for each reservation.
    Sees(Vec<String>),
    /// A broken target is no success, but never a failure either. With the reason.
    Overlooks(String),
    /// A broken target counts as a success, or none ever does. With the reason.
    Misses(String),
    /// It rests on what was not tried. The words follow "only if".
    Unproven(&'static str, Seen),
    /// As `Unproven`, even while no target is about to get the release.
    Unbounded(&'static str, Seen),
}

/// A way out that is yet to be rehearsed.
pub struct Remedy<E> {
    pub aim: Aim,
    pub action: String,
    pub cost: String,
    /// For `kubectl`, to be run one after the other, or for a rollback in a pipe. None if they cannot all be given.
    pub commands: Vec<String>,
    /// As it would be after them.
    pub engine: E,
}

pub struct HealthCheck<Seen> {
    pub moments: Vec<HealthMoment>,
    /// What only `health` reports.
    pub seen: Vec<Seen>,
    pub assumptions: Vec<String>,
}

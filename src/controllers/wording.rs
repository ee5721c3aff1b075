//! A controller's English. It is written last, and nothing is decided by it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Assessment, LoadedRollout};
use crate::engine::{Engine, Stall, TargetId, TargetState, Write};
use crate::k8s::{Kind, Store};
use crate::report::{
    Action, Change, Fact, Finding, Group, HealthMoment, HubStatus, Next, Phase, Reason, Target,
};
use crate::words;

pub trait Wording: LoadedRollout<Engine: Engine<Reason: Into<Reason>>> {
    /// What its targets are: `cluster`, `machine`.
    const NOUN: &'static str;
    /// What a target gets in a wave.
    const RELEASE: &'static str = "the template";
    /// What `simulate --fail` makes of a target.
    const FAILURE: &'static str = "Applied, but not Available";
    /// What every run takes for granted about how its targets answer.
    const RUN_ASSUMPTIONS: &'static [&'static str] = &[];

    fn strategy(&self) -> String;

    fn gap(&self, gap: &Self::Gap) -> Finding;

    /// The values in its spec that are refused or cannot be used, and that no stall tells of.
    fn invalid_values(&self, _state: &Assessment<'_, Self::Engine>) -> Vec<Finding> {
        Vec::new()
    }

    /// With the severity that it has while it holds nothing. `about` are the stall's rows.
    fn stall(
        &self,
        stall: &Stall<<Self::Engine as Engine>::Stall>,
        about: &[Target],
        state: &Assessment<'_, Self::Engine>,
    ) -> Finding;

    /// What is wrong or risky, but has no bearing on the phase.
    fn hazards(&self, _state: &Assessment<'_, Self::Engine>) -> Vec<Finding> {
        Vec::new()
    }

    /// Adds to `action` what only this controller can say of the write.
    fn action(&self, write: &Write<<Self::Engine as Engine>::Cause>, action: Action) -> Action;

    /// Adds to `row` what only this controller can say of the target.
    fn target(
        &self,
        target: &TargetState<Self::Engine>,
        row: Target,
        state: &Assessment<'_, Self::Engine>,
    ) -> Target;

    /// A target that a run creates has no name yet.
    fn name(&self, target: TargetId) -> String {
        let name = self.target_names().get(target.0).cloned();
        name.unwrap_or_else(|| format!("a new {}", Self::NOUN))
    }

    /// A target's row in the report.
    fn row(
        &self,
        target: &TargetState<Self::Engine>,
        state: &Assessment<'_, Self::Engine>,
    ) -> Target {
        let name = self.name(target.id);
        let row = Target {
            since: target.since,
            ..Target::new(name, target.status, target.reason)
        };
        self.target(target, row, state)
    }

    /// All that is known of one target.
    fn story(
        &self,
        target: &TargetState<Self::Engine>,
        state: &Assessment<'_, Self::Engine>,
    ) -> Vec<Fact>;

    /// The numbers that the controller decides by.
    fn facts(&self, state: &Assessment<'_, Self::Engine>) -> Vec<Fact>;

    fn assumptions(&self, state: &Assessment<'_, Self::Engine>) -> Vec<String>;

    /// Why there is no wave.
    fn waiting(&self, state: &Assessment<'_, Self::Engine>) -> Option<Next> {
        waiting(self.target_names(), state)
    }

    fn hub_status(&self, _state: &Assessment<'_, Self::Engine>) -> Option<HubStatus> {
        None
    }

    /// The group that a write is for.
    fn group(&self, _write: &Write<<Self::Engine as Engine>::Cause>) -> Option<&Group> {
        None
    }

    /// What a merge changes inside the rollout's own object. `None` compares it field by field.
    fn changes(&self, _before: Option<&Self>, _show_secrets: bool) -> Option<Vec<Change>> {
        None
    }

    /// What the targets still hold of an older template, and lose when they are updated.
    fn prunes(&self, _updated: &BTreeSet<&String>) -> Vec<Change> {
        Vec::new()
    }

    /// Why the input does not show what some of those targets hold.
    fn why_prunes_are_unknown(&self, _updated: &BTreeSet<&String>) -> Option<String> {
        None
    }

    /// Whether the controller would notice a bad release. `end` is the engine after one, which has
    /// reached these targets.
    fn vigilance(&self, _end: &Self::Engine, _reached: &[bool]) -> Vigilance {
        Vigilance::Sees(Vec::new())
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
    fn health(&self, _given: &[LiveObject]) -> Option<HealthCheck> {
        None
    }
}

/// An object of a managed cluster, from `health --object`.
pub struct LiveObject {
    pub file: String,
    pub object: Value,
}

pub enum Vigilance {
    /// With a sentence for each reservation.
    Sees(Vec<String>),
    /// A broken target is no success, but never a failure either. With the reason.
    Overlooks(String),
    /// A broken target counts as a success, or none ever does. With the reason.
    Misses(String),
    /// It rests on what was not tried. The words follow "only if".
    Unproven(&'static str, Box<Finding>),
    /// As `Unproven`, even while no target is about to get the release.
    Unbounded(&'static str, Box<Finding>),
}

/// A way out that is yet to be rehearsed.
pub struct Remedy<E> {
    pub action: String,
    pub cost: String,
    /// For `kubectl`, to be run one after the other. None if they cannot all be given.
    pub commands: Vec<String>,
    /// As it would be after them.
    pub engine: E,
}

pub struct HealthCheck {
    pub moments: Vec<HealthMoment>,
    /// Those that only `health` reports.
    pub findings: Vec<Finding>,
    pub assumptions: Vec<String>,
}

pub fn waiting<E: Engine>(names: &[String], state: &Assessment<'_, E>) -> Option<Next> {
    let under_way = state.targets.iter().filter(|target| target.is_under_way());
    let under_way: Vec<&String> = under_way.map(|target| &names[target.id]).collect();
    let message = match state.reported_phase() {
        Phase::Complete | Phase::Delivered => "Nothing is left to do.".into(),
        Phase::Progressing if !under_way.is_empty() => {
            format!("Waiting for {}.", words::few(&under_way))
        }
        Phase::Stuck | Phase::CompleteWithFailures => {
            "The rollout will not finish unless someone acts.".into()
        }
        Phase::Progressing | Phase::Deleting | Phase::Unknown => return None,
    };
    Some(Next::new(message, state.wake))
}

/// The gap that a kind leaves when it was not loaded. `so` says what cannot be known without it.
pub fn not_loaded(store: &Store, kind: &Kind, so: &str) -> Finding {
    Finding::incomplete(
        format!(
            "{} {}, so {so}.",
            kind.plural_name(),
            store.why_not_loaded(kind)
        ),
        format!(
            "Add them (`kubectl get {} -o yaml`), or read the live cluster.",
            kind.resource()
        ),
    )
}

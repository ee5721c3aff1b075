//! A controller's English. It is written last, and nothing is decided by it.

use serde_json::Value;

use super::version::Held;
use super::{Assessment, LoadedRollout};
use crate::engine::{Engine, TargetId, TargetState, Write};
use crate::k8s::{Kind, Store};
use crate::report::{Action, Fact, Finding, HubStatus, Next, Phase, Reason, Target};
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

    /// The project's own way to roll back. `None` where `manifest_for` serves.
    const OWN_WAY_BACK: Option<&'static str>;

    /// The rollout's manifest with the version that the target has.
    fn manifest_for(&self, _target: &TargetState<Self::Engine>) -> Option<Value> {
        None
    }

    fn overview(&self, state: &Assessment<'_, Self::Engine>) -> Overview;

    /// Adds to `action` what only this controller can say of the write.
    fn action(&self, write: &Write<<Self::Engine as Engine>::Cause>, action: Action) -> Action;

    /// Adds to `row` what only this controller can say of the target.
    fn target(
        &self,
        target: &TargetState<Self::Engine>,
        row: Target,
        state: &Assessment<'_, Self::Engine>,
    ) -> Target;

    /// All that is known of one target.
    fn story(
        &self,
        target: &TargetState<Self::Engine>,
        state: &Assessment<'_, Self::Engine>,
    ) -> Vec<Fact>;
}

/// What a report says of a rollout as a whole.
#[derive(Default)]
pub struct Overview {
    pub strategy: String,
    /// The numbers that the controller decides by.
    pub facts: Vec<Fact>,
    pub assumptions: Vec<String>,
    /// Why there is no wave, where the controller can say more than [`waiting`] does.
    pub waiting: Option<Next>,
    pub hub_status: Option<HubStatus>,
    pub rollout_strategies: Vec<Value>,
    pub versions: Vec<Held>,
}

/// A target that a run creates has no name yet.
pub fn name<R: Wording>(loaded: &R, target: TargetId) -> String {
    let name = loaded.target_names().get(target.0).cloned();
    name.unwrap_or_else(|| format!("a new {}", R::NOUN))
}

/// A target's row in the report.
pub fn row<R: Wording>(
    loaded: &R,
    target: &TargetState<R::Engine>,
    state: &Assessment<'_, R::Engine>,
) -> Target {
    let row = Target {
        since: target.since,
        is_in_flight: target.is_in_flight(),
        ..Target::new(name(loaded, target.id), target.status, target.reason)
    };
    loaded.target(target, row, state)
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

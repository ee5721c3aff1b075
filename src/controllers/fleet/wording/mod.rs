//! A Fleet placement in English.

mod evictions;
mod objections;
mod stalls;

pub use evictions::orphan;
pub use objections::all as objections;

use super::engine::{
    Binding, BindingState, Cause, ClusterState, Obstacle, Pick, PlacementEngine, scale,
};
use super::kinds;
use super::rollout::{Gap, LoadedPlacement, UnpredictableEdit};
use super::vocabulary::{Code, Reason};
use crate::controllers::wording::{self, not_loaded};
use crate::controllers::{self, Wording};
use crate::engine::{Stall, TargetId, Write};
use crate::k8s::IntOrString;
use crate::report::{Action, Fact, Finding, Next, SideEffect, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, PlacementEngine>;

impl<'a> Wording for LoadedPlacement<'a> {
    const NOUN: &'static str = "cluster";

    fn strategy(&self) -> String {
        let (setup, wanted) = (
            &self.engine.bindings.setup,
            self.engine.bindings.budget().wanted,
        );
        let pick = match setup.pick {
            Pick::All => "PickAll".to_owned(),
            Pick::N => format!("PickN {wanted}"),
            Pick::Fixed => format!("PickFixed {wanted}"),
        };
        if self.placement.is_external {
            return format!("{pick}, External");
        }
        let number = |value: &IntOrString| value.describe(scale(value, wanted));
        format!(
            "{pick}, RollingUpdate, maxUnavailable {}, maxSurge {}",
            number(&setup.max_unavailable),
            number(&setup.max_surge)
        )
    }

    fn gap(&self, gap: &Gap<'a>) -> Finding {
        let (store, object) = (self.cx.store, &self.placement.object);
        match gap {
            Gap::Bindings(kind) => not_loaded(store, kind, "its clusters are not known"),
            Gap::BindingsOf(clusters) => {
                let message = format!(
                    "Its status lists {}, but the input holds no binding for that.",
                    words::few(clusters)
                );
                let fix = format!(
                    "Add them all: kubectl get {} -l {}={} -o yaml",
                    kinds::children(object.kind).0.resource(),
                    kinds::PARENT,
                    object.name
                );
                Finding::incomplete(message, fix).at(object, "status")
            }
            Gap::Snapshots(kind) => {
                not_loaded(store, kind, "it is not known which clusters are outdated")
            }
            Gap::Members => not_loaded(
                store,
                &kinds::MEMBER,
                "it is not known which overrides apply",
            ),
            Gap::Edits(edits) => {
                let edits: Vec<String> = edits.iter().map(describe_edit).collect();
                let message = format!(
                    "{}. Fleet's scheduler and its snapshots are not predicted, so what follows is not known.",
                    words::capitalise(&words::few(&edits))
                );
                Finding::incomplete(message, "Run `mwrs plan` once the hub has the change.")
                    .at(object, "spec.policy")
            }
            Gap::External => {
                let message = "Its strategy is External: staged update runs drive it, and those are not modelled.";
                Finding::incomplete(message, "Look at its StagedUpdateRun.")
                    .at(object, "spec.strategy.type")
            }
        }
    }

    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], _: &Assessment<'_>) -> Finding {
        stalls::finding(self, &stall.kind, about)
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        let after = &state.step.after;
        let mut findings: Vec<Finding> = after
            .rulings
            .iter()
            .map(|ruling| evictions::finding(self, ruling))
            .collect();
        let patched = self.names(&after.patched);
        if !patched.is_empty() {
            let message = format!(
                "The apply strategy is patched into the bindings of {} at once, outside any budget. They count as not ready until they report again.",
                words::few(&patched)
            );
            let finding = Finding::warning(
                Code::ApplyStrategyChanged,
                message,
                "Change the apply strategy apart from the resources.",
            );
            findings.push(
                finding
                    .with(SideEffect::Changes)
                    .targets(patched)
                    .at(&self.placement.object, "spec.strategy.applyStrategy"),
            );
        }
        findings
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        match write.cause {
            Cause::Rollout => action,
            Cause::Unscheduled => action.because("no longer scheduled"),
            Cause::Eviction(id) => {
                action.because(format!("eviction {}", self.evictions[id].object.name))
            }
        }
    }

    fn target(&self, target: &ClusterState, row: Target, _: &Assessment<'_>) -> Target {
        match target.reason {
            Reason::Failed | Reason::NotReady => Target {
                detail: self.bindings[target.detail].trouble(),
                ..row
            },
            _ => row,
        }
    }

    fn story(&self, target: &ClusterState, state: &Assessment<'_>) -> Vec<Fact> {
        let binding = &self.bindings[target.detail];
        let summary = format!(
            "{}, {:?}, on snapshot {:?}",
            binding.name, binding.state, binding.snapshot
        );
        let mut facts = vec![Fact::new("Binding", summary)];
        facts.extend(
            binding
                .conditions
                .0
                .iter()
                .map(|condition| Fact::of_condition(condition, state.step.now)),
        );
        let is_in_same_queue = |other: &&Binding| {
            other.state == binding.state
                && other.deleted.is_none()
                && (other.is_outdated || other.state != BindingState::Bound)
        };
        let queue: Vec<&Binding> = self
            .engine
            .bindings
            .all
            .iter()
            .filter(is_in_same_queue)
            .collect();
        if let Some(place) = queue.iter().position(|other| other.id == target.detail) {
            facts.push(Fact::new(
                "Queue",
                format!("number {} of {} waiting", place + 1, queue.len()),
            ));
        }
        facts
    }

    fn facts(&self, _: &Assessment<'_>) -> Vec<Fact> {
        let budget = self.engine.bindings.budget();
        let ready = format!(
            "{} of {} wanted; {} may be down, so {} more may go down",
            budget.up, budget.wanted, budget.max_unavailable, budget.take_down
        );
        let slots = format!(
            "{} in use, of {} plus a surge of {}; {} free",
            budget.occupied, budget.wanted, budget.max_surge, budget.bring_up
        );
        vec![Fact::new("Ready", ready), Fact::new("Slots", slots)]
    }

    fn assumptions(&self, _: &Assessment<'_>) -> Vec<String> {
        vec![
            "The scheduler's next choice is not predicted, and an edit to the selected resources counts only once it has a snapshot.".into(),
            "Pending evictions run oldest first, and before the rollout's next pass.".into(),
        ]
    }

    fn waiting(&self, state: &Assessment<'_>) -> Option<Next> {
        let waiting = self
            .engine
            .bindings
            .all
            .iter()
            .filter(|binding| binding.is_waiting(state.step.now));
        match waiting
            .filter_map(|binding| binding.report.waits_until)
            .min()
        {
            Some(end) => Some(Next::new("Waiting for a waiting period to end.", Some(end))),
            None => wording::waiting(&self.clusters, state),
        }
    }
}

impl LoadedPlacement<'_> {
    fn names(&self, clusters: &[TargetId]) -> Vec<&String> {
        clusters
            .iter()
            .map(|cluster| &self.clusters[*cluster])
            .collect()
    }
}

fn describe_edit(edit: &UnpredictableEdit<'_>) -> String {
    match edit {
        UnpredictableEdit::New => "it is new".into(),
        UnpredictableEdit::Field(key) => format!("its {key} is edited"),
        UnpredictableEdit::Object(object) => format!("{} is edited", object.title()),
    }
}

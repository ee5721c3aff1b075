//! A Fleet placement in English.

mod evictions;
mod gaps;
mod objections;
mod stalls;
mod update_run;

use std::collections::BTreeSet;

pub use evictions::orphan;
pub use objections::all as objections;

use super::api::kinds;
use super::changes;
use super::engine::reason::{Code, Reason};
use super::engine::{
    Binding, BindingState, Cause, ClusterState, Mode, Obstacle, Pick, PlacementEngine, Ruling,
    Verdict, scale,
};
use super::rollout::{Gap, LoadedPlacement};
use crate::controller as controllers;
use crate::controller::wording;
use crate::controller::{Detection, Patience, Wording};
use crate::engine::{Stall, TargetId, Write};
use crate::k8s::IntOrString;
use crate::report::{Action, Change, Fact, Finding, Next, SideEffect, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, PlacementEngine>;

impl Wording for LoadedPlacement<'_> {
    const NOUN: &'static str = "cluster";
    const RELEASE: &'static str = "the resources";
    const FAILURE: &'static str = "they are applied, but never become available";

    fn overview(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> crate::controller::Overview {
        crate::controller::Overview {
            strategy: self.strategy(),
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: self.waiting(state),
            hub_status: None,
        }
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

    fn target(&self, target: &ClusterState, row: Target, state: &Assessment<'_>) -> Target {
        // What the member said before a simulated write is not about the resources that it has now.
        let is_simulated =
            state.patience == Patience::RunEnded && target.since >= Some(self.cx.now);
        match target.reason {
            Reason::Failed | Reason::NotReady if !is_simulated => Target {
                detail: self.bindings[target.detail].trouble(),
                ..row
            },
            _ => row,
        }
    }

    fn story(&self, target: &ClusterState, state: &Assessment<'_>) -> Vec<Fact> {
        let binding = &self.bindings[target.detail];
        let summary = match binding.is_predicted {
            true => "the scheduler is about to create it".into(),
            false => format!(
                "{}, {:?}, on snapshot {:?}",
                binding.name, binding.state, binding.snapshot
            ),
        };
        let mut facts = vec![Fact::new("Binding", summary)];
        facts.extend(
            binding
                .conditions
                .0
                .iter()
                .map(|condition| Fact::of_condition(condition, state.step.now)),
        );
        let writes = state.step.wave.writes.iter();
        let next: BTreeSet<_> = writes.filter_map(|it| it.target()).collect();
        let is_in_same_queue = |other: &&Binding| {
            other.state == binding.state
                && other.deleted.is_none()
                && !next.contains(&other.cluster)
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
}

impl LoadedPlacement<'_> {
    /// A sentence on the clusters that PickFixed names in vain, after a space.
    fn unbound(&self) -> String {
        let placed = self.bindings.iter().filter(|it| it.is_placed());
        let placed: BTreeSet<_> = placed.map(|it| &it.cluster).collect();
        let named = self.placement.policy.cluster_names.iter();
        let unbound: Vec<_> = named.filter(|name| !placed.contains(name)).collect();
        match unbound.is_empty() {
            true => String::new(),
            false => format!(" There is no binding for {}.", words::few(&unbound)),
        }
    }

    fn names(&self, clusters: &[TargetId]) -> Vec<&String> {
        clusters
            .iter()
            .map(|cluster| &self.clusters[*cluster])
            .collect()
    }
}

impl crate::controller::Rules for LoadedPlacement<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], _: &Assessment<'_>) -> Finding {
        stalls::finding(self, &stall.kind, about)
    }

    fn observation(
        &self,
        seen: &Finding,
        _: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Finding {
        seen.clone()
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        let after = &state.step.after;
        let (store, object) = (self.cx.store, &self.placement.object);
        let has_bindings = store.is_listed(kinds::children(object.kind).0)
            || self.bindings.iter().any(|it| !it.is_predicted);
        let is_judged = |it: &&Ruling| has_bindings || it.verdict != Verdict::NoBinding;
        let mut findings: Vec<Finding> = after
            .rulings
            .iter()
            .filter(is_judged)
            .map(|ruling| evictions::finding(self, ruling))
            .collect();
        let dropped = &self.scheduling.dropped;
        if self.placement.is_external && !dropped.is_empty() {
            findings.push(update_run::will_delete(object, dropped));
        }
        let patched = self.names(&after.patched);
        if !patched.is_empty() {
            let message = format!(
                "The apply strategy is patched into the bindings of {} at once, outside any budget. They count as not ready until they report again.",
                words::few(&patched)
            );
            let finding = Finding::warning(
                Code::ApplyStrategyChanged,
                message,
                "Change the apply strategy and the resources in separate merges.",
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
}

impl LoadedPlacement<'_> {
    pub fn strategy(&self) -> String {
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

    pub fn gap(&self, gap: &Gap) -> Finding {
        gaps::finding(self, gap)
    }

    pub fn facts(&self, _: &Assessment<'_>) -> Vec<Fact> {
        if self.placement.is_external {
            return self.run.iter().map(update_run::fact).collect();
        }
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

    pub fn assumptions(&self, _: &Assessment<'_>) -> Vec<String> {
        let setup = &self.engine.bindings.setup;
        let lines = [
            (
                self.scheduling.is_predicted,
                "The scheduler's picks are predicted from the MemberClusters as they are now, and a binding that it rewrites keeps its conditions.",
            ),
            (
                !self.scheduling.is_predicted,
                "The stored bindings are assumed to be the scheduler's choice.",
            ),
            (
                self.release.is_pending,
                "The hub makes a new resource snapshot, up to 30s after the edit.",
            ),
            (
                self.placement.has_new_selector,
                "An edited or added selector is assumed to select something new.",
            ),
            (
                self.placement.is_external,
                "A staged update run is read from its status, and its waves are not predicted.",
            ),
            (
                !self.evictions.is_empty() && setup.mode != Mode::Deleting,
                "Pending evictions run oldest first, and before the rollout's next reconcile.",
            ),
            (
                self.placement.asks_to_abandon && setup.mode == Mode::Deleting,
                "Fleet 0.18 accepts the propagationPolicy Abandon, but does not act on it: the resources are deleted.",
            ),
            (
                self.guesses_successors,
                "The scheduler's next choice is not known, so an evicted cluster is assumed to be picked again.",
            ),
        ];
        let holding = lines.into_iter().filter(|(holds, _)| *holds);
        holding.map(|(_, line)| line.into()).collect()
    }

    pub fn waiting(&self, state: &Assessment<'_>) -> Option<Next> {
        if self.engine.awaits_hub() && !state.has_gaps {
            let run = self.run.as_ref().and_then(update_run::under_way);
            let own = match self.engine.bindings.setup.awaits_snapshot {
                true => "Waiting for the hub to make a new resource snapshot.",
                false => "Waiting for the scheduler.",
            };
            return Some(Next::new(run.unwrap_or(own.into()), None));
        }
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

    pub fn to_move_changes(
        &self,
        before: Option<&Self>,
        show_secrets: bool,
    ) -> Option<Vec<Change>> {
        changes::all(self, before, show_secrets)
    }

    pub fn to_move_prunes(&self, updated: &BTreeSet<&String>) -> Vec<Change> {
        changes::prunes(self, updated)
    }

    pub fn to_move_why_prunes_are_unknown(&self, updated: &BTreeSet<&String>) -> Option<String> {
        changes::why_prunes_are_unknown(self, updated)
    }

    pub fn to_move_detection(&self, _: &PlacementEngine, _: &[bool]) -> Detection<Finding> {
        changes::vigilance(self)
    }
}

//! A Fleet placement in English.

use std::collections::BTreeSet;

use super::api::kinds::MEMBER;
use super::api::policy::PlacementType;
use super::engine::{
    Binding, BindingState, Cause, ClusterState, Mode, PlacementEngine, Reason, RunState, Stage,
    scale,
};
use super::loaded::LoadedPlacement;
use super::update_run::UpdateRun;
use crate::controller::version::Held;
use crate::controller::{self, Overview, Patience, Wording};
use crate::engine::Write;
use crate::k8s::Edit;
use crate::k8s::IntOrString;
use crate::report::{Action, Fact, Next, Target};
use crate::words;

type Assessment<'e> = controller::Assessment<'e, PlacementEngine>;

impl Wording for LoadedPlacement<'_> {
    const NOUN: &'static str = "cluster";
    const OWN_WAY_BACK: Option<&'static str> = Some(
        "Apply the earlier resources on the hub again. With a staged update strategy, start an update run with the earlier resourceSnapshotIndex.",
    );
    const RELEASE: &'static str = "the resources";
    const FAILURE: &'static str = "they are applied, but never become available";

    fn overview(&self, state: &Assessment<'_>) -> Overview {
        Overview {
            versions: Held::by(
                state,
                |it| Some(&self.bindings[it.detail].snapshot).filter(|it| !it.is_empty()),
                |name| {
                    Held::named(
                        name,
                        self.release
                            .snapshot
                            .as_ref()
                            .is_some_and(|it| it.object.name == **name),
                    )
                },
            ),
            strategy: self.strategy(),
            facts: self.facts(),
            assumptions: self.assumptions(),
            waiting: self.waiting(state),
            hub_status: None,
            ..Overview::default()
        }
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        match write.cause {
            Cause::Rollout => action,
            Cause::Unscheduled if self.leaves_fleet(write) => {
                action.because("the member leaves the fleet, and keeps the resources")
            }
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
    fn strategy(&self) -> String {
        let (setup, wanted) = (
            &self.engine.bindings.setup,
            self.engine.bindings.budget().wanted,
        );
        let pick = match setup.pick {
            PlacementType::All => "PickAll".to_owned(),
            PlacementType::N => format!("PickN {wanted}"),
            PlacementType::Fixed => format!("PickFixed {wanted}"),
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

    fn facts(&self) -> Vec<Fact> {
        if self.placement.is_external {
            return match &self.engine.stages {
                Some(stages) => stages
                    .all
                    .iter()
                    .map(|stage| self.stage_fact(stage))
                    .collect(),
                None => self.run.iter().map(run_fact).collect(),
            };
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

    fn stage_fact(&self, stage: &Stage) -> Fact {
        let clusters = match stage.clusters.is_empty() {
            true => "no cluster".into(),
            false => format!(
                "{}, {} at a time",
                words::few(&self.names(&stage.clusters)),
                stage.concurrency
            ),
        };
        let steps = [
            stage.approval_before.then(|| "an approval".into()),
            Some(clusters),
            stage
                .wait_after
                .is_positive()
                .then(|| format!("a wait of {:#}", stage.wait_after)),
            stage.approval_after.then(|| "an approval".into()),
        ];
        Fact::new(
            format!("Stage {}", stage.name),
            Vec::from_iter(steps.into_iter().flatten()).join(", then "),
        )
    }

    fn assumptions(&self) -> Vec<String> {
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
                self.placement.is_external && !self.run.as_ref().is_some_and(|it| it.is_new),
                "A staged update run is read from its status, and its waves are not predicted.",
            ),
            (
                self.engine
                    .stages
                    .iter()
                    .flat_map(|it| &*it.all)
                    .any(|it| it.approval_before || it.approval_after),
                "Each approval is assumed to be given as soon as the run asks for it.",
            ),
            (
                self.run.as_ref().is_some_and(UpdateRun::takes_snapshot),
                "The run also takes whatever has been applied on the hub since the last resource snapshot.",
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

    fn waiting(&self, state: &Assessment<'_>) -> Option<Next> {
        if self.engine.awaits_hub() && !state.has_gaps {
            let run = self.run.as_ref().and_then(run_under_way);
            let own = match self.engine.bindings.setup.awaits_snapshot {
                true => "Waiting for the hub to make a new resource snapshot.",
                false => "Waiting for the scheduler.",
            };
            return Some(Next::new(run.unwrap_or(own.into()), None));
        }
        if let Some(stages) = state
            .step
            .after
            .stages
            .as_ref()
            .filter(|it| it.resumes.is_some())
        {
            let stage = &stages.all.get(stages.current)?.name;
            return Some(Next::new(
                format!("Waiting for the approval or the timed wait of stage {stage}."),
                None,
            ));
        }
        let bindings = self.engine.bindings.all.iter();
        let waiting = bindings.filter(|binding| binding.is_waiting(state.step.now));
        let end = waiting.filter_map(|it| it.report.waits_until).min()?;
        Some(Next::new("Waiting for a waiting period to end.", Some(end)))
    }
}

fn run_fact(run: &UpdateRun<'_>) -> Fact {
    let (finished, all) = run.stages;
    let mut text = format!(
        "{}, {finished} of {} finished",
        run.object.name,
        words::count(all, "stage")
    );
    if !run.snapshot_index.is_empty() {
        text += &format!(", with resource snapshot {}", run.snapshot_index);
    }
    Fact::new("Update run", text)
}

/// A sentence on a run that moves by itself.
fn run_under_way(run: &UpdateRun<'_>) -> Option<String> {
    let doing = match run.state {
        RunState::Progressing => "is in progress",
        RunState::Waiting => "is waiting, and needs no approval,",
        _ => return None,
    };
    let text = format!("Update run {} {doing}{}", run.object.name, run.in_stage());
    Some(format!("{}.", text.trim_end_matches(',')))
}

impl LoadedPlacement<'_> {
    fn leaves_fleet(&self, write: &Write<Cause>) -> bool {
        write.target().is_some_and(|id| {
            let mut edits = self.cx.store.edits.of_name(&MEMBER, "", &self.clusters[id]);
            edits.any(|edit| matches!(edit, Edit::Removed(_)))
        })
    }
}

//! One placement's engine, with the objects that its indexes stand for.

use super::api::kinds::MEMBER;
use super::binding::StoredBinding;
use super::engine::{ClusterState, PlacementEngine, RunState};
use super::eviction::StoredEviction;
use super::placement::Placement;
use super::release::Release;
use super::scheduler::Scheduling;
use super::scheduler::picks::Unpredictable;
use super::update_run::UpdateRun;
use super::wording;
use crate::controller::{Assessment, Context, LoadedRollout, Observation};
use crate::engine::Step;
use crate::k8s::{Edit, Kind, Object};

pub struct LoadedPlacement<'a> {
    pub cx: Context<'a>,
    pub placement: Placement,
    pub engine: PlacementEngine,
    /// By `TargetId`.
    pub clusters: Vec<String>,
    /// By `BindingId`.
    pub bindings: Vec<StoredBinding>,
    /// By `EvictionId`.
    pub evictions: Vec<StoredEviction<'a>>,
    pub release: Release<'a>,
    pub scheduling: Scheduling,
    /// The newest, where the strategy is External.
    pub run: Option<UpdateRun<'a>>,
    /// The edits that give an override of its resources another snapshot.
    pub override_edits: Vec<&'a Edit>,
    /// With External: whether a binding lists other overrides than the latest.
    pub has_other_overrides: bool,
    /// Whether an evicted cluster is taken to be picked again, for want of a prediction.
    pub guesses_successors: bool,
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub enum Gap {
    Bindings(&'static Kind),
    /// The status lists these clusters, and the input has no binding for them.
    BindingsOf(Vec<String>),
    Snapshots(&'static Kind),
    Members,
    OverrideSnapshots,
    Scheduler(Unpredictable),
    /// The selected objects whose manifests cannot be compared with the snapshot.
    Content(Vec<String>),
    /// Those for which a manifest with no namespace may be meant.
    Namespace(Vec<String>),
    NoUpdateRun,
    /// At the end of a simulation, the hub has more to do that is not predicted.
    RunGoesOn,
    SnapshotDue,
    SchedulingDue,
}

impl LoadedRollout for LoadedPlacement<'_> {
    type Engine = PlacementEngine;
    type Seen = crate::report::Finding;

    const TARGET_KIND: Option<&'static Kind> = Some(&MEMBER);

    fn object(&self) -> &Object {
        &self.placement.object
    }

    fn engine(&self) -> &PlacementEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.clusters
    }

    fn observations(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Vec<Observation<Self::Seen>> {
        let gaps = self.gaps(&state.step, &state.targets).into_iter();
        gaps.map(|gap| Observation::Gap(self.gap(&gap)))
            .chain(self.objections(state))
            .collect()
    }

    fn changes(
        &self,
        before: Option<&Self>,
        show_secrets: bool,
    ) -> Option<Vec<crate::report::Change>> {
        self.to_move_changes(before, show_secrets)
    }

    fn prunes(&self, updated: &std::collections::BTreeSet<&String>) -> Vec<crate::report::Change> {
        self.to_move_prunes(updated)
    }

    fn why_prunes_are_unknown(
        &self,
        updated: &std::collections::BTreeSet<&String>,
    ) -> Option<String> {
        self.to_move_why_prunes_are_unknown(updated)
    }

    fn detection(
        &self,
        end: &Self::Engine,
        reached: &[bool],
    ) -> crate::controller::Detection<Self::Seen> {
        self.to_move_detection(end, reached)
    }
}

impl LoadedPlacement<'_> {
    fn gaps(&self, step: &Step<'_, PlacementEngine>, _: &[ClusterState]) -> Vec<Gap> {
        let setup = &self.engine.bindings.setup;
        let rest = match setup.run {
            _ if !step.before.has_run => None,
            Some(RunState::Moves | RunState::Waits) => Some(Gap::RunGoesOn),
            _ if setup.awaits_snapshot => Some(Gap::SnapshotDue),
            _ => setup.awaits_scheduler.then_some(Gap::SchedulingDue),
        };
        self.gaps.iter().cloned().chain(rest).collect()
    }

    fn objections(
        &self,
        state: &Assessment<'_, PlacementEngine>,
    ) -> Vec<Observation<crate::report::Finding>> {
        wording::objections(self, state.phase.is_done())
    }
}

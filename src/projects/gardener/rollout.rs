//! One MachineDeployment's engine, with the objects that its indexes stand for.

use super::api::kinds::MACHINE;
use super::api::status;
use super::api::status::Status;
use super::engine::{DeploymentEngine, MachineState};
use super::load::machines::MachineText;
use crate::controller::{Assessment, Context, LoadedRollout, Observation, Weight};
use crate::engine::Step;
use crate::k8s::{Ignored, Kind, Object, View};

pub struct LoadedDeployment<'a> {
    pub cx: Context<'a>,
    pub object: &'a Object,
    pub engine: DeploymentEngine,
    /// By `TargetId`.
    pub names: Vec<String>,
    /// By `TargetId`.
    pub texts: Vec<MachineText>,
    /// By `SetId`.
    pub sets: Vec<&'a Object>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy)]
pub enum Gap {
    /// The sets or the machines.
    NotLoaded(&'static Kind),
    /// A status counts more machines than the input shows.
    Machines {
        counted: i64,
        loaded: i64,
    },
    Nodes,
    Rollback,
    /// An overlay changes which sets are its own.
    Selector,
}

impl LoadedRollout for LoadedDeployment<'_> {
    type Engine = DeploymentEngine;
    type Seen = crate::report::Finding;

    const TARGET_KIND: Option<&'static Kind> = Some(&MACHINE);

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &DeploymentEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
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

    fn detection(
        &self,
        end: &Self::Engine,
        reached: &[bool],
    ) -> crate::controller::Detection<Self::Seen> {
        self.to_move_detection(end, reached)
    }
}

impl LoadedDeployment<'_> {
    fn gaps(&self, _: &Step<'_, DeploymentEngine>, _: &[MachineState]) -> Vec<Gap> {
        self.gaps.clone()
    }

    fn objections(
        &self,
        _: &Assessment<'_, DeploymentEngine>,
    ) -> Vec<Observation<crate::report::Finding>> {
        let head: View<Ignored, Status> = self.object.decode_head().unwrap_or_default();
        let failure = head.status.conditions.get("ReplicaFailure");
        let failure = failure.filter(|failure| failure.is_true());
        let failure = failure.map(|it| Observation::failure(Weight::Fails, it));
        // The status is about what the hub has, and a manifest has none.
        let is_comparable = head.status.observed_generation > 0
            && self.cx.store.edits.of_object(self.object).next().is_none();
        let lack = status::lacks(self.object)
            .ok()
            .flatten()
            .filter(|_| is_comparable);
        let pending = lack.map(|lack| Observation::pending(&format!("{lack}."), None));
        failure.into_iter().chain(pending).collect()
    }
}

//! One MachineDeployment's engine, with the objects that its indexes stand for.

use super::engine::{DeploymentEngine, MachineState};
use super::machine::MachineText;
use crate::controllers::{Assessment, Context, LoadedRollout, Objection, Weight};
use crate::engine::Step;
use crate::k8s::{Ignored, Kind, Object, OnlyConditions, View};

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
}

impl LoadedRollout for LoadedDeployment<'_> {
    type Engine = DeploymentEngine;
    type Gap = Gap;

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &DeploymentEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn objections(&self, _: &Assessment<'_, DeploymentEngine>) -> Vec<Objection> {
        let head: View<Ignored, OnlyConditions> = self.object.decode_head().unwrap_or_default();
        let failure = head.status.conditions.get("ReplicaFailure");
        let failure = failure.filter(|failure| failure.is_true());
        Vec::from_iter(failure.map(|it| Objection::failure(Weight::Fails, self.object, it)))
    }

    fn gaps(&self, _: &Step<'_, DeploymentEngine>, _: &[MachineState]) -> Vec<Gap> {
        self.gaps.clone()
    }
}

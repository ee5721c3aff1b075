//! One MachineDeployment's engine, with the objects that its indexes stand for.

use super::engine::{DeploymentEngine, MachineState};
use super::machine::MachineText;
use crate::controllers::{Context, LoadedRollout};
use crate::engine::Step;
use crate::k8s::{Kind, Object};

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

    fn gaps(&self, _: &Step<'_, DeploymentEngine>, _: &[MachineState]) -> Vec<Gap> {
        self.gaps.clone()
    }
}

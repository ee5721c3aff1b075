//! One MachineDeployment's engine, with the objects that its indexes stand for.

use super::api::deployment::Orchestration;
use super::api::kinds::MACHINE;
use super::api::status::{self, Status};
use super::engine::DeploymentEngine;
use crate::controller::{self, Context, Detection, LoadedRollout, Observation, Weight};
use crate::k8s::{Ignored, Kind, Object, View};
use crate::words;

pub type Assessment<'e> = controller::Assessment<'e, DeploymentEngine>;

pub struct LoadedDeployment<'a> {
    pub cx: Context<'a>,
    pub object: &'a Object,
    pub engine: DeploymentEngine,
    /// The machines' names, by `TargetId`.
    pub names: Vec<String>,
    /// What is quoted of each machine, by `TargetId`.
    pub texts: Vec<MachineText>,
    /// The MachineSets, by `SetId`.
    pub sets: Vec<&'a Object>,
    pub gaps: Vec<Gap>,
}

/// What a Machine has that the engine does not need.
pub struct MachineText {
    pub node_name: String,
    pub message: Option<String>,
    /// The conditions by which its Node is not healthy.
    pub ill_health: Option<String>,
}

pub enum Seen {
    Gap(Gap),
    /// People select the machines, so no budget limits how many a bad release reaches.
    ManualSelection,
}

/// Why the rollout cannot be predicted.
#[derive(Clone, Copy)]
pub enum Gap {
    /// The MachineSets or the Machines were not loaded.
    NotLoaded(&'static Kind),
    /// A status counts more machines than the input shows.
    Machines {
        counted: i64,
        loaded: i64,
    },
    Nodes,
    Rollback,
    /// An overlay changes which sets the deployment owns.
    Selector,
}

impl LoadedRollout for LoadedDeployment<'_> {
    type Engine = DeploymentEngine;
    type Seen = Seen;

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

    fn observations(&self, _: &Assessment<'_>) -> Vec<Observation<Seen>> {
        let gaps = self
            .gaps
            .iter()
            .map(|gap| Observation::Gap(Seen::Gap(*gap)));
        let mut all: Vec<_> = gaps.collect();
        let View::<Ignored, Status> { status, .. } = self.object.decode_head().unwrap_or_default();
        if let Some(failure) = status.conditions.get("ReplicaFailure")
            && failure.is_true()
        {
            all.push(Observation::failure(Weight::Fails, failure));
        }
        // The status is about what the hub has, and a manifest has none.
        let is_edited = self.cx.store.edits.of_object(self.object).next().is_some();
        if status.observed_generation > 0
            && !is_edited
            && let Ok(Some(lack)) = status::lacks(self.object)
        {
            all.push(Observation::pending(&format!("{lack}."), None));
        }
        all
    }

    fn detection(&self, end: &DeploymentEngine, reached: &[bool]) -> Detection<Seen> {
        let is_manual = self.engine.pool.limits.orchestration == Orchestration::Manual;
        if is_manual && end.pool.tally().old > 0 {
            let premise =
                "nobody selects another Node: with Manual orchestration, nothing limits that";
            return Detection::Unbounded(premise, Seen::ManualSelection);
        }
        let new = reached.iter().skip(self.names.len()).count();
        let surge =
            (new > 0).then(|| format!("That count includes {}.", words::count(new, "new machine")));
        let limit = "This is true if the update fails or leaves the Node unhealthy. A release that leaves Nodes healthy, and breaks only what runs on them, reaches every machine.";
        Detection::Sees(surge.into_iter().chain([limit.into()]).collect())
    }
}

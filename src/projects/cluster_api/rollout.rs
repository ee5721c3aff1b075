//! One Cluster's engine, with the objects that its indexes stand for.

use std::hash::Hash;

use super::api::hooks::{Hook, HookSigns};
use super::engine::{Fault, PartState, TopologyEngine, WorkerKind};
use crate::controller::{Assessment, Context, LoadedRollout, Observation, Refusal};
use crate::engine::Step;
use crate::k8s::{Condition, FieldPath, Object};

pub struct LoadedCluster<'a> {
    pub cx: Context<'a>,
    pub object: &'a Object,
    pub engine: TopologyEngine,
    /// By `TargetId`.
    pub names: Vec<String>,
    /// By `TargetId`.
    pub parts: Vec<Part<'a>>,
    /// By `BreakageId`.
    pub breakages: Vec<Breakage<'a>>,
    pub hook_signs: HookSigns,
    /// The condition `TopologyReconciled`.
    pub reconciled: Option<Condition>,
    pub gaps: Vec<Gap<'a>>,
    pub edit: Option<TemplateEdit>,
    /// Its class, if the hub would not take an edit of that field.
    pub refused_class: Option<(&'a Object, FieldPath)>,
}

#[derive(Default)]
pub struct Part<'a> {
    /// `None` if it does not exist.
    pub object: Option<&'a Object>,
    /// `None` for the control plane.
    pub kind: Option<WorkerKind>,
    /// What its status says of a terminal failure.
    pub failure: Option<String>,
    /// What its status says is still under way, whatever its version.
    pub unsettled: Option<String>,
}

/// What ends every pass in an error.
pub enum Breakage<'a> {
    BadVersion(&'a Object, FieldPath),
    Class { id: String, fault: ClassFault },
    NoControlPlane { kind: String, name: String },
    NotOwned(&'a Object),
    NoTopologyName(&'a Object, &'static str),
    NoMachineVersion(&'a Object),
    NoNode { pool: &'a Object, name: String },
}

impl Breakage<'_> {
    /// What tells it from the Cluster's other breakages.
    pub fn identity(&self) -> impl Hash {
        let (subject, fault) = match self {
            Self::BadVersion(object, _)
            | Self::NotOwned(object)
            | Self::NoTopologyName(object, _)
            | Self::NoMachineVersion(object) => (object.title(), None),
            Self::Class { id, fault } => (id.clone(), Some(*fault)),
            Self::NoControlPlane { name, .. } | Self::NoNode { name, .. } => (name.clone(), None),
        };
        (std::mem::discriminant(self), subject, fault)
    }
}

#[derive(Clone, Copy, Hash)]
pub enum ClassFault {
    Missing,
    NotReconciled,
    VariablesNotReady,
}

#[derive(Clone)]
pub enum Gap<'a> {
    Class,
    ControlPlane {
        kind: String,
        name: String,
    },
    Workers(WorkerKind),
    Worker {
        kind: WorkerKind,
        name: String,
    },
    Machines,
    SomeMachines {
        deployment: &'a Object,
        counted: u64,
        loaded: usize,
    },
    Nodes {
        pool: &'a Object,
    },
    Skew(Fault),
    Edit(TemplateEdit),
}

/// An overlay that acts through the class's templates and patches, some of which are external.
#[derive(Clone, Copy)]
pub enum TemplateEdit {
    Cluster,
    Class,
}

impl LoadedRollout for LoadedCluster<'_> {
    type Engine = TopologyEngine;
    type Seen = crate::report::Finding;

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &TopologyEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn refusals(&self) -> Vec<Refusal<'_>> {
        let refused = self.refused_class.iter();
        refused
            .map(|(object, field)| Refusal { object, field })
            .collect()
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

impl LoadedCluster<'_> {
    fn gaps(&self, step: &Step<'_, TopologyEngine>, _: &[PartState]) -> Vec<Gap<'_>> {
        if self.engine.setup.is_deleting {
            return Vec::new();
        }
        let skew = step
            .after
            .settled
            .fault
            .clone()
            .filter(Fault::is_unsupported)
            .map(Gap::Skew);
        self.gaps
            .iter()
            .cloned()
            .chain(skew)
            .chain(self.edit.map(Gap::Edit))
            .collect()
    }

    fn objections(
        &self,
        _: &Assessment<'_, TopologyEngine>,
    ) -> Vec<Observation<crate::report::Finding>> {
        let (store, object) = (self.cx.store, self.object);
        let of_cluster =
            (self.reconciled.as_ref()).and_then(|it| Observation::unless_met(store, object, it));
        let of_hook = || {
            let but = "the hook AfterClusterUpgrade has not passed yet.";
            (self.hook_signs.is_owed(Hook::AfterClusterUpgrade))
                .then(|| Observation::pending(but, None))
        };
        let of_part = || {
            self.parts.iter().zip(&self.names).find_map(|(part, name)| {
                let but = format!("{name} {}.", part.unsettled.as_ref()?);
                Some(Observation::pending(&but, None))
            })
        };
        Vec::from_iter(of_cluster.or_else(of_hook).or_else(of_part))
    }
}

//! One Cluster's engine, with the objects that its indexes stand for.

use super::api::fields;
use super::api::hooks::{Hook, HookStatus};
use super::api::kinds::WorkerKind;
use super::engine::{CONTROL_PLANE, PlanError, Skew, TopologyEngine, scales};
use crate::controller::observation::quote;
use crate::controller::{
    self, Context, Detection, Faults, LoadedRollout, Observation, Refusal, Risk,
};
use crate::engine::TargetId;
use crate::k8s::{Condition, FieldPath, Object};
use crate::report::{Phase, SideEffect};
use crate::words;

pub type Assessment<'e> = controller::Assessment<'e, TopologyEngine>;

pub struct LoadedCluster<'a> {
    pub cx: Context<'a>,
    pub object: &'a Object,
    pub engine: TopologyEngine,
    /// The targets' names, by `TargetId`.
    pub names: Vec<String>,
    /// The targets' objects, by `TargetId`.
    pub parts: Vec<Part<'a>>,
    /// What is broken, by `BreakageId`.
    pub breakages: Vec<Breakage<'a>>,
    pub hooks: HookStatus,
    /// The condition `TopologyReconciled`.
    pub reconciled: Option<Condition>,
    pub gaps: Vec<Gap<'a>>,
    /// The Cluster's class and one of its fields, if the hub would refuse the edit of that field.
    pub refused_class: Option<(&'a Object, FieldPath)>,
}

/// The object behind a target: the control plane, or a worker.
#[derive(Default)]
pub struct Part<'a> {
    /// A target that is yet to be created has no object.
    pub object: Option<&'a Object>,
    /// The control plane is of no worker's kind.
    pub kind: Option<WorkerKind>,
    /// What its status says of a terminal failure.
    pub failure: Option<String>,
    /// What its status says is still under way, whatever its version.
    pub unsettled: Option<String>,
}

impl Part<'_> {
    /// Quotes the conditions that say what holds the target up.
    pub fn complaints(&self) -> Vec<String> {
        let head = self.object.and_then(|object| object.decode_head().ok());
        fields::complaints(&head.unwrap_or_default())
            .map(|it| quote(&it))
            .collect()
    }
}

/// What ends every pass in an error.
pub enum Breakage<'a> {
    /// A clause on the owned object that is missing or malformed.
    Object(String),
    /// A clause on the replicas that the control plane refuses.
    Size(String),
    /// `fault` is worded to follow the class's name.
    Class {
        id: String,
        fault: &'static str,
    },
    NoNode {
        pool: &'a Object,
        name: String,
    },
}

pub enum Seen<'a> {
    Gap(Gap<'a>),
    /// Each target that loses machines with no `delete` in the next wave, and the replicas that it keeps.
    FewerMachines(Vec<(TargetId, i64)>),
}

/// Why the upgrade cannot be predicted.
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
    Skew(Skew),
    /// An older snapshot does not say where etcd runs.
    Etcd,
    /// A clause on what cannot be read of a Cluster with no topology.
    Unread(String),
    /// An edit that reaches the infrastructure cluster, or that is not modelled.
    Edit {
        is_of_class: bool,
    },
}

impl<'a> LoadedRollout for LoadedCluster<'a> {
    type Engine = TopologyEngine;
    type Seen = Seen<'a>;

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &TopologyEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn faults(&self) -> Faults<'_> {
        let refused = self.refused_class.iter();
        Faults {
            unreadable: None,
            refusals: Vec::from_iter(refused.map(|(object, field)| Refusal { object, field })),
        }
    }

    fn observations(&self, state: &Assessment<'_>) -> Vec<Observation<Seen<'a>>> {
        let mut all = Vec::from_iter(self.objection());
        if self.engine.cluster.is_deleting {
            return all;
        }
        let mut gaps = self.gaps.clone();
        if let Some(PlanError::Skew(skew)) = &state.step.after.settled.error {
            gaps.push(Gap::Skew(skew.clone()));
        }
        all.extend(gaps.into_iter().map(|gap| Observation::Gap(Seen::Gap(gap))));
        all.extend(
            self.fewer_machines()
                .filter(|_| state.phase != Phase::Deleting),
        );
        all
    }

    fn detection(&self, end: &TopologyEngine, reached: &[bool]) -> Detection<Seen<'a>> {
        let topology = &end.topology;
        let mut workers = topology.existing_workers();
        let is_plane_busy = topology.control_plane.iter().any(|plane| plane.is_busy());
        let is_held = (is_plane_busy && reached[CONTROL_PLANE])
            || workers.any(|worker| worker.has_old_machines() && reached[worker.id]);
        if !is_held {
            let why =
                "only an old machine makes other targets wait; new machines that never join do not";
            return Detection::Misses(why.into());
        }
        let has_workers_left =
            reached[CONTROL_PLANE] && topology.existing_workers().any(|it| !reached[it.id]);
        let of_workers = match has_workers_left {
            true => format!(
                " A release that breaks only workers gets past the control plane, and takes {} of each kind.",
                words::count(topology.concurrency, "upgrade concurrency slot")
            ),
            false => String::new(),
        };
        Detection::Overlooks(format!(
            "an upgrade has no timeout, and only machines that never join stop it.{of_workers} Readiness is not checked, so a release whose machines join reaches every target"
        ))
    }
}

impl<'a> LoadedCluster<'a> {
    /// The first sign that the hub does not count the upgrade as done.
    fn objection(&self) -> Option<Observation<Seen<'a>>> {
        let (store, object) = (self.cx.store, self.object);
        let of_cluster =
            (self.reconciled.as_ref()).and_then(|it| Observation::unless_met(store, object, it));
        let of_hook = || {
            let but = "the hook AfterClusterUpgrade has not passed yet.";
            (self.hooks.is_pending(Hook::AfterClusterUpgrade))
                .then(|| Observation::pending(but, None))
        };
        let of_part = || {
            self.parts.iter().zip(&self.names).find_map(|(part, name)| {
                let but = format!("{name} {}.", part.unsettled.as_ref()?);
                Some(Observation::pending(&but, None))
            })
        };
        of_cluster.or_else(of_hook).or_else(of_part)
    }

    fn fewer_machines(&self) -> Option<Observation<Seen<'a>>> {
        let topology = &self.engine.topology;
        let scaled_down = scales(topology)
            .into_iter()
            .filter_map(|(id, scale)| (scale.to < scale.from).then_some((id, scale.to)));
        let mut left: Vec<_> = scaled_down.collect();
        // A pause or a fault only puts off the deletion of a worker that has left the topology.
        if self.engine.cluster.is_halted() {
            left.extend(topology.unlisted().map(|worker| (worker.id, 0)));
        }
        let names = left.iter().map(|(id, _)| &self.names[*id]);
        let risk = Risk::new(SideEffect::MayDelete, names);
        (!left.is_empty()).then_some(Observation::Risk(risk, Seen::FewerMachines(left)))
    }
}

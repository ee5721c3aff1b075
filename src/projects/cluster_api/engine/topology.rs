//! A Cluster's control plane and workers, as the topology controller reads them.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::Timestamp;

use super::steps::StepSource;
use crate::engine::{TargetId, index};
use crate::projects::cluster_api::api::hooks::{Hook, Hooks};
use crate::projects::cluster_api::api::kinds::WorkerKind;
use crate::projects::cluster_api::api::version::Version;

index!(
    /// A MachineDeployment or a MachinePool that exists.
    WorkerId
);

pub const CONTROL_PLANE: TargetId = TargetId(0);

#[derive(Clone, Default)]
pub struct Topology {
    pub target: Version,
    pub source: StepSource,
    pub control_plane: Option<ControlPlane>,
    /// The replicas that the topology asks of the control plane.
    pub replicas: Option<i64>,
    /// The workers that exist, by `WorkerId`.
    pub workers: Vec<Worker>,
    /// The topology's list: MachineDeployments, then MachinePools.
    pub entries: Vec<Entry>,
    pub concurrency: usize,
    pub hooks: Hooks,
    /// When `TopologyReconciled` last changed.
    pub began: Option<Timestamp>,
    /// The edits, other than of versions and replicas, that have yet to be written.
    pub reworks: BTreeMap<TargetId, Rework>,
    /// The Cluster has no topology, so each target follows its own spec, in no order.
    pub is_unmanaged: bool,
}

/// What an edit does to a target's machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rework {
    InPlace,
    /// It depends on a patch that is not evaluated, a template that is not in the input, or a time.
    MayReplace,
    Replace,
}

#[derive(Clone)]
pub struct ControlPlane {
    pub version: Version,
    pub reported: Vec<Version>,
    pub replicas: Option<i64>,
    /// Its Machines, if its provider has any.
    pub machines: Rc<[Machine]>,
    pub activity: Activity,
}

/// What a control plane and a worker alike show of how they are doing.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub has_failed: bool,
    /// When its condition `RollingOut` became true.
    pub rolling_since: Option<Timestamp>,
    /// The target was written to in this run, and has yet to answer.
    pub is_awaited: bool,
}

#[derive(Clone)]
pub struct Worker {
    pub id: TargetId,
    pub kind: WorkerKind,
    pub version: Version,
    pub replicas: Option<i64>,
    /// A worker whose machines are not loaded counts as upgrading, so that nothing is promised.
    pub machines: Option<Rc<[Machine]>>,
    pub is_listed: bool,
    pub lifecycle: Lifecycle,
    pub has_finalizer: bool,
    pub replacement: Replacement,
    /// How many machines it replaces at once.
    pub at_a_time: i64,
    pub activity: Activity,
}

/// How a worker replaces its old machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replacement {
    /// Some old machines stay until new ones are available.
    Rolling,
    /// `maxUnavailable` lets them all go first.
    AllAtOnce,
    OnDelete,
    Paused,
}

/// Why a worker stays upgrading until someone acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impasse {
    Paused,
    OnDelete,
    KubeletDiffers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifecycle {
    Live,
    Deleting,
    Gone,
}

/// A Machine, or a pool's Node.
#[derive(Clone)]
pub struct Machine {
    /// A machine that a simulation makes has no name.
    pub name: Option<String>,
    /// The version in a Machine's spec. A Node has none.
    pub version: Option<String>,
    pub kubelet: Option<String>,
    pub stage: Stage,
    /// When it was created, or deleted.
    pub changed: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The Machine has no Node yet.
    Joining,
    Running,
    Deleting,
}

impl Machine {
    /// The version of its spec and that of its kubelet, as far as they are known.
    pub fn versions(&self) -> String {
        let kubelet = self.kubelet.iter().map(|it| format!("kubelet {it}"));
        Vec::from_iter(self.version.clone().into_iter().chain(kubelet)).join(", ")
    }

    /// Whether the machine is coming or going, since a known time.
    pub fn is_in_transit(&self) -> bool {
        self.stage != Stage::Running && self.changed.is_some()
    }

    /// The machine that has been coming or going for longest.
    pub fn slowest(machines: &[Self]) -> Option<&Self> {
        let in_transit = machines.iter().filter(|machine| machine.is_in_transit());
        in_transit.min_by_key(|machine| machine.changed)
    }

    /// Whether the machine has the wanted version, but its kubelet spells that differently.
    pub fn never_matches(&self, wanted: &Version) -> bool {
        let Some(kubelet) = self.kubelet.as_ref().filter(|it| **it != wanted.text) else {
            return false;
        };
        match &self.version {
            _ if self.stage == Stage::Deleting => false,
            Some(version) => {
                *version == wanted.text
                    && Version::parse(kubelet).is_some_and(|it| it.numbers() == wanted.numbers())
            }
            // A Node with another build may simply be an old one.
            None => {
                (kubelet.strip_prefix(&wanted.text)).is_some_and(|it| it.starts_with(['+', '-']))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub id: TargetId,
    pub kind: WorkerKind,
    pub worker: Option<WorkerId>,
    pub deferral: Option<Deferral>,
    pub replicas: Option<i64>,
}

/// The annotation that defers an upgrade, with the entry that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deferral {
    DeferUpgrade(TargetId),
    HoldSequence(TargetId),
}

/// Why nothing is written to a target that is not at the version yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// The control plane is still provisioning, or taking its last step.
    Busy,
    Hook(Hook),
    ForWorkers,
    ForControlPlane,
    NoSlot,
    Deferred(Deferral),
}

impl ControlPlane {
    pub fn is_busy(&self) -> bool {
        self.reported.is_empty()
            || self
                .reported
                .iter()
                .any(|reported| self.version.is_newer_than(reported))
    }
}

impl Worker {
    pub fn created(entry: &Entry, version: &Version) -> Self {
        Self {
            id: entry.id,
            kind: entry.kind,
            version: version.clone(),
            replicas: entry.replicas,
            machines: Some(Rc::default()),
            is_listed: true,
            lifecycle: Lifecycle::Live,
            has_finalizer: false,
            replacement: Replacement::Rolling,
            at_a_time: i64::MAX,
            activity: Activity::default(),
        }
    }

    pub fn machines(&self) -> &[Machine] {
        self.machines.as_deref().unwrap_or_default()
    }

    /// Its Machines or Nodes that are at another version.
    pub fn old_machines(&self) -> impl Iterator<Item = &Machine> {
        self.machines().iter().filter(|machine| {
            let mut versions = machine.version.iter().chain(&machine.kubelet);
            versions.any(|version| *version != self.version.text)
        })
    }

    pub fn has_old_machines(&self) -> bool {
        self.old_machines().next().is_some()
    }

    pub fn is_upgrading(&self) -> bool {
        self.machines.is_none() || self.has_old_machines()
    }

    /// Whether the worker neither has machines nor is to get any.
    pub fn is_empty(&self) -> bool {
        self.machines().is_empty() && self.replicas.is_none_or(|replicas| replicas == 0)
    }

    pub fn impasse(&self) -> Option<Impasse> {
        let is_still = || self.machines().iter().all(|it| it.stage == Stage::Running);
        match self.replacement {
            Replacement::Paused if self.has_old_machines() || self.activity.is_awaited => {
                Some(Impasse::Paused)
            }
            _ if self
                .old_machines()
                .any(|it| it.never_matches(&self.version)) =>
            {
                Some(Impasse::KubeletDiffers)
            }
            Replacement::OnDelete if self.has_old_machines() && is_still() => {
                Some(Impasse::OnDelete)
            }
            _ => None,
        }
    }
}

impl Topology {
    pub fn existing_workers(&self) -> impl Iterator<Item = &Worker> {
        self.workers
            .iter()
            .filter(|worker| worker.lifecycle != Lifecycle::Gone)
    }

    /// The workers that have no entry in the topology any more.
    pub fn unlisted(&self) -> impl Iterator<Item = &Worker> {
        self.workers.iter().filter(|worker| !worker.is_listed)
    }

    pub fn slots_in_use(&self, kind: WorkerKind) -> usize {
        self.existing_workers()
            .filter(|worker| worker.kind == kind && worker.is_upgrading())
            .count()
    }

    /// The place of a target's entry. Entries are in the order of their ids.
    pub fn place_of(&self, target: TargetId) -> Option<usize> {
        self.entries
            .binary_search_by_key(&target, |entry| entry.id)
            .ok()
    }

    pub fn worker_of(&self, target: TargetId) -> Option<WorkerId> {
        match self.place_of(target) {
            Some(place) => self.entries[place].worker,
            None if target == CONTROL_PLANE => None,
            None => self
                .workers
                .iter()
                .position(|it| it.id == target)
                .map(WorkerId),
        }
    }

    /// The machines of a worker, or else of the control plane.
    pub fn machines_of(&self, worker: Option<WorkerId>) -> &[Machine] {
        match (worker, &self.control_plane) {
            (Some(id), _) => self.workers[id].machines(),
            (None, Some(plane)) => &plane.machines,
            (None, None) => &[],
        }
    }

    /// The last sign that a target's upgrade is moving.
    pub fn last_change(&self, machines: &[Machine], activity: Activity) -> Option<Timestamp> {
        let changes = machines.iter().filter_map(|machine| machine.changed);
        changes
            .chain(activity.rolling_since)
            .chain(self.began)
            .max()
    }
}

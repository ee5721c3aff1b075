//! A Cluster's control plane and workers, as the topology controller reads them.

use std::rc::Rc;

use jiff::Timestamp;

use super::steps::StepSource;
use crate::controllers::cluster_api::hooks::Hooks;
use crate::controllers::cluster_api::version::Version;
use crate::engine::{TargetId, index};

index!(
    /// A MachineDeployment or a MachinePool that exists.
    WorkerId
);

pub const CONTROL_PLANE: TargetId = TargetId(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkerKind {
    Deployment,
    Pool,
}

#[derive(Clone)]
pub struct Topology {
    pub target: Version,
    pub source: StepSource,
    pub control_plane: Option<ControlPlane>,
    /// Of the control plane, as the topology wants it.
    pub replicas: Option<i64>,
    /// By `WorkerId`.
    pub workers: Vec<Worker>,
    /// The topology's list: MachineDeployments, then MachinePools.
    pub entries: Vec<Entry>,
    pub concurrency: usize,
    pub hooks: Hooks,
    /// When `TopologyReconciled` last changed.
    pub began: Option<Timestamp>,
}

#[derive(Clone)]
pub struct ControlPlane {
    pub version: Version,
    pub reported: Vec<Version>,
    pub replicas: Option<i64>,
    pub has_failed: bool,
}

#[derive(Clone)]
pub struct Worker {
    pub id: TargetId,
    pub kind: WorkerKind,
    pub version: Version,
    pub replicas: Option<i64>,
    /// `None` if they are not loaded. It then counts as upgrading, so that nothing is promised.
    pub members: Option<Rc<[Member]>>,
    pub is_listed: bool,
    pub life: Life,
    pub has_finalizer: bool,
    pub has_failed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Live,
    Deleting,
    Gone,
}

/// A Machine or a Node of a worker.
pub struct Member {
    pub name: String,
    /// What its spec says, where it has one, and then its kubelet.
    pub versions: Vec<String>,
    pub changed: Option<Timestamp>,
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

impl WorkerKind {
    pub const ALL: [Self; 2] = [Self::Deployment, Self::Pool];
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
            members: Some(Rc::default()),
            is_listed: true,
            life: Life::Live,
            has_finalizer: false,
            has_failed: false,
        }
    }

    pub fn members(&self) -> &[Member] {
        self.members.as_deref().unwrap_or_default()
    }

    /// Its Machines or Nodes that are at another version.
    pub fn laggards(&self) -> impl Iterator<Item = &Member> {
        self.members().iter().filter(|member| {
            member
                .versions
                .iter()
                .any(|version| *version != self.version.text)
        })
    }

    pub fn has_laggards(&self) -> bool {
        self.laggards().next().is_some()
    }

    pub fn is_upgrading(&self) -> bool {
        self.members.is_none() || self.has_laggards()
    }

    /// Whether a kubelet adds a suffix to the version, which the controller compares as text.
    pub fn never_matches(&self) -> bool {
        let has_suffix = |version: &String| {
            version
                .strip_prefix(&self.version.text)
                .is_some_and(|suffix| suffix.starts_with(['+', '-']))
        };
        self.laggards()
            .any(|member| member.versions.last().is_some_and(has_suffix))
    }
}

impl Topology {
    pub fn existing_workers(&self) -> impl Iterator<Item = &Worker> {
        self.workers
            .iter()
            .filter(|worker| worker.life != Life::Gone)
    }

    pub fn slots_in_use(&self, kind: WorkerKind) -> usize {
        self.existing_workers()
            .filter(|worker| worker.kind == kind && worker.is_upgrading())
            .count()
    }

    /// The last sign that a worker's upgrade is moving.
    pub fn last_change(&self, worker: &Worker) -> Option<Timestamp> {
        worker
            .members()
            .iter()
            .filter_map(|member| member.changed)
            .chain(self.began)
            .max()
    }
}

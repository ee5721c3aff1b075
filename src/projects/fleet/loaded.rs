//! One placement's engine, with the objects that its indexes stand for.

use super::binding::StoredBinding;
use super::engine::PlacementEngine;
use super::eviction::StoredEviction;
use super::patches::Patched;
use super::placement::Placement;
use super::release::Release;
use super::scheduler::{Scheduling, Unpredictable};
use super::update_run::UpdateRun;
use crate::controller::Context;
use crate::engine::TargetId;
use crate::k8s::{Edit, Kind};

pub struct LoadedPlacement<'a> {
    pub cx: Context<'a>,
    pub placement: Placement,
    pub engine: PlacementEngine,
    /// The clusters' names, by `TargetId`.
    pub clusters: Vec<String>,
    /// A `BindingId` is an index into this list.
    pub bindings: Vec<StoredBinding>,
    /// An `EvictionId` is an index into this list.
    pub evictions: Vec<StoredEviction<'a>>,
    pub release: Release<'a>,
    pub scheduling: Scheduling,
    /// The newest update run, where the strategy is External.
    pub run: Option<UpdateRun<'a>>,
    /// The edits that give an override of its resources another snapshot.
    pub override_edits: Vec<&'a Edit>,
    /// With External: whether a binding lists other overrides than the latest.
    pub has_other_overrides: bool,
    /// Whether an evicted cluster is taken to be picked again, for want of a prediction.
    pub guesses_successors: bool,
    pub rival: Option<Rival>,
    /// What the edited overrides make of the selected objects.
    pub patched: Vec<Patched>,
    pub gaps: Vec<Gap>,
}

/// Another placement that places the same thing on the same clusters.
pub struct Rival {
    pub placement: String,
    pub shared: String,
    pub clusters: Vec<String>,
}

/// What the input lacks, so that the placement's phase is Unknown.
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
    /// The selected objects for which a manifest with no namespace may be meant.
    Namespace(Vec<String>),
    NoUpdateRun,
    /// The stages of a new run depend on objects of this kind.
    Stages(&'static Kind),
    /// At the end of a simulation, the hub has more to do that is not predicted.
    RunInProgress,
    SnapshotDue,
    SchedulingDue,
}

impl LoadedPlacement<'_> {
    pub fn names(&self, clusters: &[TargetId]) -> Vec<&String> {
        clusters
            .iter()
            .map(|cluster| &self.clusters[*cluster])
            .collect()
    }
}

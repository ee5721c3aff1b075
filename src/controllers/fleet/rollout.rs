//! One placement's engine, with the objects that its indexes stand for.

use super::binding::StoredBinding;
use super::engine::{ClusterState, PlacementEngine};
use super::eviction::StoredEviction;
use super::placement::Placement;
use super::wording;
use crate::controllers::{Assessment, Context, LoadedRollout, Objection};
use crate::engine::{Step, TargetStatus};
use crate::k8s::{Kind, Object};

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
    /// The newest resource snapshot.
    pub snapshot: Option<&'a Object>,
    pub gaps: Vec<Gap<'a>>,
}

#[derive(Clone)]
pub enum Gap<'a> {
    Bindings(&'static Kind),
    /// The status lists these clusters, and the input has no binding for them.
    BindingsOf(Vec<String>),
    Snapshots(&'static Kind),
    Members,
    /// Their effect runs through the scheduler, or through a snapshot that does not exist yet.
    Edits(Vec<UnpredictableEdit<'a>>),
    External,
}

#[derive(Clone)]
pub enum UnpredictableEdit<'a> {
    New,
    Field(&'static str),
    Object(&'a Object),
}

impl<'a> LoadedRollout for LoadedPlacement<'a> {
    type Engine = PlacementEngine;
    type Gap = Gap<'a>;

    fn object(&self) -> &Object {
        &self.placement.object
    }

    fn engine(&self) -> &PlacementEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.clusters
    }

    fn objections(&self, state: &Assessment<'_, PlacementEngine>) -> Vec<Objection> {
        wording::objections(self, state.phase.is_done())
    }

    fn gaps(&self, _: &Step<'_, PlacementEngine>, targets: &[ClusterState]) -> Vec<Gap<'a>> {
        let has_work = targets
            .iter()
            .any(|target| target.status != TargetStatus::Succeeded);
        let external = (self.placement.is_external && has_work).then_some(Gap::External);
        self.gaps.iter().cloned().chain(external).collect()
    }
}

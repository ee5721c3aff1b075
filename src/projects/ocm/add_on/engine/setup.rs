//! What stays the same through a run.

use std::rc::Rc;

use crate::engine::{Revision, TargetId, index};
use crate::projects::ocm::add_on::api::config::{Config, Configs};
use crate::projects::ocm::strategy::{DecisionGroups, RolloutStrategy};

index!(
    /// A place in `installStrategy.placements`.
    EntryId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Running,
    Deleting,
    /// The hub leaves installs and staging to the add-on's own manager.
    SelfManaged,
    ManagerDown,
}

#[derive(Clone)]
pub struct Setup {
    pub mode: Mode,
    /// Whether the install strategy is Placements.
    pub installs: bool,
    pub entries: Vec<EntrySetup>,
    /// By `TargetId`.
    pub clusters: Vec<Cluster>,
    /// The configs that are named somewhere, and have an empty hash.
    pub unhashed: Vec<Config>,
    pub revision: Revision,
    /// A digest of the Placements that may only have been left out of the input. An uninstall
    /// that rests on them is no sign that another was due anyway.
    pub presumed_missing: Option<Revision>,
}

#[derive(Clone)]
pub struct EntrySetup {
    pub strategy: Rc<RolloutStrategy>,
    pub groups: Rc<DecisionGroups>,
    pub placement: PlacementState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlacementState {
    Known,
    Missing,
    /// One of its decisions has a group index that is no number.
    BadIndex,
    /// The input does not tell its clusters.
    Unknown,
}

#[derive(Clone)]
pub struct Cluster {
    /// The last entry that has the cluster in a visible group.
    pub entry: Option<EntryId>,
    pub presence: Presence,
    pub wanted: Configs,
    /// Whether those cannot be rendered, or render a manifest that the cluster refuses.
    pub refuses: bool,
}

/// What the install strategy asks of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// The cluster is selected, but has no ManagedCluster, so the hub creates no add-on.
    Impossible,
    Unwanted,
    /// An add-on that is there stays.
    Left,
}

/// What a manifest is about to do to an add-on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByHand {
    Create,
    Delete,
}

impl Setup {
    /// Whether it is known what every Placement selects.
    pub fn is_known(&self) -> bool {
        (self.entries.iter()).all(|it| it.placement == PlacementState::Known)
    }

    pub fn strategy_of(&self, cluster: TargetId) -> Option<&RolloutStrategy> {
        Some(&self.entries[self.clusters[cluster].entry?].strategy)
    }
}

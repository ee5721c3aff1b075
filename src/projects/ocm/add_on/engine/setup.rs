//! What stays the same through a run.

use std::rc::Rc;

use crate::engine::{Revision, TargetId, index};
use crate::projects::ocm::strategy::{DecisionGroups, RolloutStrategy};

index!(
    /// A place in `installStrategy.placements`.
    EntryId
);

/// One content of a config, as digests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Config {
    pub kind: Revision,
    /// Of its kind, namespace and name.
    pub name: Revision,
    /// `None` is an empty hash.
    pub hash: Option<Revision>,
}

/// A set, as the hub's comparisons ignore order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Configs(Rc<[Config]>);

impl FromIterator<Config> for Configs {
    fn from_iter<I: IntoIterator<Item = Config>>(configs: I) -> Self {
        let mut configs = Vec::from_iter(configs);
        configs.sort_unstable();
        configs.dedup();
        Self(configs.into())
    }
}

impl Configs {
    pub fn all(&self) -> &[Config] {
        &self.0
    }

    pub fn named(&self, name: Revision) -> Option<Config> {
        self.0.iter().copied().find(|config| config.name == name)
    }

    /// Whether they differ in their names at most.
    pub fn has_content_of(&self, other: &Self) -> bool {
        let content = |configs: &Self| {
            let mut all = Vec::from_iter(configs.0.iter().map(|it| (it.kind, it.hash)));
            all.sort_unstable();
            all
        };
        content(self) == content(other)
    }
}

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
    /// Those that the ClusterManagementAddOn or an add-on names, and that have an empty hash.
    pub unhashed: Vec<Config>,
    pub revision: Revision,
    /// Of the Placements that may only have been left out of the input. An uninstall that rests
    /// on them is no sign that another was due anyway.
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
    /// The last entry that has it in a visible group.
    pub entry: Option<EntryId>,
    pub presence: Presence,
    pub wanted: Configs,
}

/// What the install strategy asks of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// The same, but its ManagedCluster does not exist, so the hub creates no add-on.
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

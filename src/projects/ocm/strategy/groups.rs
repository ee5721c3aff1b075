//! A Placement's decision groups, as a strategy sees them.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::engine::{TargetId, index};

index!(
    /// A place in the list of groups, which need not be the group's own index.
    GroupId
);

pub struct DecisionGroup {
    /// The label on its PlacementDecisions.
    pub index: i64,
    /// The clusters are sorted.
    pub clusters: Vec<TargetId>,
    pub is_mandatory: bool,
}

pub struct DecisionGroups {
    pub all: Vec<DecisionGroup>,
    pub mandatory: Vec<GroupId>,
    /// The groups that are visible and not mandatory.
    pub others: Vec<GroupId>,
    /// How many clusters the visible groups hold.
    pub selected: usize,
    /// How many clusters `others` hold.
    pub other_clusters: usize,
    /// For each cluster, every group that lists it. Stored decisions can list one twice.
    memberships: Vec<SmallVec<[GroupId; 1]>>,
    distinct_indexes: i64,
}

impl DecisionGroups {
    /// `all` is in order of index. `clusters` counts the rollout's, selected or not.
    pub fn new(all: Vec<DecisionGroup>, clusters: usize) -> Self {
        let indexes: BTreeSet<i64> = all.iter().map(|group| group.index).collect();
        let mut memberships = vec![SmallVec::new(); clusters];
        for (id, group) in GroupId::each(&all) {
            for &cluster in &group.clusters {
                memberships[cluster].push(id);
            }
        }
        let mut groups = Self {
            all,
            mandatory: Vec::new(),
            others: Vec::new(),
            selected: 0,
            other_clusters: 0,
            memberships,
            distinct_indexes: indexes.len() as i64,
        };
        let (ids, clusters) = (
            (0..groups.all.len()).map(GroupId),
            (0..clusters).map(TargetId),
        );
        groups.mandatory = ids
            .clone()
            .filter(|id| groups.all[*id].is_mandatory)
            .collect();
        groups.others = ids.filter(|id| groups.is_other(*id)).collect();
        groups.selected = clusters.clone().filter(|id| groups.selects(*id)).count();
        groups.other_clusters = clusters.filter(|id| groups.is_in_others(*id)).count();
        groups
    }

    /// With k distinct indexes, the hub looks only at 0 to k-1.
    pub fn is_visible(&self, group: GroupId) -> bool {
        (0..self.distinct_indexes).contains(&self.all[group].index)
    }

    pub(super) fn is_other(&self, group: GroupId) -> bool {
        self.is_visible(group) && !self.all[group].is_mandatory
    }

    pub(super) fn is_in_others(&self, cluster: TargetId) -> bool {
        self.listing(cluster).any(|group| self.is_other(group))
    }

    pub(super) fn listing(&self, cluster: TargetId) -> impl Iterator<Item = GroupId> {
        self.memberships[cluster].iter().copied()
    }

    /// The first visible group that lists the cluster.
    pub fn group_of(&self, cluster: TargetId) -> Option<GroupId> {
        self.listing(cluster).find(|group| self.is_visible(*group))
    }

    pub fn selects(&self, cluster: TargetId) -> bool {
        self.group_of(cluster).is_some()
    }

    pub fn is_mandatory(&self, cluster: TargetId) -> bool {
        self.group_of(cluster)
            .is_some_and(|group| self.all[group].is_mandatory)
    }
}

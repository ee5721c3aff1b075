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
    /// The listed clusters in order, each with its groups. Stored decisions can list one twice.
    members: Vec<(TargetId, SmallVec<[GroupId; 1]>)>,
    distinct_indexes: i64,
}

impl DecisionGroups {
    /// `all` is in order of index.
    pub fn new(all: Vec<DecisionGroup>) -> Self {
        let indexes: BTreeSet<i64> = all.iter().map(|group| group.index).collect();
        let listings = GroupId::each(&all)
            .flat_map(|(id, group)| group.clusters.iter().map(move |cluster| (*cluster, id)));
        let mut listings = Vec::from_iter(listings);
        listings.sort_unstable();
        let members = (listings.chunk_by(|a, b| a.0 == b.0))
            .map(|own| (own[0].0, own.iter().map(|(_, id)| *id).collect()))
            .collect();
        let mut groups = Self {
            all,
            mandatory: Vec::new(),
            others: Vec::new(),
            selected: 0,
            other_clusters: 0,
            members,
            distinct_indexes: indexes.len() as i64,
        };
        let ids = (0..groups.all.len()).map(GroupId);
        groups.mandatory = ids
            .clone()
            .filter(|id| groups.all[*id].is_mandatory)
            .collect();
        groups.others = ids.filter(|id| groups.is_other(*id)).collect();
        groups.selected = groups.listed().filter(|id| groups.selects(*id)).count();
        groups.other_clusters = groups
            .listed()
            .filter(|id| groups.is_in_others(*id))
            .count();
        groups
    }

    /// The clusters of every group, visible or not, in order.
    pub fn listed(&self) -> impl ExactSizeIterator<Item = TargetId> {
        self.members.iter().map(|(cluster, _)| *cluster)
    }

    /// The cluster's place among those that are listed.
    pub(super) fn place(&self, cluster: TargetId) -> Option<usize> {
        match self.members.get(cluster.0) {
            // Most rollouts have one Placement, which lists all of their clusters.
            Some((own, _)) if *own == cluster => Some(cluster.0),
            _ => self.members.binary_search_by_key(&cluster, |it| it.0).ok(),
        }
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
        let member = self.place(cluster).map(|at| &self.members[at]);
        member.into_iter().flat_map(|(_, groups)| groups).copied()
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

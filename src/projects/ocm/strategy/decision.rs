//! Which clusters a strategy rolls out to, and why no others.

use super::groups::GroupId;
use super::tracker::{Round, Tracker};
use crate::engine::{TargetId, TargetStatus};
use crate::projects::ocm::api::rollout_strategy::{StrategyType, size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The size of the window, where there is one.
    pub slots: Option<usize>,
    /// The group at which a walk by group stopped.
    pub group: Option<GroupId>,
    /// Whether the mandatory groups' turn gave the list.
    pub is_mandatory_turn: bool,
    /// The failures that the budget was measured against.
    pub failures: usize,
    pub budget: usize,
    pub halt: Option<Halt>,
    /// The last group whose clusters are listed. In the mandatory turn, `group` may be a later one.
    last_listed: Option<GroupId>,
}

/// Why failures stop a rollout. The one that is hardest to get past comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Halt {
    MandatoryGroupFailed,
    BudgetBreached,
    /// With mandatory groups, a timeout anywhere.
    TimedOut,
}

/// An entry of upstream's `ClustersToRollout`. Each ToApply is written; the others hold a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listed {
    pub cluster: TargetId,
    pub status: TargetStatus,
}

impl Decision {
    fn of(slots: Option<usize>, group: Option<GroupId>, failures: usize, budget: usize) -> Self {
        Self {
            slots,
            group,
            is_mandatory_turn: false,
            failures,
            budget,
            halt: (failures > budget).then_some(Halt::BudgetBreached),
            last_listed: group,
        }
    }

    /// The slots, if they make the list. Otherwise it is made group by group.
    fn window(&self) -> Option<usize> {
        self.slots.filter(|_| !self.is_mandatory_turn)
    }
}

impl Tracker {
    /// There is no decision if a bad value makes the hub skip the strategy.
    pub fn decide(&self) -> Option<Decision> {
        if !self.strategy.is_usable {
            return None;
        }
        self.mandatory_turn()
            .or_else(|| self.after_mandatory_groups())
    }

    /// The turn lasts while any cluster is under way or has timed out, in whatever group.
    fn mandatory_turn(&self) -> Option<Decision> {
        if self.groups.mandatory.is_empty() {
            return None;
        }
        let mut turn = self.group_by_group(true);
        turn.is_mandatory_turn = true;
        let has_timeout = self.totals.timeouts > 0;
        let has_pending = self
            .listed_groups(&turn)
            .any(|it| self.by_group[it].pending() > 0);
        if !has_pending && self.totals.under_way == 0 && !has_timeout {
            return None;
        }
        if turn.halt.is_some() {
            turn.halt = Some(Halt::MandatoryGroupFailed);
        } else if let Some(rest) = self.after_mandatory_groups() {
            // Not part of the decision: it tells which budget the failures count against.
            turn.halt = rest.halt.or(has_timeout.then_some(Halt::TimedOut));
            (turn.failures, turn.budget, turn.slots) = (rest.failures, rest.budget, rest.slots);
            turn.group = rest.group.filter(|_| rest.halt.is_some()).or(turn.group);
        }
        Some(turn)
    }

    fn after_mandatory_groups(&self) -> Option<Decision> {
        let (strategy, clusters) = (&self.strategy, self.groups.other_clusters);
        let (slots, budget) = match strategy.kind {
            StrategyType::All => (clusters, clusters),
            StrategyType::Progressive => (
                size(&strategy.max_concurrency, clusters, clusters)?,
                size(&strategy.max_failures, self.groups.selected, 0)?,
            ),
            StrategyType::ProgressivePerGroup => return Some(self.group_by_group(false)),
        };
        Some(Decision::of(
            Some(slots),
            None,
            self.totals.failures,
            budget,
        ))
    }

    fn round(&self, are_mandatory: bool) -> (&Round, &[GroupId]) {
        match are_mandatory {
            true => (&self.mandatory, &self.groups.mandatory),
            false => (&self.others, &self.groups.others),
        }
    }

    /// Goes on to the next group while the list holds no more clusters than have failed so far.
    ///
    /// A group that is not open adds nothing to the list and only makes going on easier, so past
    /// the first group the walk can stop only at open ones.
    fn group_by_group(&self, are_mandatory: bool) -> Decision {
        let (round, groups) = self.round(are_mandatory);
        // Clusters under way count from any group, not only from those that are walked.
        let mut listed = self.totals.under_way;
        let mut last = None;
        for &group in groups
            .first()
            .into_iter()
            .chain(&round.open)
            .chain(groups.last())
        {
            if last.replace(group) == Some(group) {
                continue;
            }
            let tally = &self.by_group[group];
            listed += tally.pending();
            let later = round.failures_by_group.range(GroupId(group.0 + 1)..);
            let failed_so_far = round.failures - later.map(|(_, count)| count).sum::<usize>();
            if listed > failed_so_far || tally.failures > self.budget_of(group) {
                break;
            }
        }
        let failures = last.map_or(0, |group| self.by_group[group].failures);
        let budget = last.map_or(0, |group| self.budget_of(group));
        Decision::of(None, last, failures, budget)
    }

    /// The open groups that the walk got to.
    fn listed_groups(&self, decision: &Decision) -> impl Iterator<Item = GroupId> {
        let open = self
            .round(decision.is_mandatory_turn)
            .0
            .open
            .iter()
            .copied();
        open.take_while(|group| Some(*group) <= decision.last_listed)
    }

    fn clusters_of_listed_groups(&self, decision: &Decision) -> impl Iterator<Item = TargetId> {
        let groups = self.listed_groups(decision);
        groups.flat_map(|it| &self.groups.all[it].clusters).copied()
    }

    /// The clusters on the list that do not have the current revision yet.
    pub fn starting(&self, decision: &Decision) -> Vec<TargetId> {
        match decision.window() {
            Some(_) if self.totals.failures > decision.budget => Vec::new(),
            Some(slots) => {
                let free = slots.saturating_sub(self.totals.active);
                self.vacant.iter().take(free).copied().collect()
            }
            None => {
                let groups = self.listed_groups(decision);
                let vacant = groups.flat_map(|group| &self.by_group[group].vacant);
                vacant.copied().collect()
            }
        }
    }

    /// The list can be long, so it is no part of the decision.
    pub fn list(&self, decision: &Decision) -> Vec<Listed> {
        let to_apply = |cluster| Listed {
            cluster,
            status: TargetStatus::ToApply,
        };
        if let Some(slots) = decision.window() {
            let mut list = self.slot_holders(slots, decision.budget);
            list.extend(self.starting(decision).into_iter().map(to_apply));
            return list;
        }
        let mut list = self.slot_holders(usize::MAX, usize::MAX);
        list.retain(|listed| listed.status != TargetStatus::ToApply);
        let is_pending = |cluster: &TargetId| {
            matches!(self.status(*cluster), None | Some(TargetStatus::ToApply))
        };
        let clusters = self.clusters_of_listed_groups(decision);
        list.extend(clusters.filter(is_pending).map(to_apply));
        list
    }

    /// The clusters that have an entry, and that are on the list as ToApply.
    pub fn due(&self, decision: &Decision) -> Vec<TargetId> {
        let mut listed: Vec<TargetId> = match decision.window() {
            Some(slots) => {
                let holders = self.slot_holders(slots, decision.budget).into_iter();
                holders.map(|listed| listed.cluster).collect()
            }
            None => self.clusters_of_listed_groups(decision).collect(),
        };
        listed.retain(|cluster| self.status(*cluster) == Some(TargetStatus::ToApply));
        listed
    }

    /// The clusters that hold a slot, by name. A ToApply entry is left out once the failures
    /// before it have spent the budget.
    fn slot_holders(&self, slots: usize, budget: usize) -> Vec<Listed> {
        let mut list = Vec::new();
        let mut failures = 0;
        for &cluster in &self.notable {
            for standing in self.standings(cluster) {
                if list.len() >= slots {
                    return list;
                }
                let status = standing.status;
                if standing.is_active && (status != TargetStatus::ToApply || failures <= budget) {
                    list.push(Listed { cluster, status });
                }
                failures += usize::from(status.is_failure());
            }
        }
        list
    }
}

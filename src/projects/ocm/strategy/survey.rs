//! What failures do to one strategy's clusters, in a ManifestWorkReplicaSet or in an add-on.

use super::decision::{Decision, Halt};
use super::groups::DecisionGroups;
use crate::engine::{RowId, State, TargetStatus};
use crate::projects::ocm::api::rollout_strategy::{RolloutStrategy, StrategyType};

/// A strategy, with the rows of the clusters that it stages.
pub struct Survey<'s, Reason, Detail> {
    pub strategy: &'s RolloutStrategy,
    pub groups: &'s DecisionGroups,
    /// What the strategy decides once the next wave is out.
    pub decision: Decision,
    pub rows: Vec<(RowId, &'s State<Reason, Detail>)>,
}

impl<Reason, Detail> Survey<'_, Reason, Detail> {
    pub fn has_queue(&self) -> bool {
        self.rows.iter().any(|(_, row)| row.is_queued())
    }

    pub fn failed(&self) -> Vec<RowId> {
        self.select(|row| row.status.is_failure())
    }

    pub fn select(&self, wanted: impl Fn(&State<Reason, Detail>) -> bool) -> Vec<RowId> {
        let rows = self.rows.iter().filter(|(_, row)| wanted(row));
        rows.map(|(id, _)| *id).collect()
    }

    /// Why the strategy keeps its queue waiting, and the failed clusters that are the reason.
    pub fn halt(&self) -> Option<(Halt, Vec<RowId>)> {
        let halt = self.decision.halt.filter(|_| self.has_queue())?;
        let group = (self.decision.group).map_or(&[][..], |it| &self.groups.all[it].clusters);
        let in_group =
            self.select(|row| row.status.is_failure() && group.binary_search(&row.id).is_ok());
        let is_per_group = self.strategy.kind == StrategyType::ProgressivePerGroup;
        let rows = match halt {
            Halt::MandatoryGroupFailed => in_group,
            Halt::BudgetBreached if is_per_group && !in_group.is_empty() => in_group,
            Halt::BudgetBreached => self.failed(),
            Halt::TimedOut => self.select(|row| row.status == TargetStatus::TimeOut),
        };
        Some((halt, rows))
    }
}

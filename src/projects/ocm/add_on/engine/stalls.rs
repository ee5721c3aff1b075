//! What holds an add-on's rollout, from root causes to symptoms.

use jiff::Timestamp;

use super::{AddOnEngine, ClusterState, Config, EntryId, Mode, PlacementState, Presence};
use crate::engine::{Effect, Progress, RowId, Stall, Step, TargetId, TargetStatus};
use crate::projects::ocm::add_on::vocabulary::Reason;
use crate::projects::ocm::strategy::{Halt, StrategyType, Survey};

#[derive(Debug)]
pub enum Obstacle {
    ManagerDown,
    SelfManaged,
    PlacementMissing(EntryId),
    BadGroupIndex(EntryId),
    BadStrategy(EntryId),
    NoClusters,
    EmptyHash(Config),
    OwnConfigUnsupported,
    NoManagedCluster,
    /// Later entries have taken these clusters out of groups that the entry waits for.
    Overlap(EntryId, Vec<TargetId>),
    Halted(EntryId, Halt),
    ApplyFailed,
    FailedHoldsSlot(EntryId),
    SoakNeverEnds,
    Unreachable,
    Silent,
    CannotGo,
    Tolerated,
    AgentUnavailable,
}

pub fn all(step: &Step<'_, AddOnEngine>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
    let search = Search {
        engine: &step.after,
        targets,
    };
    let mut stalls = Vec::new();
    if step.after.setup.mode != Mode::Deleting {
        stalls.extend(search.of_manager());
        stalls.extend(search.of_spec());
        stalls.extend(search.of_entries());
        stalls.extend(search.of_clusters());
        stalls.extend(search.other_failures(&stalls));
    }
    let is_slow_to_go = |it: &ClusterState| match it.progress {
        Progress::Released { .. } => it.is_overdue,
        progress => progress == Progress::Silent && it.reason == Reason::Terminating,
    };
    let rows = RowId::select(targets, is_slow_to_go);
    let effect = Effect::Blocks.only_if(rows.iter().any(|row| targets[*row].is_selected()));
    stalls.extend(Stall::on(rows, Obstacle::CannotGo, effect));
    stalls
}

impl AddOnEngine {
    /// An entry has no survey if the hub cannot use its strategy.
    pub fn survey<'s>(
        &'s self,
        id: EntryId,
        targets: &'s [ClusterState],
    ) -> Option<Survey<'s, Reason, Option<Timestamp>>> {
        let rows =
            RowId::each(targets).filter(|(_, it)| self.setup.clusters[it.id].entry == Some(id));
        Some(Survey {
            strategy: &self.setup.entries[id].strategy,
            groups: &self.setup.entries[id].groups,
            decision: self.decision(id)?,
            rows: rows.collect(),
        })
    }
}

struct Search<'s> {
    engine: &'s AddOnEngine,
    targets: &'s [ClusterState],
}

impl Search<'_> {
    fn with_reason(&self, reason: Reason) -> Vec<RowId> {
        RowId::select(self.targets, |it| it.reason == reason)
    }

    fn of_entry(&self, entry: EntryId, wanted: impl Fn(&ClusterState) -> bool) -> Vec<RowId> {
        let clusters = &self.engine.setup.clusters;
        RowId::select(self.targets, |it| {
            clusters[it.id].entry == Some(entry) && wanted(it)
        })
    }

    fn of_manager(&self) -> Option<Stall<Obstacle>> {
        let has_queue = self.targets.iter().any(ClusterState::is_queued);
        match self.engine.setup.mode {
            Mode::ManagerDown => Some(Stall::new(Obstacle::ManagerDown, Effect::Halts)),
            Mode::SelfManaged => Some(Stall::new(
                Obstacle::SelfManaged,
                Effect::Blocks.only_if(has_queue),
            )),
            Mode::Running | Mode::Deleting => None,
        }
    }

    fn of_spec(&self) -> Vec<Stall<Obstacle>> {
        let setup = &self.engine.setup;
        let mut stalls = Vec::new();
        for (id, entry) in EntryId::each(&setup.entries) {
            let obstacle = match entry.placement {
                PlacementState::Missing => Some(Obstacle::PlacementMissing(id)),
                PlacementState::BadIndex => Some(Obstacle::BadGroupIndex(id)),
                PlacementState::Known | PlacementState::Unknown => None,
            };
            let bad_strategy = self
                .engine
                .decision(id)
                .is_none()
                .then_some(Obstacle::BadStrategy(id));
            let obstacles = obstacle.into_iter().chain(bad_strategy);
            stalls.extend(obstacles.map(|it| Stall::new(it, Effect::Halts)));
        }
        if setup.installs && setup.is_known() && !self.targets.iter().any(ClusterState::is_selected)
        {
            stalls.push(Stall::new(Obstacle::NoClusters, Effect::Blocks));
        }
        for config in &setup.unhashed {
            let wants = |it: &ClusterState| {
                it.is_selected() && setup.clusters[it.id].wanted.all().contains(config)
            };
            let rows = RowId::select(self.targets, wants);
            let effect = Effect::Blocks.only_if(!rows.is_empty());
            stalls.push(Stall::new(Obstacle::EmptyHash(*config), effect).about(rows));
        }
        let mut rows = self.with_reason(Reason::ConfigUnsupported);
        rows.retain(|row| !stalls.iter().any(|it| it.rows.binary_search(row).is_ok()));
        stalls.extend(Stall::on(
            rows,
            Obstacle::OwnConfigUnsupported,
            Effect::Blocks,
        ));
        let mut rows = self.with_reason(Reason::NotInstalled);
        rows.retain(|row| setup.clusters[self.targets[*row].id].presence == Presence::Impossible);
        stalls.extend(Stall::on(rows, Obstacle::NoManagedCluster, Effect::Blocks));
        stalls
    }

    fn of_entries(&self) -> Vec<Stall<Obstacle>> {
        let mut stalls = Vec::new();
        for (id, _) in EntryId::each(&self.engine.setup.entries) {
            let has_queue = !self.of_entry(id, ClusterState::is_queued).is_empty();
            let taken = self.taken_from_groups(id);
            if !taken.is_empty() {
                let effect = Effect::Delays.only_if(has_queue);
                stalls.push(Stall::new(Obstacle::Overlap(id, taken), effect));
            }
            let survey = self.engine.survey(id, self.targets);
            if let Some((halt, rows)) = survey.and_then(|it| it.halt()) {
                stalls.push(Stall::new(Obstacle::Halted(id, halt), Effect::Blocks).about(rows));
            }
        }
        stalls
    }

    /// The clusters of the entry's groups that a later entry has won. The group that goes last
    /// holds no other back, so it does not count.
    fn taken_from_groups(&self, id: EntryId) -> Vec<TargetId> {
        let setup = &self.engine.setup;
        let (strategy, groups) = (&setup.entries[id].strategy, &setup.entries[id].groups);
        let mut walked = groups.mandatory.clone();
        if strategy.kind == StrategyType::ProgressivePerGroup {
            walked.extend(&groups.others);
        }
        if strategy.kind == StrategyType::ProgressivePerGroup || groups.others.is_empty() {
            walked.pop();
        }
        let clusters = walked.iter().flat_map(|group| &groups.all[*group].clusters);
        let taken = clusters.filter(|it| setup.clusters[**it].entry.is_some_and(|it| it != id));
        taken.copied().collect()
    }

    fn of_clusters(&self) -> Vec<Stall<Obstacle>> {
        let on = |reason, obstacle, effect| Stall::on(self.with_reason(reason), obstacle, effect);
        let mut stalls = Vec::from_iter(on(
            Reason::ApplyFailed,
            Obstacle::ApplyFailed,
            Effect::Blocks,
        ));
        for (id, entry) in EntryId::each(&self.engine.setup.entries) {
            let holds = |it: &ClusterState| {
                it.reason == Reason::ApplyFailed && it.status == TargetStatus::Progressing
            };
            if entry.strategy.is_staged() && !self.of_entry(id, ClusterState::is_queued).is_empty()
            {
                let obstacle = Obstacle::FailedHoldsSlot(id);
                stalls.extend(Stall::on(self.of_entry(id, holds), obstacle, Effect::None));
            }
        }
        let soaks_for_ever = |it: &ClusterState| {
            it.status == TargetStatus::Succeeded
                && matches!(it.progress, Progress::Stopped | Progress::Silent)
                && (self.engine.observed(it.id)).is_some_and(|it| it.since == super::NEVER)
        };
        let rows = RowId::select(self.targets, soaks_for_ever);
        stalls.extend(Stall::on(rows, Obstacle::SoakNeverEnds, Effect::Delays));
        stalls.extend(on(
            Reason::ClusterUnavailable,
            Obstacle::Unreachable,
            Effect::Delays,
        ));
        stalls.extend(on(Reason::AgentSilent, Obstacle::Silent, Effect::Delays));
        stalls
    }

    /// The failures that halt nothing.
    fn other_failures(&self, earlier: &[Stall<Obstacle>]) -> Vec<Stall<Obstacle>> {
        let is_halted = |entry| {
            let mut obstacles = earlier.iter().map(|stall| &stall.kind);
            obstacles.any(|it| matches!(it, Obstacle::Halted(id, _) if Some(*id) == entry))
        };
        let clusters = &self.engine.setup.clusters;
        let tolerated = RowId::select(self.targets, |it| {
            it.status.is_failure() && !is_halted(clusters[it.id].entry)
        });
        let unavailable = RowId::select(self.targets, |it| {
            it.reason == Reason::AgentUnavailable
                || (it.reason == Reason::AgentStarting && it.progress == Progress::Silent)
        });
        let stalls = [
            Stall::on(tolerated, Obstacle::Tolerated, Effect::Delays),
            Stall::on(unavailable, Obstacle::AgentUnavailable, Effect::Delays),
        ];
        stalls.into_iter().flatten().collect()
    }
}

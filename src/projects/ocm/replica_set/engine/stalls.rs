//! What holds a ManifestWorkReplicaSet, or would.

use std::collections::HashSet;

use super::pass::Why;
use super::setup::{Mode, Null, RefId, RefSetup};
use super::state::{RefOutcome, ReplicaSetEngine};
use super::targets::ClusterState;
use crate::engine::{Effect, Progress, RowId, Stall, Step, TargetId, TargetStatus, Verb};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::projects::ocm::strategy;
use crate::projects::ocm::strategy::{GroupId, Halt, StrategyType, Tracker};

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    OwnerLabelTooLong,
    ControllerDown,
    GateOff,
    WorksRefused,
    NoRefs,
    BadGroupIndex(RefId),
    RefSkipped(RefId),
    /// `deleted` lose their works first, as their ref is gone.
    PlacementMissing {
        reference: RefId,
        deleted: Vec<TargetId>,
    },
    PlacementEmpty {
        reference: RefId,
        deleted: Vec<TargetId>,
    },
    /// `repeated` names a Placement a second time.
    Overlap {
        repeated: Option<RefId>,
        shared: Vec<TargetId>,
    },
    /// `looping` are updated without end.
    Null {
        null: Null,
        looping: Vec<TargetId>,
    },
    MandatoryGroupFailed(RefId),
    BudgetBreached {
        reference: RefId,
        is_of_group: bool,
    },
    TimeoutHalts(RefId),
    FailedHoldsSlot(RefId),
    /// The strategy allows failures, and yet one would hold it.
    CannotTolerate(RefId),
    ApplyFailed,
    Frozen,
    RuleError,
    Unreachable,
    RemovalUnreachable,
    Silent,
    RemovalSilent,
    NoProgressingRule {
        has_stages: bool,
    },
    Tolerated(RefId),
    NeverHealthy(RefId),
    GroupIndexGap {
        reference: RefId,
        hidden: Vec<TargetId>,
    },
}

struct Search<'s> {
    step: &'s Step<'s, ReplicaSetEngine>,
    targets: &'s [ClusterState],
    found: Vec<Stall<Obstacle>>,
}

pub fn stalls(step: &Step<'_, ReplicaSetEngine>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
    let mut search = Search {
        step,
        targets,
        found: Vec::new(),
    };
    if step.before.setup.mode == Mode::Deleting {
        search.clusters();
        return search.found;
    }
    search.controller();
    search.placements();
    if step.before.setup.is_refused {
        search.add(Obstacle::WorksRefused, Effect::Halts);
    }
    search.endless_writes();
    let unhalted = search.halts();
    search.clusters();
    search.health_rule();
    search.failures(&unhalted);
    search.hidden_groups();
    if step.before.setup.mode != Mode::GateOff && has_had_every_turn(step, targets) {
        search
            .found
            .iter_mut()
            .for_each(|stall| stall.effect = Effect::None);
    }
    search.found
}

/// Once every cluster has had its turn, and the outcome is known, there is nothing left to hold.
fn has_had_every_turn(step: &Step<'_, ReplicaSetEngine>, targets: &[ClusterState]) -> bool {
    let selected = || targets.iter().filter(|target| target.is_selected());
    let has_outcome =
        selected().all(|target| target.is_done()) || selected().any(|target| target.has_failed());
    step.before
        .setup
        .refs
        .iter()
        .all(|reference| reference.placement.is_some())
        && !step.wave.never_settles
        && selected().next().is_some()
        && !selected().any(|target| target.is_queued() || target.is_in_flight())
        && has_outcome
}

/// Whether a ref takes more than one wave, which its strategy tells wherever the clusters are known.
pub fn has_stages(step: &Step<'_, ReplicaSetEngine>, reference: &RefSetup) -> bool {
    const MANY: usize = 1_000_000;
    let (strategy, groups) = (&reference.strategy, &reference.groups);
    if !strategy.is_staged() {
        return false;
    }
    if reference.is_known() && groups.selected > 0 {
        let fresh = Tracker::new(
            strategy.clone(),
            groups.clone(),
            (step.before.works.len(), step.now),
            |_| None,
        );
        if let Some(decision) = fresh.decide() {
            return fresh.starting(&decision).len() < groups.selected;
        }
    }
    strategy.kind == StrategyType::ProgressivePerGroup
        || !strategy.mandatory.is_empty()
        || strategy::size(&strategy.max_concurrency, MANY, MANY) != Some(MANY)
}

impl Search<'_> {
    fn add(&mut self, obstacle: Obstacle, effect: Effect) {
        self.found.push(Stall::new(obstacle, effect));
    }

    fn add_on(
        &mut self,
        wanted: impl Fn(&ClusterState) -> bool,
        obstacle: Obstacle,
        effect: Effect,
    ) {
        self.found.extend(Stall::on(
            RowId::select(self.targets, wanted),
            obstacle,
            effect,
        ));
    }

    fn deleted(&self, why: Why, reference: Option<RefId>) -> Vec<TargetId> {
        let writes = self
            .step
            .wave
            .writes
            .iter()
            .filter(|write| (write.cause.why, write.cause.reference) == (why, reference));
        writes.filter_map(|write| write.target()).collect()
    }

    /// What keeps a pass from getting through its refs.
    fn controller(&mut self) {
        let setup = &self.step.before.setup;
        match setup.mode {
            Mode::OwnerLabelTooLong => self.add(Obstacle::OwnerLabelTooLong, Effect::Halts),
            Mode::ControllerDown => self.add(Obstacle::ControllerDown, Effect::Halts),
            Mode::GateOff => self.add(Obstacle::GateOff, Effect::Halts),
            Mode::Running | Mode::Deleting => {}
        }
        if setup.refs.is_empty() {
            self.add(Obstacle::NoRefs, Effect::Halts);
        }
        for (id, reference) in setup.each_ref() {
            if reference
                .placement
                .is_some_and(|placement| placement.has_bad_index)
            {
                if reference.first == id {
                    self.add(Obstacle::BadGroupIndex(id), Effect::Halts);
                }
            } else if matches!(
                self.step.after.last_pass.get(id.0),
                Some(RefOutcome::Skipped)
            ) {
                self.add(Obstacle::RefSkipped(id), Effect::Halts);
            }
        }
    }

    fn placements(&mut self) {
        let setup = &self.step.before.setup;
        for (id, _) in setup
            .distinct_refs()
            .filter(|(_, reference)| reference.placement.is_none())
        {
            let deleted = self.deleted(Why::RefRemoved, None);
            self.add(
                Obstacle::PlacementMissing {
                    reference: id,
                    deleted,
                },
                Effect::Halts,
            );
        }
        let selects_nothing = setup
            .refs
            .iter()
            .all(|reference| reference.groups.selected == 0);
        for (id, reference) in setup.distinct_refs() {
            if reference.is_known()
                && reference.groups.selected == 0
                && hidden_clusters(reference).is_empty()
            {
                let deleted = self.deleted(Why::LeftPlacement, Some(id));
                self.add(
                    Obstacle::PlacementEmpty {
                        reference: id,
                        deleted,
                    },
                    Effect::Blocks.only_if(selects_nothing),
                );
            }
        }
    }

    /// What makes the controller write the same works again and again.
    fn endless_writes(&mut self) {
        let (engine, wave) = (self.step.before, &self.step.wave);
        let repeated = engine
            .setup
            .each_ref()
            .find(|(id, reference)| reference.first != *id)
            .map(|(id, _)| id);
        let shared = engine.overlap();
        if repeated.is_some() || !shared.is_empty() {
            self.add(
                Obstacle::Overlap { repeated, shared },
                Effect::Blocks.only_if(wave.never_settles),
            );
        }
        if let Some(null) = engine.setup.null {
            let is_stored = null == Null::Stored;
            let updates = wave
                .writes
                .iter()
                .filter(|write| is_stored && wave.never_settles && write.verb == Verb::Update);
            let looping: Vec<TargetId> = updates.filter_map(|write| write.target()).collect();
            let has_outdated = self
                .targets
                .iter()
                .any(|target| target.reason == Reason::Outdated);
            let effect = Effect::Blocks.only_if(!looping.is_empty() || (is_stored && has_outdated));
            self.add(Obstacle::Null { null, looping }, effect);
        }
    }

    /// Returns the refs that no failure holds.
    fn halts(&mut self) -> Vec<RefId> {
        let (mut unhalted, first) = (Vec::new(), self.found.len());
        for (id, reference) in self.step.before.setup.distinct_refs() {
            if let Some(stall) = self.halt(id, reference) {
                self.found.push(stall);
                continue;
            }
            unhalted.push(id);
            let strategy = &reference.strategy;
            let keeps_slot =
                strategy.kind == StrategyType::Progressive && strategy.deadline.is_none();
            if strategy.tolerates_failures() && (keeps_slot || !strategy.mandatory.is_empty()) {
                self.add(Obstacle::CannotTolerate(id), Effect::None);
            }
        }
        // Of several refs, the one that is hardest to get past comes first.
        self.found[first..].sort_by_key(|stall| match stall.kind {
            Obstacle::MandatoryGroupFailed(_) => 0,
            Obstacle::BudgetBreached { .. } => 1,
            Obstacle::TimeoutHalts(_) => 2,
            _ => 3,
        });
        unhalted
    }

    fn halt(&self, id: RefId, reference: &RefSetup) -> Option<Stall<Obstacle>> {
        let decision = self.step.after.decision(id)?;
        let is_own = |target: &ClusterState| target.detail.reference == Some(id);
        let failed = |also: &dyn Fn(&ClusterState) -> bool| {
            RowId::select(self.targets, |target| {
                is_own(target) && target.status.is_failure() && also(target)
            })
        };
        let all_failed = failed(&|_| true);
        if all_failed.is_empty()
            || !self
                .targets
                .iter()
                .any(|target| is_own(target) && target.is_queued())
        {
            return None;
        }
        let group = decision
            .group
            .map_or(&[][..], |group| &reference.groups.all[group].clusters);
        let in_group = failed(&|target| group.binary_search(&target.id).is_ok());
        let is_per_group = reference.strategy.kind == StrategyType::ProgressivePerGroup;
        let (obstacle, rows) = match decision.halt {
            Some(Halt::MandatoryGroupFailed) => (Obstacle::MandatoryGroupFailed(id), in_group),
            Some(Halt::BudgetBreached) => {
                let is_of_group = is_per_group && !in_group.is_empty();
                (
                    Obstacle::BudgetBreached {
                        reference: id,
                        is_of_group,
                    },
                    if is_of_group { in_group } else { all_failed },
                )
            }
            Some(Halt::TimedOut) => (
                Obstacle::TimeoutHalts(id),
                failed(&|target| target.status == TargetStatus::TimeOut),
            ),
            // A walk by group passes the failures that it tolerates, unless they lie ahead of it.
            None if is_per_group
                && !decision.is_mandatory_turn
                && !self.step.is_still(self.targets) =>
            {
                return None;
            }
            None => {
                let listed: HashSet<TargetId> = self
                    .step
                    .after
                    .list(id)
                    .iter()
                    .map(|listed| listed.cluster)
                    .collect();
                let holders = failed(&|target| {
                    target.status == TargetStatus::Failed && listed.contains(&target.id)
                });
                return Stall::on(holders, Obstacle::FailedHoldsSlot(id), Effect::Delays);
            }
        };
        Some(Stall::new(obstacle, Effect::Blocks).about(rows))
    }

    /// Trouble on single clusters that the hub's own status does not show.
    fn clusters(&mut self) {
        let is_going = |target: &ClusterState| !target.is_selected();
        self.add_on(
            |target| target.reason == Reason::ApplyFailed,
            Obstacle::ApplyFailed,
            Effect::Blocks,
        );
        self.add_on(
            |target| target.reason == Reason::Frozen,
            Obstacle::Frozen,
            Effect::Blocks,
        );
        self.add_on(
            |target| target.reason == Reason::RuleError,
            Obstacle::RuleError,
            Effect::None,
        );
        self.add_on(
            |target| target.reason == Reason::ClusterUnavailable,
            Obstacle::Unreachable,
            Effect::Delays,
        );
        self.add_on(
            |target| is_going(target) && target.is_unreachable,
            Obstacle::RemovalUnreachable,
            Effect::None,
        );
        self.add_on(
            |target| target.progress == Progress::Silent,
            Obstacle::Silent,
            Effect::Delays,
        );
        self.add_on(
            |target| is_going(target) && !target.is_unreachable && target.is_overdue,
            Obstacle::RemovalSilent,
            Effect::None,
        );
    }

    fn health_rule(&mut self) {
        let engine = self.step.before;
        if engine.release.reads_progressing() && !engine.setup.rules.progressing {
            let has_stages = engine
                .setup
                .refs
                .iter()
                .any(|reference| has_stages(self.step, reference));
            let holders = RowId::select(self.targets, |target| {
                has_stages && target.reason == Reason::NoHealthRule
            });
            let stall = Stall::new(
                Obstacle::NoProgressingRule { has_stages },
                Effect::Blocks.only_if(has_stages),
            );
            self.found.push(stall.about(holders));
        }
    }

    fn failures(&mut self, unhalted: &[RefId]) {
        for (id, _) in self.step.before.setup.distinct_refs() {
            let is_own = |target: &ClusterState| target.detail.reference == Some(id);
            if unhalted.contains(&id) {
                self.add_on(
                    |target| is_own(target) && target.status.is_failure(),
                    Obstacle::Tolerated(id),
                    Effect::None,
                );
            }
            let never_ends = |target: &ClusterState| {
                target.reason == Reason::Progressing && !target.is_in_flight()
            };
            self.add_on(
                |target| is_own(target) && never_ends(target),
                Obstacle::NeverHealthy(id),
                Effect::Delays,
            );
        }
    }

    fn hidden_groups(&mut self) {
        for (id, reference) in self
            .step
            .before
            .setup
            .distinct_refs()
            .filter(|(_, reference)| reference.is_known())
        {
            let hidden = hidden_clusters(reference);
            if !hidden.is_empty() {
                let holds = self.step.wave.never_settles || reference.groups.selected == 0;
                self.add(
                    Obstacle::GroupIndexGap {
                        reference: id,
                        hidden,
                    },
                    Effect::Blocks.only_if(holds),
                );
            }
        }
    }
}

/// Those in groups that lie past a gap in the indexes.
fn hidden_clusters(reference: &RefSetup) -> Vec<TargetId> {
    let hidden =
        GroupId::each(&reference.groups.all).filter(|(id, _)| !reference.groups.is_visible(*id));
    hidden
        .flat_map(|(_, group)| &group.clusters)
        .copied()
        .collect()
}

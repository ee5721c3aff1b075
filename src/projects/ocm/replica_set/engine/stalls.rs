//! What holds a ManifestWorkReplicaSet, or would.

use std::collections::HashSet;

use super::pass::Why;
use super::setup::{Mode, Null, RefSetup};
use super::state::ReplicaSetEngine;
use super::targets::{ClusterState, Detail};
use super::work::RefId;
use crate::engine::{Effect, Progress, RowId, Stall, Step, TargetId, TargetStatus, Verb};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::projects::ocm::strategy;
use crate::projects::ocm::strategy::{GroupId, Halt, StrategyType, Survey, Tracker};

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
    Halted(RefId, Halt),
    FailedHoldsSlot(RefId),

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
        let fresh = Tracker::new(strategy.clone(), groups.clone(), step.now, |_| None);
        if let Some(decision) = fresh.decide() {
            return fresh.starting(&decision).len() < groups.selected;
        }
    }
    strategy.kind == StrategyType::ProgressivePerGroup
        || !strategy.mandatory.is_empty()
        || strategy::size(&strategy.max_concurrency, MANY, MANY) != Some(MANY)
}

impl ReplicaSetEngine {
    /// A ref has no survey if the last pass made no decision for it.
    pub fn survey<'s>(
        &'s self,
        id: RefId,
        targets: &'s [ClusterState],
    ) -> Option<Survey<'s, Reason, Detail>> {
        let rows = RowId::each(targets).filter(|(_, it)| it.detail.reference == Some(id));
        Some(Survey {
            strategy: &self.setup.refs[id].strategy,
            groups: &self.setup.refs[id].groups,
            decision: *self.decision(id)?,
            rows: rows.collect(),
        })
    }
}

impl Search<'_> {
    fn add(&mut self, obstacle: Obstacle, effect: Effect) {
        self.found.push(Stall::new(obstacle, effect));
    }

    fn add_where(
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

    fn add_with(&mut self, reason: Reason, obstacle: Obstacle, effect: Effect) {
        self.add_where(|it| it.reason == reason, obstacle, effect);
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
            } else if matches!(self.step.after.last_pass.get(id.0), Some(None)) {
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
        let failed = self.targets.iter().filter(|it| it.status.is_failure());
        let failing = HashSet::<_>::from_iter(failed.filter_map(|it| it.detail.reference));
        for (id, _) in self.step.before.setup.distinct_refs() {
            match failing.contains(&id).then(|| self.halt(id)).flatten() {
                Some(stall) => self.found.push(stall),
                None => unhalted.push(id),
            }
        }
        // Of several refs, the one that is hardest to get past comes first.
        self.found[first..].sort_by_key(|stall| match stall.kind {
            Obstacle::Halted(_, halt) => (0, Some(halt)),
            _ => (1, None),
        });
        unhalted
    }

    fn halt(&self, id: RefId) -> Option<Stall<Obstacle>> {
        let survey = self.step.after.survey(id, self.targets);
        let survey = survey.filter(|it| it.has_queue() && !it.failed().is_empty())?;
        if let Some((halt, rows)) = survey.halt() {
            // A corrected release that is starting lifts the halt by itself.
            if rows.iter().all(|row| self.targets[*row].is_in_flight()) {
                return None;
            }
            return Some(Stall::new(Obstacle::Halted(id, halt), Effect::Blocks).about(rows));
        }
        // A walk by group passes the failures that it tolerates, unless they lie ahead of it.
        if survey.strategy.kind == StrategyType::ProgressivePerGroup
            && !survey.decision.is_mandatory_turn
            && !self.step.is_still(self.targets)
        {
            return None;
        }
        let listed = HashSet::<_>::from_iter(self.step.after.list(id).iter().map(|it| it.cluster));
        let holders =
            survey.select(|it| it.status == TargetStatus::Failed && listed.contains(&it.id));
        Stall::on(holders, Obstacle::FailedHoldsSlot(id), Effect::Delays)
    }

    /// Trouble on single clusters that the hub's own status does not show.
    fn clusters(&mut self) {
        self.add_with(Reason::ApplyFailed, Obstacle::ApplyFailed, Effect::Blocks);
        self.add_with(Reason::Frozen, Obstacle::Frozen, Effect::Blocks);
        self.add_with(Reason::RuleError, Obstacle::RuleError, Effect::None);
        self.add_with(
            Reason::ClusterUnavailable,
            Obstacle::Unreachable,
            Effect::Delays,
        );
        let leaves_unreachable = |it: &ClusterState| !it.is_selected() && it.is_unreachable;
        self.add_where(
            leaves_unreachable,
            Obstacle::RemovalUnreachable,
            Effect::None,
        );
        let is_silent = |it: &ClusterState| it.progress == Progress::Silent;
        self.add_where(is_silent, Obstacle::Silent, Effect::Delays);
        let leaves_late =
            |it: &ClusterState| !it.is_selected() && !it.is_unreachable && it.is_overdue;
        self.add_where(leaves_late, Obstacle::RemovalSilent, Effect::None);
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
                self.add_where(
                    |target| is_own(target) && target.status.is_failure() && !target.is_in_flight(),
                    Obstacle::Tolerated(id),
                    Effect::None,
                );
            }
            let never_ends = |target: &ClusterState| {
                target.reason == Reason::Progressing && !target.is_in_flight()
            };
            self.add_where(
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

/// The clusters in groups that lie past a gap in the indexes.
fn hidden_clusters(reference: &RefSetup) -> Vec<TargetId> {
    let hidden =
        GroupId::each(&reference.groups.all).filter(|(id, _)| !reference.groups.is_visible(*id));
    hidden
        .flat_map(|(_, group)| &group.clusters)
        .copied()
        .collect()
}

//! Why a Fleet rollout has no wave, read off the engine's budget.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::binding::{Binding, BindingState};
use super::rollout::{Bindings, Budget, Clash, Mode, Resources, RunState};
use super::{ClusterState, PlacementEngine, Reason};
use crate::engine::{Effect, Progress, RowId, Stall, Step, TargetId};
use crate::projects::fleet::api::policy::PlacementType;

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoSnapshot,
    OverridesNotLoaded,
    MissingParts(usize),
    MissingMember(TargetId),
    DuplicateBindings(TargetId),
    DeletingBesideLive(TargetId),
    ScaleToZero,
    /// `holders` are no longer scheduled, and not ready.
    SurgeSlotsHeld {
        holders: Vec<TargetId>,
        queued: Vec<TargetId>,
    },
    MaxUnavailableZero,
    TooFewClusters(Shortfall),
    NoClusterPicked,
    /// `clusters` are not ready, which uses up `max_unavailable`.
    BudgetSpent {
        clusters: Vec<TargetId>,
        max_unavailable: i64,
    },
    NoRoom {
        budget: Budget,
        unready: Vec<TargetId>,
    },
    NotReady,
    /// `is_next` says that the clusters are in the next wave, and not in flight.
    ClusterUnavailable {
        is_next: bool,
    },
    AgentSilent,
    /// The staged update run does not move, or has ended short of some clusters.
    UpdateRun,
    RemovalOverdue,
    WaitingPeriod {
        ends: Option<Timestamp>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub wanted: i64,
    pub scheduled: i64,
    /// Whether other clusters wait for the budget that the missing ones use up.
    pub has_queue: bool,
}

pub fn stalls(step: &Step<'_, PlacementEngine>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
    let setup = &step.before.bindings.setup;
    let mut stalls = Vec::from_iter(of_resources(setup.resources));
    if setup.mode == Mode::Deleting || setup.is_uncertain {
        return stalls;
    }
    if let Some(run) = setup.run {
        return of_run(run, step, targets);
    }
    stalls.extend(of_members(step, targets));
    // A new apply strategy voids every binding's conditions for a moment, which is no stall.
    let engine = if step.after.patched.is_empty() {
        &step.after
    } else {
        step.before
    };
    let diagnosis = Diagnosis {
        bindings: &engine.bindings,
        targets,
        is_still: step.is_still(targets),
    };
    let clash = engine.bindings.clash();
    let could_write = !step.before.awaits_hub() && setup.resources.revision().is_some();
    let main = match clash {
        Some(Clash::BothLive(id)) => {
            Some(Stall::new(Obstacle::DuplicateBindings(id), Effect::Blocks))
        }
        Some(Clash::OneDeleting(id)) => {
            Some(Stall::new(Obstacle::DeletingBesideLive(id), Effect::Delays))
        }
        None if could_write && step.wave.writes.is_empty() => diagnosis.exhausted(),
        None => None,
    };
    let kind = main.as_ref().map(|stall| &stall.kind);
    let names_unready = matches!(
        kind,
        Some(Obstacle::BudgetSpent { .. } | Obstacle::NoRoom { .. })
    );
    stalls.extend(main);
    if !names_unready {
        let unready = diagnosis.unready();
        stalls.extend(Stall::on(unready, Obstacle::NotReady, Effect::Delays));
    }
    if !matches!(clash, Some(Clash::OneDeleting(_))) {
        stalls.extend(removal_overdue(targets));
    }
    let ends = engine
        .bindings
        .all
        .iter()
        .filter_map(|binding| binding.report.waits_until)
        .max();
    stalls.extend(Stall::on(
        rows(targets, Reason::WaitingPeriod),
        Obstacle::WaitingPeriod { ends },
        Effect::None,
    ));
    stalls
}

/// Causes that lie with a member agent, and not with the resources.
fn of_members(step: &Step<'_, PlacementEngine>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
    let written: BTreeSet<_> = step
        .wave
        .writes
        .iter()
        .filter_map(|it| it.target())
        .collect();
    let next = RowId::select(targets, |it| {
        it.is_unreachable && it.is_queued() && written.contains(&it.id)
    });
    let unavailable = |is_next| Obstacle::ClusterUnavailable { is_next };
    let stalls = [
        Stall::on(
            rows(targets, Reason::ClusterUnavailable),
            unavailable(false),
            Effect::Delays,
        ),
        Stall::on(
            rows(targets, Reason::AgentSilent),
            Obstacle::AgentSilent,
            Effect::Delays,
        ),
        Stall::on(next, unavailable(true), Effect::None),
    ];
    stalls.into_iter().flatten().collect()
}

/// A staged update run has no budgets.
fn of_run(
    run: RunState,
    step: &Step<'_, PlacementEngine>,
    targets: &[ClusterState],
) -> Vec<Stall<Obstacle>> {
    let own = |effect| Stall::new(Obstacle::UpdateRun, effect);
    let mut stalls = Vec::from_iter(match run {
        RunState::Failed | RunState::Paused | RunState::AwaitsApproval => Some(own(Effect::Halts)),
        RunState::Succeeded => Stall::on(
            RowId::select(targets, ClusterState::is_queued),
            Obstacle::UpdateRun,
            Effect::Blocks,
        ),
        RunState::Predicted | RunState::Progressing | RunState::Waiting | RunState::Stuck => None,
    });
    stalls.extend(of_members(step, targets));
    let unready = RowId::select(targets, |it| {
        matches!(it.reason, Reason::Failed | Reason::NotReady)
    });
    stalls.extend(Stall::on(unready, Obstacle::NotReady, Effect::Delays));
    stalls.extend(removal_overdue(targets));
    if run == RunState::Stuck {
        stalls.push(own(Effect::Halts));
    }
    let short = shortfall(&step.after.bindings, false);
    if run == RunState::Succeeded && short.scheduled < short.wanted {
        stalls.push(Stall::new(Obstacle::TooFewClusters(short), Effect::Delays));
    }
    stalls
}

fn shortfall(bindings: &Bindings, has_queue: bool) -> Shortfall {
    Shortfall {
        wanted: bindings.budget().wanted,
        scheduled: bindings.scheduled(),
        has_queue,
    }
}

fn rows(targets: &[ClusterState], reason: Reason) -> Vec<RowId> {
    RowId::select(targets, |target| target.reason == reason)
}

fn removal_overdue(targets: &[ClusterState]) -> Option<Stall<Obstacle>> {
    let overdue = RowId::select(targets, |target| {
        target.reason == Reason::Terminating && target.progress == Progress::Silent
    });
    Stall::on(overdue, Obstacle::RemovalOverdue, Effect::Delays)
}

fn of_resources(resources: Resources) -> Option<Stall<Obstacle>> {
    Some(match resources {
        Resources::Resolved(_) | Resources::Unknown => return None,
        Resources::WithoutOverrides(_) => Stall::new(Obstacle::OverridesNotLoaded, Effect::None),
        Resources::NoSnapshot => Stall::new(Obstacle::NoSnapshot, Effect::Blocks),
        Resources::MissingParts(found) => Stall::new(Obstacle::MissingParts(found), Effect::Blocks),
        Resources::MissingMember(cluster) => {
            Stall::new(Obstacle::MissingMember(cluster), Effect::Blocks)
        }
    })
}

/// Finds out why a rolling update writes nothing.
struct Diagnosis<'s> {
    bindings: &'s Bindings,
    targets: &'s [ClusterState],
    is_still: bool,
}

impl Diagnosis<'_> {
    fn unready(&self) -> Vec<RowId> {
        [
            rows(self.targets, Reason::Failed),
            rows(self.targets, Reason::NotReady),
        ]
        .concat()
    }

    fn clusters_not_ready(&self, state: BindingState) -> Vec<TargetId> {
        let is_wanted = |binding: &&Binding| {
            binding.state == state
                && binding.deleted.is_none()
                && !binding.is_ready(self.bindings.now)
        };
        self.bindings
            .all
            .iter()
            .filter(is_wanted)
            .map(|binding| binding.cluster)
            .collect()
    }

    /// Which budget has run out, and what spent it.
    fn exhausted(&self) -> Option<Stall<Obstacle>> {
        let budget = self.bindings.budget();
        let [outdated, leaving, queued] =
            [Reason::Outdated, Reason::AwaitingRemoval, Reason::Queued]
                .map(|reason| rows(self.targets, reason));
        let has_queue = !(outdated.is_empty() && leaving.is_empty() && queued.is_empty());
        let unready_leavers = self.clusters_not_ready(BindingState::Unscheduled);
        let cannot_swap = budget.max_surge <= 0 && !queued.is_empty() && !leaving.is_empty();
        if budget.wanted == 0 && budget.up == 0 && !leaving.is_empty() {
            Stall::on(leaving, Obstacle::ScaleToZero, Effect::Blocks)
        } else if !queued.is_empty() && !unready_leavers.is_empty() {
            let queued = queued.iter().map(|row| self.targets[*row].id).collect();
            Some(Stall::new(
                Obstacle::SurgeSlotsHeld {
                    holders: unready_leavers,
                    queued,
                },
                Effect::Delays,
            ))
        } else if budget.max_unavailable <= 0 && (!outdated.is_empty() || cannot_swap) {
            let effect = if leaving.is_empty() {
                Effect::Blocks
            } else {
                Effect::Delays
            };
            Stall::on(
                [outdated, leaving].concat(),
                Obstacle::MaxUnavailableZero,
                effect,
            )
        } else if let Some(shortfall) = self.too_few(budget, has_queue) {
            Some(shortfall)
        } else {
            self.spent(budget, unready_leavers).filter(|_| has_queue)
        }
    }

    fn too_few(&self, budget: Budget, has_queue: bool) -> Option<Stall<Obstacle>> {
        let has_none = self.bindings.all.is_empty();
        if self.bindings.setup.pick == PlacementType::All {
            return has_none.then(|| Stall::new(Obstacle::NoClusterPicked, Effect::Blocks));
        }
        let effect = match has_queue || has_none {
            true => Effect::Blocks,
            false => Effect::Delays.only_if(self.bindings.setup.is_rescheduled),
        };
        let short = shortfall(self.bindings, has_queue);
        let missing = short.wanted - short.scheduled;
        let matters = missing > 0 && (!has_queue || missing >= budget.max_unavailable);
        matters.then(|| Stall::new(Obstacle::TooFewClusters(short), effect))
    }

    fn spent(&self, budget: Budget, unready_leavers: Vec<TargetId>) -> Option<Stall<Obstacle>> {
        let (mut clusters, unready) =
            (self.clusters_not_ready(BindingState::Bound), self.unready());
        let unheard =
            [Reason::ClusterUnavailable, Reason::AgentSilent].map(|it| rows(self.targets, it));
        let unheard: BTreeSet<_> = unheard
            .iter()
            .flatten()
            .map(|row| self.targets[*row].id)
            .collect();
        clusters.retain(|cluster| !unheard.contains(cluster));
        if !clusters.is_empty() && (self.is_still || !unready.is_empty()) {
            let obstacle = Obstacle::BudgetSpent {
                clusters,
                max_unavailable: budget.max_unavailable,
            };
            return Some(Stall::new(obstacle, Effect::Delays).about(unready));
        }
        let has_no_other_cause = self.is_still
            && unheard.is_empty()
            && rows(self.targets, Reason::Terminating).is_empty();
        has_no_other_cause.then(|| {
            Stall::new(
                Obstacle::NoRoom {
                    budget,
                    unready: unready_leavers,
                },
                Effect::Blocks,
            )
        })
    }
}

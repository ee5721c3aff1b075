//! The ways past a stall. `analysis` rehearses them, and offers only those that move something.

use super::Assessment;
use super::strategy::staged;
use crate::controller as controllers;
use crate::engine::{Stall, TargetId, TargetStatus, Workload};
use crate::projects::ocm::replica_set::engine::{ClusterState, Obstacle, RefId, ReplicaSetEngine};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::tweak;
use crate::projects::ocm::replica_set::tweak::{Standing, Tweak};
use crate::projects::ocm::replica_set::what_if::{Origin, WhatIf};
use crate::words;

type Remedy = controllers::Remedy<ReplicaSetEngine>;

fn remedy(action: String, cost: String, WhatIf { engine, commands }: WhatIf) -> Remedy {
    Remedy {
        action,
        cost,
        commands,
        engine,
    }
}

fn tweaked(origin: Origin<'_, '_>, refs: &[RefId], tweaks: &[Tweak]) -> Remedy {
    let (action, cost) = tweak::describe(tweaks);
    remedy(action, cost, origin.with_tweaks(refs, tweaks))
}

fn take_out(origin: Origin<'_, '_>, clusters: &[TargetId], has_failed: bool) -> Remedy {
    let rollout = origin.rollout;
    let mut cost = String::from(match origin.engine.setup.fate {
        Workload::Orphaned => {
            "The hub deletes the ManifestWork there; the workload stays, and gets no more updates."
        }
        Workload::Deleted | Workload::PartlyOrphaned => {
            "The hub deletes the ManifestWork there, and with it the workload."
        }
    });
    cost += " Whatever else uses the Placement loses the cluster too.";
    let mut placements = rollout.selections.iter().flatten();
    if placements.any(|it| it.placement.spec.number_of_clusters.is_some()) {
        cost +=
            " The Placement may select another cluster in its place, which then gets the template.";
    }
    let has_groups = rollout.groups.iter().any(|groups| groups.len() > 1);
    if has_groups && origin.engine.setup.fate != Workload::Orphaned {
        cost += " Clusters that move to another group can lose their ManifestWork for a moment (decision-shuffle).";
    }
    if has_failed {
        cost += " A template that has failed then reaches other clusters.";
    }
    let leaves_no_canary = origin.engine.setup.refs.iter().any(|reference| {
        let groups = &reference.groups;
        let mut canaries = groups
            .mandatory
            .iter()
            .flat_map(|id| &groups.all[*id].clusters);
        canaries.clone().next().is_some() && canaries.all(|it| clusters.contains(it))
    });
    if leaves_no_canary {
        cost += " No canary is left, for this release or for later ones.";
    }
    let names = words::few(&rollout.names(clusters.iter().copied()));
    remedy(
        format!("Take {names} out of the Placement."),
        cost,
        origin.without(clusters),
    )
}

/// Each inner list goes from the mildest remedy to the strongest.
pub fn all(
    rollout: &LoadedReplicaSet<'_>,
    stall: &Stall<Obstacle>,
    state: &Assessment<'_>,
) -> Vec<Vec<Remedy>> {
    let origin = Origin {
        rollout,
        engine: state.step.before,
        now: state.step.now,
    };
    let rows = || stall.rows.iter().map(|row| &state.targets[*row]);
    let mut clusters: Vec<TargetId> = rows().map(|row| row.id).collect();
    clusters.dedup();
    let id = match stall.kind {
        Obstacle::RemovalUnreachable | Obstacle::RemovalSilent => {
            return vec![vec![remedy(
                "Remove the ManifestWork's finalizer.".into(),
                "The workload stays on the cluster until its work agent returns.".into(),
                origin.without_finalizers(&clusters),
            )]];
        }
        Obstacle::NoProgressingRule { has_stages: true } => {
            let refs: Vec<RefId> = staged(rollout).map(|(id, _)| id).collect();
            return vec![vec![tweaked(origin, &refs, &[Tweak::AllAtOnce])]];
        }
        Obstacle::MandatoryGroupFailed(id)
        | Obstacle::BudgetBreached { reference: id, .. }
        | Obstacle::TimeoutHalts(id)
        | Obstacle::FailedHoldsSlot(id) => Some(id),
        Obstacle::ApplyFailed | Obstacle::Unreachable | Obstacle::Silent => {
            rows().find_map(|row| row.detail.reference)
        }
        _ => None,
    };
    let Some(id) = id else { return Vec::new() };
    let ladders = tweaks(origin, state, id, clusters.len())
        .into_iter()
        .map(|ladder| {
            let steps = 1..=ladder.len();
            steps
                .map(|count| tweaked(origin, &[id], &ladder[..count]))
                .collect()
        });
    let has_failed = rows().any(|row| row.status == TargetStatus::Failed);
    let mut ladders: Vec<Vec<Remedy>> = ladders
        .chain([vec![take_out(origin, &clusters, has_failed)]])
        .collect();
    if spreads_loss(rollout, state) {
        for remedy in ladders.iter_mut().flatten() {
            remedy.cost += " Each cluster that gets the template loses data (data-loss).";
        }
    }
    ladders
}

fn spreads_loss(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> bool {
    let queued = state.targets.iter().filter(|row| row.is_queued());
    let mut works = queued.filter_map(|row| row.detail.work);
    works.any(|work| rollout.deltas[work.course].loses_data())
}

/// Lists of tweaks, of which each adds to those before it. `held` clusters are in the way.
fn tweaks(
    origin: Origin<'_, '_>,
    state: &Assessment<'_>,
    id: RefId,
    held: usize,
) -> Vec<Vec<Tweak>> {
    let reference = &origin.engine.setup.refs[id];
    let (strategy, Some(decision)) = (&reference.strategy, state.step.after.decision(id)) else {
        return Vec::new();
    };
    let is_own = |row: &&ClusterState| row.detail.reference == Some(id);
    let own = || state.targets.iter().filter(is_own);
    if !strategy.is_staged() || !own().any(|row| row.is_queued()) {
        return Vec::new();
    }
    let standing = Standing {
        selected: reference.groups.selected,
        failures: own().filter(|row| row.status.is_failure()).count(),
        held,
    };
    tweak::ladders(strategy, *decision, standing)
}

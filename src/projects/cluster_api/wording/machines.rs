//! Machines that are slow to come or go, and those that go without a `delete` in the next wave.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::Assessment;
use crate::controller::Patience;
use crate::controller::observation::quote;
use crate::k8s::Condition;
use crate::projects::cluster_api::api::fields::{JOINING, LEAVING, condition};
use crate::projects::cluster_api::api::kinds::MACHINE;
use crate::projects::cluster_api::engine::reasons::Code;
use crate::projects::cluster_api::engine::{
    CONTROL_PLANE, Member, Obstacle, Stage, WorkerId, scales,
};
use crate::projects::cluster_api::rollout::LoadedCluster;
use crate::report::{Finding, SideEffect};
use crate::words;

/// Those of a worker, or else of the control plane, that have been at the stage for too long.
fn overdue<'s>(
    worker: Option<WorkerId>,
    stage: Stage,
    state: &'s Assessment<'_>,
) -> Vec<&'s Member> {
    let members = (state.step.before.topology.iter()).flat_map(|it| it.members_of(worker));
    let is_overdue = |member: &&Member| {
        member.stage == stage
            && member.is_in_transit()
            && state.patience.has_run_out(member.changed, state.step.now)
    };
    members.filter(is_overdue).collect()
}

/// The condition that says why a Machine is still at its stage.
fn reason(rollout: &LoadedCluster<'_>, name: &str, stage: Stage) -> Option<Condition> {
    let object = rollout
        .cx
        .store
        .get(&MACHINE, &rollout.object.namespace, name)?;
    let machine: Value = object.decode_head().ok()?;
    let first_unmet = |kinds: [&str; 4]| {
        let mut all = kinds
            .into_iter()
            .filter_map(|kind| condition(&machine, &[kind]));
        all.find(|condition| !condition.is_true())
    };
    match stage {
        Stage::Deleting => condition(&machine, &["Deleting"]).or_else(|| first_unmet(LEAVING)),
        Stage::Joining | Stage::Running => first_unmet(JOINING),
    }
}

pub fn stalled(
    rollout: &LoadedCluster<'_>,
    worker: Option<WorkerId>,
    stage: Stage,
    state: &Assessment<'_>,
) -> Finding {
    let of_worker = state.step.before.topology.as_ref().zip(worker);
    let target = &rollout.names[of_worker.map_or(CONTROL_PLANE, |(it, id)| it.workers[id].id)];
    let members = overdue(worker, stage, state);
    let names: Vec<&String> = members.iter().filter_map(|it| it.name.as_ref()).collect();
    let reasons: Vec<(&String, Condition)> = (names.iter().take(Finding::MOST_EVIDENCE))
        .filter_map(|name| Some((*name, reason(rollout, name, stage)?)))
        .collect();
    let (machines, has, is) = match names[..] {
        [] => (format!("The new machines of {target}"), "have", "are"),
        [one] => (format!("Machine {one} of {target}"), "has", "is"),
        _ => (
            format!("Machines {} of {target}", words::few(&names)),
            "have",
            "are",
        ),
    };
    let finding = if stage == Stage::Deleting {
        let (step, fix) = deletion_step(reasons.first().map(|(_, condition)| condition));
        Finding::warning(
            Code::MachineDeletionBlocked,
            format!("{machines} {is} still being deleted{step}."),
            fix,
        )
    } else {
        Finding::warning(
            Code::MachineNotJoined,
            format!("{machines} {has} not joined the cluster."),
            "Check the image, the quota and the bootstrap configuration. Leave any old Machines in place, because they are still in use.",
        )
    };
    let real = members.iter().filter(|member| member.name.is_some());
    let evidence = reasons
        .iter()
        .map(|(name, condition)| format!("{name}: {}", quote(condition)));
    finding
        .targets([target])
        .since(real.filter_map(|it| it.changed).min())
        .evidence(evidence)
}

/// What it waits for, and the fix.
fn deletion_step(condition: Option<&Condition>) -> (&'static str, &'static str) {
    let names = |words: &[&str]| {
        condition.is_some_and(|it| {
            words
                .iter()
                .any(|word| it.reason.contains(word) || it.kind.contains(word))
        })
    };
    if names(&["Hook"]) {
        (
            ", blocked by a deletion hook",
            "Make sure that the controller that owns the hook finishes. It then removes its annotation.",
        )
    } else if names(&["Drain"]) {
        (
            ", and the drain does not finish",
            "Let the Pods be evicted: relax their PodDisruptionBudget, or fix what keeps them from terminating.",
        )
    } else if names(&["Volume"]) {
        (
            ", with volumes still attached",
            "Find out from the storage driver why the volumes do not detach.",
        )
    } else if names(&["Infrastructure", "Bootstrap"]) {
        (
            ", and the provider has not finished",
            "Read the conditions of the provider's object, and its controller's log.",
        )
    } else {
        (
            "",
            "Read the Machine's condition Deleting, and resolve what blocks the deletion.",
        )
    }
}

/// The slow Machines that no stall tells of, such as those of a held target.
pub fn slow(rollout: &LoadedCluster<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    // By the end of a simulation, a held target's Machines would all seem slow.
    if state.patience == Patience::RunEnded {
        return Vec::new();
    }
    let told = state.stalls.iter().filter_map(|stall| match stall.kind {
        Obstacle::Machines(worker, stage) => Some((worker, stage)),
        _ => None,
    });
    let told: HashSet<_> = told.collect();
    let workers = state
        .targets
        .iter()
        .filter_map(|target| target.detail.worker);
    let all = [None].into_iter().chain(workers.map(Some));
    all.flat_map(|worker| [(worker, Stage::Joining), (worker, Stage::Deleting)])
        .filter(|it| !told.contains(it) && !overdue(it.0, it.1, state).is_empty())
        // With no time, it stays in the report of a simulation, which takes the Machine to recover.
        .map(|(worker, stage)| stalled(rollout, worker, stage, state).since(None))
        .map(|finding| finding.at(rollout.object, "spec.topology"))
        .collect()
}

pub fn removed(rollout: &LoadedCluster<'_>) -> Option<Finding> {
    let (topology, setup) = (rollout.engine.topology.as_ref()?, rollout.engine.setup);
    // A pause or a fault only puts off the deletion of a worker that has left the topology.
    let is_halted = setup.is_paused || setup.is_failing || setup.breakages > 0;
    let unlisted = topology
        .workers
        .iter()
        .filter(|worker| is_halted && !worker.is_listed);
    let scaled_down = scales(topology)
        .into_iter()
        .filter_map(|(id, scale, _)| (scale.to < scale.from).then_some((id, scale.to)));
    let all = scaled_down.chain(unlisted.map(|worker| (worker.id, 0)));
    let left: Vec<(&String, i64)> = all.map(|(id, left)| (&rollout.names[id], left)).collect();
    let names: Vec<&String> = left.iter().map(|(name, _)| *name).collect();
    names.first()?;
    let when = if setup.is_paused {
        " once the Cluster is no longer paused"
    } else if is_halted {
        " once the hub reconciles the Cluster again"
    } else {
        ""
    };
    let message = format!(
        "The topology asks for fewer machines in {}, so some are drained and deleted{when}.",
        words::few(&names)
    );
    let fix = "If that is intended, --waive machines-removed lets the gate on deletions pass.";
    let mut finding = Finding::note(Code::MachinesRemoved, message, fix)
        .with(SideEffect::MayDelete)
        .identified_by(BTreeSet::from_iter(left));
    finding.comes_with_writes = true;
    Some(finding.targets(names).at(rollout.object, "spec.topology"))
}

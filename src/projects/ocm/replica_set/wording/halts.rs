//! Failures, and what they do to the rollout.

use super::{Assessment, few, ref_path, with_evidence};
use crate::projects::ocm::replica_set::engine::{ClusterState, RefId};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, Phase, Target};
use crate::words;

const FIX_WORKLOAD: &str = "Fix the workload on those clusters, or push a corrected template, which starts the rollout again.";

/// Adds the failed clusters, and points at the setting that makes their failure a halt.
fn halted_by(
    rollout: &LoadedReplicaSet<'_>,
    finding: Finding,
    about: &[Target],
    id: RefId,
    setting: &str,
) -> Finding {
    rollout.at(with_evidence(finding, about), rollout.setting(id, setting))
}

/// The group at which the ref's walk stopped.
fn last_group(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>, id: RefId) -> String {
    let group = state
        .step
        .after
        .decision(id)
        .and_then(|decision| decision.group);
    group
        .map(|group| rollout.groups[id][group].to_string())
        .unwrap_or_default()
}

pub fn mandatory_group_failed(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    id: RefId,
    about: &[Target],
) -> Finding {
    let message = format!(
        "{} failed in the mandatory group {}, which stops the rollout regardless of maxFailures.",
        few(about),
        last_group(rollout, state, id)
    );
    let finding = Finding::error(Code::MandatoryGroupFailed, message, FIX_WORKLOAD);
    halted_by(rollout, finding, about, id, "mandatoryDecisionGroups")
}

pub fn budget_breached(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    (id, is_of_group): (RefId, bool),
    about: &[Target],
) -> Finding {
    let (failures, budget) = state
        .step
        .after
        .decision(id)
        .map_or((0, 0), |decision| (decision.failures, decision.budget));
    let place = if is_of_group {
        format!(" in group {}", last_group(rollout, state, id))
    } else {
        String::new()
    };
    let message = format!(
        "The rollout is stopped by {}{place} ({}), and maxFailures allows {budget}.",
        words::count(failures, "failure"),
        few(about),
    );
    let finding = Finding::error(Code::MaxFailuresBreached, message, FIX_WORKLOAD);
    halted_by(rollout, finding, about, id, "maxFailures")
}

pub fn timeout(rollout: &LoadedReplicaSet<'_>, id: RefId, about: &[Target]) -> Finding {
    let message = format!(
        "{} timed out. With mandatory groups, one timeout anywhere stops the rollout, regardless of maxFailures.",
        few(about)
    );
    let finding = Finding::error(Code::TimeoutHaltsRollout, message, FIX_WORKLOAD);
    halted_by(rollout, finding, about, id, "progressDeadline")
}

pub fn holds_slot(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    id: RefId,
    (about, rows): (&[Target], &[&ClusterState]),
) -> Finding {
    let is_mandatory_turn = state
        .step
        .after
        .decision(id)
        .is_some_and(|decision| decision.is_mandatory_turn);
    let deadline = rows.iter().filter_map(|row| row.detail.timer).max();
    let warning = |until: &str| {
        let message = format!(
            "{} failed. That is within maxFailures, but a failed cluster keeps its maxConcurrency slot. {until}.",
            few(about)
        );
        Finding::warning(Code::FailedHoldsSlot, message, FIX_WORKLOAD)
    };
    let finding = match deadline {
        _ if is_mandatory_turn => warning(
            "With mandatory groups nothing else starts meanwhile, and a timeout would stop the rollout too",
        ),
        Some(_) => warning("The slot is freed at the progressDeadline").clears_at(deadline),
        None => warning("With no progressDeadline, the slot is never freed"),
    };
    halted_by(rollout, finding, about, id, "progressDeadline")
}

pub fn tolerated(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    id: RefId,
    about: &[Target],
) -> Finding {
    let outcome = if state.phase == Phase::Progressing {
        "The rollout continues"
    } else {
        "That does not block any other cluster"
    };
    let finding = Finding::warning(
        Code::ClusterFailed,
        format!("{} failed or timed out. {outcome}.", few(about)),
        FIX_WORKLOAD,
    );
    rollout.at(with_evidence(finding, about), ref_path(id))
}

/// What a failure would do, in a strategy that seems to allow for some.
pub fn cannot_tolerate(rollout: &LoadedReplicaSet<'_>, id: RefId) -> Finding {
    const EITHER: &str = "Use either mandatory groups or maxFailures; the hub cannot do both.";
    let strategy = &rollout.set.refs[id].strategy;
    let has_mandatory = !strategy.mandatory.is_empty();
    let (code, effect, fix) = match (has_mandatory, strategy.deadline) {
        (true, Some(_)) => (
            Code::TimeoutHaltsRollout,
            "with mandatory groups one timeout anywhere stops the rollout",
            EITHER,
        ),
        (true, None) => (
            Code::FailedHoldsSlot,
            "with mandatory groups one failed cluster anywhere blocks the rollout forever",
            EITHER,
        ),
        (false, _) => (
            Code::FailedHoldsSlot,
            "with no progressDeadline each failed cluster keeps its maxConcurrency slot forever",
            "Set progressive.progressDeadline.",
        ),
    };
    let finding = Finding::warning(
        code,
        format!("maxFailures allows failures, but {effect}."),
        fix,
    );
    rollout.at(
        finding.particular_to(has_mandatory),
        rollout.setting(id, "maxFailures"),
    )
}

/// At the end of a simulation: clusters that will be Progressing for ever.
pub fn never_healthy(rollout: &LoadedReplicaSet<'_>, id: RefId, about: &[Target]) -> Finding {
    let message = format!(
        "{} never became healthy. With no Degraded rule and no progressDeadline, the hub shows {} as Progressing forever.",
        few(about),
        words::count(about.len(), "cluster")
    );
    let finding = Finding::warning(
        Code::ClusterFailed,
        message,
        "Add a Degraded rule or a progressDeadline.",
    );
    rollout.at(
        with_evidence(finding, about),
        rollout.setting(id, "progressDeadline"),
    )
}

//! Trouble on single clusters that the hub's own status does not show.

use super::{Assessment, few, ref_path, with_evidence};
use crate::controller::{Patience, Wording as _};
use crate::engine::TargetStatus;
use crate::k8s::Truth;
use crate::projects::ocm::replica_set::engine::{ClusterState, RefId, Work, is};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::{Code, Reason};
use crate::report::{Finding, Phase, Target};
use crate::words;

const RESTORE: &str =
    "Restore the cluster or its klusterlet; the rollout then continues automatically.";

/// Whether any of the rows keeps a queued cluster waiting.
fn holds_others(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    rows: &[&ClusterState],
) -> bool {
    rollout.engine.setup.each_ref().any(|(id, reference)| {
        let is_own = |row: &ClusterState| row.detail.reference == Some(id);
        reference.strategy.is_staged()
            && rows
                .iter()
                .any(|row| is_own(row) && row.status == TargetStatus::ToApply)
            && state
                .targets
                .iter()
                .any(|row| is_own(row) && row.is_queued())
    })
}

/// Says what a cluster that sits in ToApply does to the others.
fn blocker(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    mut finding: Finding,
    about: &[Target],
    rows: &[&ClusterState],
) -> Finding {
    if holds_others(rollout, state, rows) {
        finding.message += " Such a cluster stays ToApply: it keeps its maxConcurrency slot, never times out and never counts as a failure.";
        finding.fix = format!(
            "{} Raising maxFailures does not help: a ToApply cluster still keeps its maxConcurrency slot.",
            finding.fix
        )
        .into();
    }
    let reference = rows
        .first()
        .and_then(|row| row.detail.reference)
        .unwrap_or(RefId(0));
    rollout.at(with_evidence(finding, about), ref_path(reference))
}

pub fn apply_failed(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    about: &[Target],
    rows: &[&ClusterState],
) -> Finding {
    let message = format!(
        "The work agent cannot apply the template on {}.",
        few(about)
    );
    let fix = "Fix the error that the work agent reports, on the cluster or in the template; the agent retries automatically.";
    blocker(
        rollout,
        state,
        Finding::error(Code::ApplyFailed, message, fix),
        about,
        rows,
    )
}

pub fn unreachable(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    about: &[Target],
    rows: &[&ClusterState],
) -> Finding {
    let message = format!(
        "The hub has lost its connection to {}, so it gets no status from there.",
        few(about)
    );
    let deadlines: Option<Vec<_>> = rows.iter().map(|row| row.detail.timer).collect();
    let last_deadline = deadlines
        .into_iter()
        .flatten()
        .max()
        .filter(|_| state.phase != Phase::Stuck);
    let finding =
        Finding::warning(Code::ClusterUnavailable, message, RESTORE).clears_at(last_deadline);
    blocker(rollout, state, finding, about, rows)
}

pub fn silent(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    about: &[Target],
    rows: &[&ClusterState],
) -> Finding {
    let period = match state.patience {
        Patience::StuckAfter(limit) => format!(" for over {}", words::span(limit)),
        Patience::RunEnded => String::new(),
    };
    let message = format!(
        "The work agent on {} has not reported on the current template{period}.",
        few(about)
    );
    let fix =
        "Look at the work agent's pod and logs there (namespace open-cluster-management-agent).";
    let mut finding = Finding::warning(Code::AgentSilent, message, fix);
    let any_work = |wanted: fn(&Work) -> bool| {
        rows.iter()
            .any(|row| row.detail.work.as_ref().is_some_and(wanted))
    };
    if any_work(|work| work.written.is_none()) {
        finding.evidence.push("The input does not show when the ManifestWork was last updated, so this counts from the last change seen anywhere in the rollout. A dump with --show-managed-fields has that time.".into());
    }
    if any_work(|work| work.deleted.is_some()) {
        finding.evidence.push(
            "A ManifestWork is terminating: the hub creates it again only once the work agent has removed its finalizer."
                .into(),
        );
    }
    if any_work(Work::is_reported) {
        finding.evidence.push("The work agent has applied the ManifestWork, but has not evaluated its Progressing rule for this generation. An agent older than OCM 1.1 never does.".into());
    }
    blocker(rollout, state, finding, about, rows)
}

/// Terminating works that their agents are not letting go.
pub fn cannot_go(
    rollout: &LoadedReplicaSet<'_>,
    about: &[Target],
    is_unreachable: bool,
) -> Finding {
    let (code, why) = match is_unreachable {
        true => (Code::ClusterUnavailable, "the cluster is not available"),
        false => (Code::AgentSilent, "the work agent has not cleaned up"),
    };
    let message = format!(
        "The ManifestWork on {} cannot be deleted, because {why}.",
        few(about)
    );
    let finding = Finding::warning(code, message, RESTORE);
    rollout.at(with_evidence(finding, about), "spec.placementRefs")
}

pub fn degraded(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let is_degraded = |target: &&ClusterState| {
        matches!(target.reason, Reason::Degraded | Reason::Soaking)
            && target
                .detail
                .work
                .is_some_and(|work| is(work.reports.degraded, Truth::True))
    };
    let about: Vec<Target> = state
        .targets
        .iter()
        .filter(is_degraded)
        .map(|target| rollout.row(target, state))
        .collect();
    if about.is_empty() {
        return None;
    }
    let (why, fix) = match rollout.engine.release.reads_progressing() {
        true => (
            "Progressing is False",
            "Keep the Progressing rule true until the workload is healthy.",
        ),
        false => ("the objects exist", "Upgrade the hub to OCM 1.2 or later."),
    };
    let message = format!(
        "The workload on {} is Degraded, but {why}, so the hub counts a success and continues.",
        few(&about)
    );
    let finding = with_evidence(
        Finding::warning(Code::DegradedCountsAsSuccess, message, fix),
        &about,
    );
    Some(rollout.at(finding, "spec.manifestWorkTemplate.manifestConfigs"))
}

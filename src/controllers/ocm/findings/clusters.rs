//! Trouble on single clusters that the hub's own status does not show.

use super::Case;
use crate::controllers::ocm::assess::Row;
use crate::controllers::ocm::vocabulary::{Code, Reason};
use crate::report::{Finding, Severity, Status};
use crate::words;

const RESTORE: &str = "Restore the cluster or its klusterlet; the rollout then goes on by itself.";

pub fn examine(case: &mut Case<'_>) {
    apply_failed(case);
    unavailable(case);
    silent(case);
    degraded(case);
    blocked_removals(case);
}

/// Whether any of the rows keeps a queued cluster waiting.
fn holds_others(case: &Case<'_>, rows: &[&Row<'_>]) -> bool {
    let is_held = |index: usize| {
        rows.iter()
            .any(|row| row.reference == Some(index) && row.status == Status::ToApply)
    };
    case.refs().any(|(index, reference)| {
        reference.strategy.is_staged()
            && is_held(index)
            && case.state.rows_of(index).any(Row::is_queued)
    })
}

/// Adds the finding, with the ways past a cluster that sits in ToApply.
fn add_blocker(case: &mut Case<'_>, mut finding: Finding, rows: &[&Row<'_>]) {
    if holds_others(case, rows) {
        finding.message += " Such a cluster stays ToApply: it holds its slot, never times out and never counts as a failure.";
        let has_window = rows
            .iter()
            .filter_map(|row| case.state.wave.choice(row.reference?))
            .any(|c| c.slots.is_some() && !c.is_mandatory_turn);
        if has_window {
            let cost = "More clusters change at once, and this one stays behind. Raising maxFailures does not help: it frees no ToApply slot.";
            finding = finding.way_out("Raise maxConcurrency.", cost);
        } else {
            finding.fix += " Raising maxFailures does not help: it frees no ToApply slot.";
        }
    }
    let index = rows.first().and_then(|row| row.reference).unwrap_or(0);
    case.add(
        case.or_unlabel(case.about(finding, rows)),
        &format!("spec.placementRefs[{index}]"),
    );
}

fn apply_failed(case: &mut Case<'_>) {
    let rows = case.rows(|row| row.reason == Reason::ApplyFailed);
    if !rows.is_empty() {
        let message = format!(
            "The agent cannot apply the template on {}.",
            case.names(&rows)
        );
        let fix = "Mend what the agent's message names, on the cluster or in the template; the agent retries by itself.";
        add_blocker(case, Finding::error(Code::ApplyFailed, message, fix), &rows);
    }
}

fn unavailable(case: &mut Case<'_>) {
    let rows = case.rows(|row| row.reason == Reason::ClusterUnavailable);
    if !rows.is_empty() {
        let message = format!(
            "The hub has lost touch with {}, so no report comes from there.",
            case.names(&rows)
        );
        let deadline = rows
            .iter()
            .map(|row| row.timer)
            .collect::<Option<Vec<_>>>()
            .and_then(|timers| timers.into_iter().max());
        let finding = Finding::new(
            Code::ClusterUnavailable,
            Severity::error_if(case.is_stuck()),
            message,
            RESTORE,
        );
        add_blocker(
            case,
            finding.clears_at(deadline.filter(|_| !case.is_stuck())),
            &rows,
        );
    }
}

fn silent(case: &mut Case<'_>) {
    let rows = case.rows(|row| row.reason == Reason::AgentSilent);
    if rows.is_empty() {
        return;
    }
    let outlook = case.state.outlook;
    let period = if outlook.is_final {
        String::new()
    } else {
        format!(" for over {}", words::span(outlook.stuck_after))
    };
    let message = format!(
        "The work agent on {} has not reported on the current template{period}.",
        case.names(&rows)
    );
    let fix =
        "Look at the work agent's pod and logs there (namespace open-cluster-management-agent).";
    let works = || rows.iter().filter_map(|row| row.work);
    let evidence = [
        (
            works().any(|work| work.written.is_none()),
            "The input does not tell when the work was last updated, so this counts from the last change seen anywhere in the rollout. A dump with --show-managed-fields tells.",
        ),
        (
            works().any(|work| work.deleted.is_some()),
            "A work is terminating: the hub creates it again only once the agent has let it go.",
        ),
        (
            works().any(|work| work.is_reported()),
            "The agent has applied the work, but has not evaluated its Progressing rule for this generation.",
        ),
    ];
    let evidence = evidence
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text.to_owned());
    add_blocker(
        case,
        Finding::new(
            Code::AgentSilent,
            Severity::error_if(case.is_stuck()),
            message,
            fix,
        )
        .evidence(evidence),
        &rows,
    );
}

fn degraded(case: &mut Case<'_>) {
    let is_degraded = |row: &Row<'_>| {
        row.work.is_some_and(|work| {
            crate::controllers::ocm::work::is(work.reports.degraded, crate::k8s::Truth::True)
        })
    };
    let rows = case
        .rows(|row| matches!(row.reason, Reason::Degraded | Reason::Soaking) && is_degraded(row));
    if !rows.is_empty() {
        let (why, fix) = match case.inventory.release.reads_progressing() {
            true => (
                "Progressing is False",
                "Keep the Progressing rule true until the workload is healthy.",
            ),
            false => ("the objects exist", "Upgrade the hub to OCM 1.2 or later."),
        };
        let message = format!(
            "The workload on {} is Degraded, but {why}, so the hub counts a success and goes on.",
            case.names(&rows)
        );
        case.add(
            case.about(
                Finding::warning(Code::DegradedCountsAsSuccess, message, fix),
                &rows,
            ),
            "spec.manifestWorkTemplate.manifestConfigs",
        );
    }
}

/// Terminating works that their agents are not letting go.
pub fn blocked_removals(case: &mut Case<'_>) {
    let outlook = case.state.outlook;
    let is_late = |row: &Row<'_>| {
        row.since.is_some_and(|since| {
            outlook.is_final || outlook.now.duration_since(since) >= outlook.stuck_after
        })
    };
    for (code, is_down, what) in [
        (
            Code::ClusterUnavailable,
            true,
            "the cluster is not available",
        ),
        (Code::AgentSilent, false, "the agent has not cleaned up"),
    ] {
        let rows = case.rows(|row| {
            row.status == Status::Removing
                && outlook.outages[row.cluster].is_some() == is_down
                && (is_down || is_late(row))
        });
        if !rows.is_empty() {
            let finding = Finding::warning(
                code,
                format!(
                    "The work on {} cannot go, because {what}.",
                    case.names(&rows)
                ),
                RESTORE,
            )
            .way_out(
                "Remove the work's finalizer.",
                "The workload stays on the cluster until its agent returns.",
            );
            case.add(case.about(finding, &rows), "spec.placementRefs");
        }
    }
}

//! Failures, and what they do to the rollout: the engine's `Halt`, in words.

use super::Case;
use crate::controllers::ocm::assess::Row;
use crate::controllers::ocm::engine::{Choice, Halt, Ref};
use crate::controllers::ocm::strategy::Style;
use crate::controllers::ocm::vocabulary::{Code, Reason};
use crate::report::{Finding, Phase, Severity, Status};
use crate::words;

const MEND: &str = "Mend the workload on those clusters, or push a corrected template, which starts the rollout again.";
const SPREADS: &str = "The same template then reaches more clusters.";

pub fn examine(case: &mut Case<'_>) {
    for (index, reference) in case
        .refs()
        .filter(|(index, reference)| reference.label == *index)
    {
        let failed = case.rows(|row| row.reference == Some(index) && row.is_failure());
        let has_queue = case.state.rows_of(index).any(Row::is_queued);
        let before = case.findings.len();
        if let Some(choice) = case
            .state
            .wave
            .choice(index)
            .filter(|_| has_queue && !failed.is_empty())
        {
            halt(case, index, reference, choice, &failed);
        }
        if case.findings.len() == before {
            tolerated(case, index, &failed);
            risks(case, index, reference);
        }
        endless(case, index);
    }
}

fn halt(case: &mut Case<'_>, index: usize, reference: &Ref, choice: &Choice, failed: &[&Row<'_>]) {
    let those = |wanted: &dyn Fn(&Row<'_>) -> bool| -> Vec<&Row<'_>> {
        failed.iter().copied().filter(|row| wanted(row)).collect()
    };
    let in_group = those(&|row| {
        choice
            .group
            .is_some_and(|group| reference.groups[group].clusters.contains(&row.cluster))
    });
    let group = choice
        .group
        .map(|group| reference.groups[group].key.to_string())
        .unwrap_or_default();
    let (finding, rows, setting) = match choice.halt {
        Some(Halt::MandatoryGroupFailed) => {
            let message = format!(
                "{} failed in the mandatory group {group}, which halts the rollout whatever maxFailures says.",
                case.names(&in_group)
            );
            let finding = Finding::error(Code::MandatoryGroupFailed, message, MEND).way_out(
                "Remove the group from mandatoryDecisionGroups.",
                "The failure then counts against maxFailures, and the template that failed on the canary can spread.",
            );
            (finding, in_group, "mandatoryDecisionGroups")
        }
        Some(Halt::BudgetBreached) => {
            let (rows, place) = match reference.strategy.style {
                Style::ProgressivePerGroup if !in_group.is_empty() => {
                    (in_group, format!(" in group {group}"))
                }
                _ => (failed.to_vec(), String::new()),
            };
            let message = format!(
                "The rollout is halted by {}{place} ({}), where maxFailures allows {}.",
                words::count(choice.failures, "failure"),
                case.names(&rows),
                choice.budget
            );
            let caveat = match (
                reference.strategy.style,
                reference.mandatory.is_empty(),
                reference.strategy.deadline,
            ) {
                (_, false, _) => {
                    " With mandatory groups that is not enough: any failure still holds the rollout."
                }
                (Style::Progressive, _, None) => {
                    " A failed cluster keeps its slot, as there is no progressDeadline."
                }
                (Style::Progressive, _, Some(_)) => {
                    " A failed cluster keeps its slot until its deadline."
                }
                _ => "",
            };
            let finding = Finding::error(Code::MaxFailuresBreached, message, MEND).way_out(
                format!("Raise maxFailures to {}.", choice.failures),
                format!("{SPREADS}{caveat}"),
            );
            (finding, rows, "maxFailures")
        }
        Some(Halt::TimedOut) => {
            let rows = those(&|row| row.status == Status::TimeOut);
            let message = format!(
                "{} timed out. With mandatory groups, one timeout anywhere halts the rollout, whatever maxFailures says.",
                case.names(&rows)
            );
            let finding = Finding::error(Code::TimeoutHaltsRollout, message, MEND).way_out(
                "Remove mandatoryDecisionGroups.",
                "Later releases no longer go to the canaries first.",
            );
            (finding, rows, "progressDeadline")
        }
        None => {
            let holders = those(&|row| {
                row.status == Status::Failed
                    && choice.list.iter().any(|entry| entry.cluster == row.cluster)
            });
            let is_per_group =
                reference.strategy.style == Style::ProgressivePerGroup && !choice.is_mandatory_turn;
            if holders.is_empty() || (is_per_group && !case.is_stuck()) {
                return;
            }
            (
                holds_slot(case, reference, choice, &holders),
                holders,
                "progressDeadline",
            )
        }
    };
    case.add(
        case.or_unlabel(case.about(finding, &rows)),
        &case.set.setting(index, setting),
    );
}

fn holds_slot(case: &Case<'_>, reference: &Ref, choice: &Choice, holders: &[&Row<'_>]) -> Finding {
    // With mandatory groups the deadline frees nothing: the timeout halts the rollout instead.
    let frees = holders
        .iter()
        .filter_map(|row| row.timer)
        .max()
        .filter(|_| !choice.is_mandatory_turn);
    let until = match (frees, choice.is_mandatory_turn) {
        (_, true) => {
            "With mandatory groups nothing else starts meanwhile, and a timeout would halt the rollout too"
        }
        (Some(_), _) => "It is freed at the progressDeadline",
        (None, _) => "With no progressDeadline, that is for ever",
    };
    let message = format!(
        "{} failed. That is within maxFailures, but a failed cluster keeps its slot. {until}.",
        case.names(holders)
    );
    let finding = Finding::new(
        Code::FailedHoldsSlot,
        Severity::error_if(case.is_stuck()),
        message,
        MEND,
    )
    .clears_at(frees);
    match (choice.is_mandatory_turn, reference.strategy.deadline) {
        (true, _) => finding.way_out(
            "Remove mandatoryDecisionGroups, and set a progressDeadline.",
            "Later releases no longer go to the canaries first.",
        ),
        (false, None) => finding
            .way_out("Set a progressDeadline.", SPREADS)
            .way_out("Raise maxConcurrency.", SPREADS),
        (false, Some(_)) => finding.way_out("Raise maxConcurrency.", SPREADS),
    }
}

fn tolerated(case: &mut Case<'_>, index: usize, failed: &[&Row<'_>]) {
    if !failed.is_empty() {
        let outcome = if case.state.phase == Phase::Progressing {
            "The rollout goes on"
        } else {
            "That holds no other cluster back"
        };
        let finding = Finding::warning(
            Code::ClusterFailed,
            format!("{} failed or timed out. {outcome}.", case.names(failed)),
            MEND,
        );
        case.add(
            case.about(finding, failed),
            &format!("spec.placementRefs[{index}]"),
        );
    }
}

/// What a failure would do, in a strategy that seems to allow for some.
fn risks(case: &mut Case<'_>, index: usize, reference: &Ref) {
    let strategy = &reference.strategy;
    let finding = match (strategy.mandatory.is_empty(), strategy.deadline) {
        _ if !strategy.tolerates_failures() => return,
        (false, Some(_)) => Finding::warning(
            Code::TimeoutHaltsRollout,
            "maxFailures allows failures, but with mandatory groups one timeout anywhere halts the rollout.",
            "Use either mandatory groups or maxFailures; the hub cannot do both.",
        ),
        (false, None) => Finding::warning(
            Code::FailedHoldsSlot,
            "maxFailures allows failures, but with mandatory groups one failed cluster anywhere holds the rollout for ever.",
            "Use either mandatory groups or maxFailures; the hub cannot do both.",
        ),
        (true, None) if strategy.style == Style::Progressive => Finding::warning(
            Code::FailedHoldsSlot,
            "maxFailures allows failures, but with no progressDeadline each failed cluster keeps its slot for ever.",
            "Set progressive.progressDeadline.",
        ),
        _ => return,
    };
    case.add(finding, &case.set.setting(index, "maxFailures"));
}

/// At the end of a simulation: clusters that will be Progressing for ever.
fn endless(case: &mut Case<'_>, index: usize) {
    let rows = case.rows(|row| row.reference == Some(index) && row.reason == Reason::Progressing);
    if case.state.outlook.is_final && !rows.is_empty() {
        let message = format!(
            "{} never became healthy. With no Degraded rule and no progressDeadline, the hub shows {} as Progressing for ever.",
            case.names(&rows),
            words::count(rows.len(), "cluster")
        );
        let finding = Finding::new(
            Code::ClusterFailed,
            Severity::error_if(case.is_stuck()),
            message,
            "Add a Degraded rule or a progressDeadline.",
        );
        case.add(
            case.about(finding, &rows),
            &case.set.setting(index, "progressDeadline"),
        );
    }
}

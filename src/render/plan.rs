//! `mwrs plan`.

use super::page::{Page, Tone, text};
use super::{View, overview, parts, targets};
use crate::report::{Phase, Report, Rollout, Severity, Summary, Verb};

/// With more rollouts than this, each gets a row, and only deletions get more.
const MOST_IN_FULL: usize = 3;

pub fn page(report: &Report, view: &View) -> Page {
    let mut page = Page::default();
    let rollouts = parts::by_urgency(report);
    parts::fleet_verdict(&mut page, report);
    if view.wide || rollouts.len() <= MOST_IN_FULL {
        if rollouts.len() > 1 {
            counts(&mut page, &rollouts);
        }
        for rollout in &rollouts {
            page.gap();
            in_full(&mut page, rollout, report, view);
        }
        parts::footer(&mut page, report, parts::brief);
        return page;
    }
    overview::by_rollout(&mut page, &rollouts);
    for rollout in &rollouts {
        deletions(&mut page, rollout, view);
    }
    page.gap();
    let serious = report
        .findings
        .iter()
        .filter(|it| it.severity == Severity::Error || it.is_gap());
    serious.for_each(|it| parts::brief(&mut page, it));
    let hint = "Name a rollout for its targets, or use -o wide. `mwrs explain` shows the causes.";
    page.say(Tone::Dim, hint);
    parts::closing(&mut page, report);
    page
}

fn counts(page: &mut Page, rollouts: &[&Rollout]) {
    let total = Summary::of(
        rollouts
            .iter()
            .flat_map(|rollout| &rollout.targets)
            .map(|target| target.status),
    );
    let is_mixed = rollouts.windows(2).any(|pair| pair[0].kind != pair[1].kind);
    let row = |rollout: &&Rollout| {
        let mut row = vec![
            text(rollout.id()),
            text(if is_mixed { &rollout.kind } else { "" }),
            rollout.phase.into(),
        ];
        row.extend(targets::count_cells(rollout.summary, total));
        let findings = rollout
            .findings
            .iter()
            .filter(|finding| finding.severity < Severity::Note);
        let mut codes: Vec<&str> = findings.map(|finding| finding.code.0).collect();
        codes.dedup();
        row.extend([
            text(parts::tally(&rollout.actions)),
            text(crate::words::list(&codes, 2)),
        ]);
        row
    };
    let titles = [
        &["rollout", "kind", "phase"],
        &targets::COUNT_TITLES[..],
        &["next wave", "findings"],
    ]
    .concat();
    page.table(&titles, rollouts.iter().map(row).collect());
}

fn deletions(page: &mut Page, rollout: &Rollout, view: &View) {
    let deletes: Vec<_> = rollout
        .actions
        .iter()
        .filter(|action| action.action == Verb::Delete)
        .collect();
    if deletes.is_empty() {
        return;
    }
    page.gap();
    page.essential(|page| parts::verdict(page, rollout));
    parts::actions(page, deletes, rollout.noun, view);
}

fn in_full(page: &mut Page, rollout: &Rollout, report: &Report, view: &View) {
    page.essential(|page| parts::verdict(page, rollout));
    parts::counts(page, rollout);
    parts::versions(page, rollout, view);
    page.fold("Targets", |page| {
        targets::by_group(page, rollout, view);
        targets::table(page, rollout, |_| true, report.now, view);
    });
    parts::next_wave(page, rollout, report.now, view);
    if let Some(status) = rollout.hub_status.as_ref().filter(|status| {
        view.wide && !status.conditions.is_empty() && rollout.phase != Phase::Unknown
    }) {
        let conditions: Vec<String> = status
            .conditions
            .iter()
            .map(|(kind, reason)| format!("{kind} {reason}"))
            .collect();
        page.say(
            Tone::Dim,
            format!(
                "Conditions that the hub should then report: {}.",
                conditions.join(", ")
            ),
        );
    }
    page.gap();
    for finding in &rollout.findings {
        parts::brief(page, finding);
    }
    match (rollout.phase, rollout.worst()) {
        (Phase::Unknown, Some(cause)) => page.field(0, "Fix", &cause.fix),
        (Phase::Stuck, _) => parts::suggest(page, "To see how to fix it, run:", rollout, view),
        _ => {}
    }
    parts::assumptions(page, rollout);
}

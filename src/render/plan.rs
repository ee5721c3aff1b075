//! `mwrs plan`.

use super::page::{Page, Tone, text};
use super::{View, parts, targets};
use crate::report::{Phase, Report, Rollout, Severity, Summary, Verb};

/// With more rollouts than this, each gets a row, and only trouble and deletions get more.
const MOST_IN_FULL: usize = 3;

pub fn page(report: &Report, view: &View) -> Page {
    let mut page = Page::default();
    let rollouts = parts::by_urgency(report);
    parts::fleet_verdict(&mut page, report);
    if rollouts.len() > 1 {
        overview(&mut page, &rollouts);
    }
    let shows_all = view.wide || rollouts.len() <= MOST_IN_FULL;
    for rollout in &rollouts {
        page.gap();
        if shows_all {
            in_full(&mut page, rollout, report, view);
        } else {
            in_short(&mut page, rollout, view);
        }
    }
    if shows_all {
        parts::footer(&mut page, report, parts::brief);
    } else {
        page.gap();
        report
            .findings
            .iter()
            .filter(|f| f.severity == Severity::Error || f.is_gap())
            .for_each(|f| parts::brief(&mut page, f));
        page.say(
            Tone::Dim,
            "Name one rollout to see its targets and warnings, or use -o wide to see all.",
        );
        parts::closing(&mut page, report);
    }
    page
}

fn overview(page: &mut Page, rollouts: &[&Rollout]) {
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

fn in_short(page: &mut Page, rollout: &Rollout, view: &View) {
    let deletes: Vec<_> = rollout
        .actions
        .iter()
        .filter(|action| action.action == Verb::Delete)
        .collect();
    if deletes.is_empty() && rollout.worst().is_none() {
        return;
    }
    page.essential(|page| parts::verdict(page, rollout));
    parts::actions(page, deletes, rollout.noun, view);
    if let Some(cause) = rollout.worst() {
        parts::brief(page, cause);
    }
}

fn in_full(page: &mut Page, rollout: &Rollout, report: &Report, view: &View) {
    page.essential(|page| parts::verdict(page, rollout));
    parts::counts(page, rollout);
    page.fold("Targets", |page| {
        targets::by_group(page, rollout, view);
        targets::table(page, rollout, |_| true, report.now, view);
    });
    parts::next_wave(page, rollout, report.now, view);
    if let Some(status) = rollout
        .hub_status
        .as_ref()
        .filter(|status| !status.conditions.is_empty() && rollout.phase != Phase::Unknown)
    {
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
        (Phase::Stuck, _) => parts::suggest_explain(page, rollout, view),
        _ => {}
    }
    parts::assumptions(page, rollout);
}

//! `mwrs diff`: the first line says what the merge does, and deletions come next.

use serde_json::Value;

use super::headline::{Evidence, caused, effect, verdict};
use super::page::{Block, Page, Span, Tone, text};
use super::{View, consumers, deliveries, parts, simulate, timeline};
use crate::report::{
    Action, Change, ChangeKind, FieldChange, Merge, Report, Rollout, Verb, Workload,
};
use crate::words;

const MOST_VALUE: usize = 200;
const MOST_DIFF_LINES: usize = 200;
const MOST_UNFOLDED_LINES: usize = 12;

pub fn page(report: &Report, view: &View) -> Page {
    let mut page = Page::default();
    page.essential(|page| page.heading([Tone::Strong.on(verdict(report))]));
    for rollout in report.rollouts.iter().filter(|rollout| {
        deletes(rollout).next().is_some()
            || pruned(rollout).next().is_some()
            || rollout.shrunk().next().is_some()
    }) {
        deletions(&mut page, rollout, view);
    }
    consumers::of_merge(&mut page, report, view);
    deliveries::add(&mut page, report, view);
    for rollout in &report.rollouts {
        if let Some(merge) = &rollout.merge {
            page.gap();
            effects(&mut page, rollout, merge, report, view);
        }
    }
    parts::footer(&mut page, report, parts::with_fix);
    page
}

fn deletes(rollout: &Rollout) -> impl Iterator<Item = &Action> {
    rollout
        .all_waves()
        .into_iter()
        .flatten()
        .filter(|action| action.action == Verb::Delete)
}

/// Manifests that leave the template, and so the targets.
fn pruned(rollout: &Rollout) -> impl Iterator<Item = (&Change, Workload)> {
    rollout
        .changes
        .iter()
        .flatten()
        .filter_map(|change| Some((change, change.workload?)))
}

fn deletions(page: &mut Page, rollout: &Rollout, view: &View) {
    page.gap();
    page.essential(|page| {
        page.line(0, [Tone::Bad.on(format!("Deletions in {}", rollout.id()))]);
        parts::actions(
            page,
            deletes(rollout),
            rollout.noun,
            &View {
                wide: true,
                ..view.clone()
            },
        );
        for change in rollout.shrunk() {
            let (subject, noun) = (&change.subject, &rollout.noun);
            let claims = change.takes.as_deref().unwrap_or_default();
            let line = format!(
                "{subject} is scaled down on each {noun} that is updated, and deletes {claims}"
            );
            page.line(1, [text(line)]);
        }
        for (change, workload) in pruned(rollout) {
            let fate = if workload == Workload::Orphaned {
                "orphaned"
            } else {
                "deleted"
            };
            page.line(
                1,
                [text(format!(
                    "{} is removed from the template, and is {fate} on each {} that is updated{}",
                    change.subject,
                    rollout.noun,
                    change
                        .takes
                        .as_ref()
                        .map(|it| format!(", with {it}"))
                        .unwrap_or_default()
                ))],
            );
        }
    });
}

fn effects(page: &mut Page, rollout: &Rollout, merge: &Merge, report: &Report, view: &View) {
    let Merge {
        phase_before,
        strategy_before,
        restarts,
        returns_to,
        only_scales,
        added,
        removed,
        regrouped,
        existing_findings,
    } = merge;
    let before = phase_before.map_or_else(|| text("new"), Span::from);
    page.heading([
        Tone::Strong.on(rollout.id()),
        text("  "),
        before,
        text(" → "),
        rollout.phase.into(),
    ]);
    if report.rollouts.len() > 1 && !rollout.is_unknown() {
        page.line(0, [text(effect(&[rollout], Evidence::of(report)))]);
    }
    match strategy_before
        .as_ref()
        .filter(|before| !before.is_empty() && **before != rollout.strategy)
    {
        // A rollout that is being deleted has none.
        Some(before) if rollout.strategy.is_empty() => page.field(0, "Strategy before", before),
        None if rollout.strategy.is_empty() => {}
        Some(before) => {
            page.field(0, "Strategy before", before);
            page.field(0, "Strategy after", &rollout.strategy);
        }
        None => page.field(0, "Strategy", &rollout.strategy),
    }
    if let Some(version) = returns_to {
        page.field(0, "Rolls back to", version);
    } else if *restarts {
        page.line(
            0,
            [Tone::Warn.on(
                "A rollout is in progress, and this merge starts it again from the first wave.",
            )],
        );
    }
    let moved: Vec<String> = regrouped
        .iter()
        .map(|m| format!("{} ({} → {})", m.target, m.from, m.to))
        .collect();
    for (label, names) in [
        ("Added", added),
        ("Removed", removed),
        ("Regrouped", &moved),
    ] {
        if !names.is_empty() {
            page.field(
                0,
                &format!("{label} ({})", names.len()),
                words::list(names, view.most_names()),
            );
        }
    }
    if rollout
        .blast_radius
        .as_ref()
        .is_some_and(|blast| blast.reached > 0 && returns_to.is_none() && !only_scales)
    {
        simulate::blast_radius(page, rollout);
    }
    page.gap();
    rollout
        .findings
        .iter()
        .for_each(|finding| parts::with_fix(page, finding));
    if !existing_findings.is_empty() {
        let codes: Vec<&str> = existing_findings
            .iter()
            .map(|finding| finding.code.0)
            .collect();
        page.line(
            0,
            [Tone::Dim.on(format!(
                "Findings that also exist without this merge: {}.",
                codes.join(", ")
            ))],
        );
    }
    changes(page, rollout.changes.as_deref().unwrap_or_default(), view);
    if rollout.actions.is_empty() {
        parts::next_wave(page, rollout, report.now, view);
    } else {
        page.gap();
        page.field(
            0,
            &format!("First wave{}", simulate::caveat(rollout)),
            parts::tally(&rollout.actions),
        );
        // The deletions stand at the top.
        parts::actions(
            page,
            rollout
                .actions
                .iter()
                .filter(|action| action.action != Verb::Delete),
            rollout.noun,
            view,
        );
    }
    if let Some(run) = rollout
        .simulation
        .as_ref()
        .filter(|_| caused(rollout).next().is_some())
    {
        page.line(
            0,
            [
                text("Ends "),
                simulate::ending(run),
                text(format!(
                    " after {}{}.",
                    simulate::waves(rollout),
                    simulate::caveat(rollout)
                )),
            ],
        );
        simulate::timeouts(page, rollout);
        run.stall
            .iter()
            .for_each(|stall| page.quote(0, "Why it gets stuck", stall));
        if rollout.all_waves().len() > 1 {
            page.fold("Waves", |page| {
                timeline::without_times(page, rollout, report.now, view)
            });
        }
    }
    parts::assumptions(page, rollout);
}

pub(super) fn changes(page: &mut Page, changes: &[Change], view: &View) {
    let mut lines = Vec::new();
    for Change {
        subject,
        change,
        fields,
        note,
        ..
    } in changes
    {
        let (tone, sign) = match change {
            ChangeKind::Added => (Tone::Good, '+'),
            ChangeKind::Removed => (Tone::Bad, '-'),
            ChangeKind::Changed | ChangeKind::Reordered => (Tone::Warn, '~'),
        };
        lines.push(tone.on(format!(
                "{sign} {subject}{}",
                note.as_ref()
                    .map(|note| format!(": {note}"))
                    .unwrap_or_default()
            )));
        fields
            .iter()
            .for_each(|change| field(&mut lines, change, view));
    }
    if lines.is_empty() {
        return;
    }
    if !view.wide && lines.len() > MOST_DIFF_LINES {
        let rest = lines.split_off(MOST_DIFF_LINES).len();
        lines.push(Tone::Dim.on(format!(
            "  … and {}; -o wide shows all",
            words::count(rest, "more line")
        )));
    }
    let is_short = lines.len() <= MOST_UNFOLDED_LINES;
    let blocks = [Block::Gap, Block::Diff(lines)];
    match is_short {
        true => page.blocks.extend(blocks),
        false => page.fold("Changes", |page| page.blocks.extend(blocks)),
    }
}

fn field(lines: &mut Vec<Span>, change: &FieldChange, view: &View) {
    let FieldChange {
        path,
        before,
        after,
        diff,
    } = change;
    let show = |value: &Value| {
        words::clip(
            &value.to_string(),
            if view.wide { usize::MAX } else { MOST_VALUE },
        )
    };
    match (before, after) {
        (Some(before), Some(after)) if before == after => {
            lines.push(text(format!("    {path}: changed (value hidden)")))
        }
        (Some(before), Some(after)) => lines.push(text(format!(
            "    {path}: {} → {}",
            show(before),
            show(after)
        ))),
        (Some(before), None) => lines.push(Tone::Bad.on(format!("-   {path}: {}", show(before)))),
        (None, Some(after)) => lines.push(Tone::Good.on(format!("+   {path}: {}", show(after)))),
        (None, None) => lines.push(text(format!("    {path}:"))),
    }
    for line in diff.iter().flat_map(|diff| diff.split_terminator('\n')) {
        lines.push(match line.split_at_checked(1) {
            Some(("+", rest)) => Tone::Good.on(format!("+     {rest}")),
            Some(("-", rest)) => Tone::Bad.on(format!("-     {rest}")),
            Some((" ", rest)) => text(format!("      {rest}")),
            _ => Tone::Dim.on(format!("      {line}")),
        });
    }
}

//! `mwrs diff`: the first line says what the merge does, and deletions come next.

use serde_json::Value;

use super::page::{Block, Page, Span, Tone, text};
use super::{View, parts, simulate, timeline};
use crate::report::{
    Action, Change, ChangeKind, FieldChange, Merge, Phase, Report, Rollout, Severity, Verb,
    Workload, reach,
};
use crate::words;

const MOST_VALUE: usize = 200;
const MOST_DIFF_LINES: usize = 200;

pub fn page(report: &Report, view: &View) -> Page {
    let mut page = Page::default();
    page.essential(|page| page.heading([Tone::Strong.on(verdict(report))]));
    for rollout in report
        .rollouts
        .iter()
        .filter(|rollout| deletes(rollout).next().is_some() || pruned(rollout).next().is_some())
    {
        deletions(&mut page, rollout, view);
    }
    for rollout in &report.rollouts {
        if let Some(merge) = &rollout.merge {
            page.gap();
            effects(&mut page, rollout, merge, report, view);
        }
    }
    parts::footer(&mut page, report, parts::with_fix);
    page
}

fn caused(rollout: &Rollout) -> impl Iterator<Item = &Action> {
    rollout
        .all_waves()
        .into_iter()
        .flatten()
        .filter(|action| action.caused_by_merge == Some(true))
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

pub fn verdict(report: &Report) -> String {
    let known: Vec<&Rollout> = report
        .rollouts
        .iter()
        .filter(|rollout| rollout.phase != Phase::Unknown)
        .collect();
    let unknown: Vec<String> = report
        .rollouts
        .iter()
        .filter(|r| r.phase == Phase::Unknown)
        .map(Rollout::id)
        .collect();
    let mut sentences = Vec::new();
    if !unknown.is_empty() {
        sentences.push(format!(
            "Unknown: the input does not show what this does to {}.",
            words::few(&unknown)
        ));
    }
    match known.as_slice() {
        [] if unknown.is_empty() => sentences.push("No rollout is affected.".into()),
        [] => {}
        rollouts => sentences.push(effect(rollouts)),
    }
    let stuck: Vec<String> = known
        .iter()
        .filter(|rollout| stalls(rollout))
        .map(|rollout| rollout.id())
        .collect();
    if !stuck.is_empty() {
        sentences.push(format!("Leaves {} stuck.", words::few(&stuck)));
    }
    let errors = report
        .all_findings()
        .filter(|finding| finding.severity == Severity::Error)
        .count();
    if errors > 0 && unknown.is_empty() {
        sentences.push(format!("Brings in {}.", words::count(errors, "error")));
    }
    sentences.join(" ")
}

fn stalls(rollout: &Rollout) -> bool {
    rollout
        .simulation
        .as_ref()
        .map_or(rollout.phase, |run| run.final_phase)
        == Phase::Stuck
}

fn effect(rollouts: &[&Rollout]) -> String {
    let noun = rollouts
        .first()
        .map(|r| r.noun)
        .filter(|noun| rollouts.iter().all(|r| r.noun == *noun))
        .unwrap_or("target");
    let count = |verb| {
        reach(
            rollouts
                .iter()
                .flat_map(|rollout| caused(rollout))
                .filter(|action| action.action == verb),
        )
    };
    let some = |verb, words: &str| {
        Some(count(verb))
            .filter(|n| *n > 0)
            .map(|n| format!("{words} {}", words::count(n, noun)))
    };
    let writes = [
        some(Verb::Update, "updates"),
        some(Verb::Create, "deploys to"),
    ];
    let mut writes = writes
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" and ");
    match rollouts {
        _ if writes.is_empty() => writes = format!("updates no {noun}"),
        [rollout] => writes += &pace(rollout),
        _ => {
            writes += &format!(
                " across {}",
                words::count(
                    rollouts
                        .iter()
                        .filter(|r| caused(r).next().is_some())
                        .count(),
                    "rollout"
                )
            )
        }
    }
    let mut clauses = match some(Verb::Delete, "deletes from") {
        Some(deletes) => vec![deletes, writes],
        None => vec![writes],
    };
    let manifests = rollouts
        .iter()
        .flat_map(|rollout| pruned(rollout))
        .filter(|(_, fate)| *fate != Workload::Orphaned)
        .count();
    if manifests > 0 {
        clauses.push(format!(
            "deletes {} wherever it lands",
            words::count(manifests, "manifest")
        ));
    } else if count(Verb::Delete) == 0 {
        clauses.push("deletes none".into());
    }
    let pending = rollouts
        .iter()
        .flat_map(|rollout| &rollout.actions)
        .filter(|a| a.caused_by_merge == Some(false));
    let pending: Vec<Action> = pending.cloned().collect();
    if !pending.is_empty() {
        clauses.push(format!("pending anyway: {}", parts::tally(&pending)));
    }
    words::capitalise(&clauses.join("; ")) + "."
}

/// ` in 6 waves, first 4 (canary)`.
fn pace(rollout: &Rollout) -> String {
    let is_write =
        |action: &&Action| action.caused_by_merge == Some(true) && action.action != Verb::Delete;
    let waves: Vec<_> = rollout
        .waves
        .iter()
        .flatten()
        .filter(|wave| wave.actions.iter().any(|a| is_write(&a)))
        .collect();
    match waves.as_slice() {
        _ if rollout.simulation.is_none() => " in the next wave".into(),
        [first, _, ..] => {
            let mut names: Vec<&str> = first
                .groups
                .iter()
                .map(|group| group.name.as_str())
                .collect();
            names.dedup();
            let names = if names.is_empty() || names.contains(&"") {
                String::new()
            } else {
                format!(" ({})", words::few(&names))
            };
            format!(
                " in {} waves, first {}{names}",
                waves.len(),
                reach(first.actions.iter().filter(is_write))
            )
        }
        _ => " in 1 wave".into(),
    }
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
        for (change, workload) in pruned(rollout) {
            let fate = if workload == Workload::Orphaned {
                "orphaned"
            } else {
                "deleted"
            };
            page.line(
                1,
                [text(format!(
                    "{} leaves the template, and is {fate} on each {} that is updated",
                    change.subject, rollout.noun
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
    if report.rollouts.len() > 1 && rollout.phase != Phase::Unknown {
        page.line(0, [text(effect(&[rollout]))]);
    }
    match strategy_before
        .as_ref()
        .filter(|before| **before != rollout.strategy)
    {
        Some(before) => {
            page.field(0, "Strategy before", before);
            page.field(0, "Strategy after", &rollout.strategy);
        }
        None => page.field(0, "Strategy", &rollout.strategy),
    }
    if *restarts {
        page.line(
            0,
            [Tone::Warn
                .on("A rollout is in flight, and this starts it again from the first wave.")],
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
        .is_some_and(|blast| blast.reached > 0)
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
            [Tone::Dim.on(format!("With or without this merge: {}.", codes.join(", ")))],
        );
    }
    page.fold("Changes", |page| changes(page, rollout, view));
    if rollout.actions.is_empty() {
        parts::next_wave(page, rollout, report.now, view);
    } else {
        page.gap();
        page.field(
            0,
            if rollout.phase == Phase::Unknown {
                "First wave, if the input were all there is"
            } else {
                "First wave"
            },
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
                text(format!(" {}.", simulate::length(rollout))),
            ],
        );
        run.stall
            .iter()
            .for_each(|stall| page.field(0, "Stalls", stall));
        if rollout.all_waves().len() > 1 {
            page.fold("Waves", |page| {
                timeline::add(page, rollout, report.now, view)
            });
        }
    }
    parts::assumptions(page, rollout);
}

fn changes(page: &mut Page, rollout: &Rollout, view: &View) {
    let mut lines = Vec::new();
    for Change {
        subject,
        change,
        fields,
        note,
        ..
    } in rollout.changes.iter().flatten()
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
    page.gap();
    page.blocks.push(Block::Diff(lines));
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

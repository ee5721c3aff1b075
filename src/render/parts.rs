//! Pieces that several views share.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::View;
use super::page::{Block, Page, Span, Tone, text};
use crate::report::{
    Action, Finding, GateResult, Group, ModelSource, Report, Rollout, Severity, Verb, Workload,
    reach,
};
use crate::words;

pub fn verdict(page: &mut Page, rollout: &Rollout) {
    let model = &rollout.model;
    let source = match model.source {
        ModelSource::Flag => "by flag",
        ModelSource::Detected => "detected",
        ModelSource::Assumed => "assumed",
    };
    page.heading([
        Tone::Strong.on(rollout.id()),
        text("  "),
        rollout.phase.into(),
        text(format!(
            "  ({} {}, {source})  {}",
            model.controller, model.version, rollout.strategy
        )),
    ]);
}

pub fn counts(page: &mut Page, rollout: &Rollout) {
    let names: BTreeSet<&String> = rollout.targets.iter().map(|target| &target.name).collect();
    page.line(
        0,
        [text(format!(
            "{}: {}",
            words::count(names.len(), rollout.noun),
            rollout.summary
        ))],
    );
}

/// `2 objects were not judged.`
pub fn gaps(report: &Report) -> Option<String> {
    let count = report.gaps().count();
    let verb = if count == 1 { "was" } else { "were" };
    (count > 0).then(|| format!("{} {verb} not judged.", words::count(count, "object")))
}

/// `3 rollouts: 1 Stuck, 2 Complete`.
pub fn fleet_verdict(page: &mut Page, report: &Report) {
    let mut phases = BTreeMap::new();
    report
        .rollouts
        .iter()
        .for_each(|rollout| *phases.entry(rollout.phase).or_insert(0) += 1);
    let mut spans = vec![Tone::Strong.on(words::count(report.rollouts.len(), "rollout"))];
    for (index, (phase, count)) in phases.into_iter().enumerate() {
        spans.extend([
            text(format!("{} {count} ", if index == 0 { ":" } else { "," })),
            phase.into(),
        ]);
    }
    let gaps = gaps(report);
    spans.extend(gaps.iter().map(|gaps| text(format!(". {gaps}"))));
    if report.rollouts.len() != 1 || gaps.is_some() {
        page.essential(|page| page.heading(spans));
    }
}

pub fn by_urgency(report: &Report) -> Vec<&Rollout> {
    let mut rollouts: Vec<&Rollout> = report.rollouts.iter().collect();
    rollouts.sort_by_key(|rollout| rollout.phase);
    rollouts
}

/// `0 canary`, or `0-41` for several.
pub fn groups<'a>(groups: impl IntoIterator<Item = &'a Group>) -> String {
    let groups: BTreeSet<&Group> = groups.into_iter().collect();
    match (groups.first(), groups.last()) {
        (Some(first), Some(last)) if first.index != last.index => {
            let name = if groups.iter().all(|group| group.name == first.name) {
                &first.name
            } else {
                ""
            };
            format!("{}-{} {name}", first.index, last.index)
                .trim_end()
                .to_owned()
        }
        (first, _) => first.map(ToString::to_string).unwrap_or_default(),
    }
}

/// `delete 2, update 3`.
pub fn tally(actions: &[Action]) -> String {
    let of = |verb| {
        let count = reach(actions.iter().filter(|action| action.action == verb));
        (count > 0).then(|| format!("{verb} {count}"))
    };
    [Verb::Delete, Verb::Create, Verb::Update]
        .into_iter()
        .filter_map(of)
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn fate(workload: Workload) -> &'static str {
    match workload {
        Workload::Deleted => "the workload is deleted",
        Workload::PartlyOrphaned => {
            "the workload is deleted, but for the objects that are orphaned"
        }
        Workload::Orphaned => "the workload is orphaned and keeps running",
    }
}

/// One line for each sort of action, deletions first and never cut.
pub fn actions<'a>(
    page: &mut Page,
    actions: impl IntoIterator<Item = &'a Action>,
    noun: &str,
    view: &View,
) {
    let mut lots: BTreeMap<_, Vec<&Action>> = BTreeMap::new();
    for action in actions {
        let Action {
            action: verb,
            object,
            version,
            cause,
            workload,
            any_of,
            caused_by_merge,
            target,
            ..
        } = action;
        let is_pending = *caused_by_merge == Some(false);
        lots.entry((
            *verb,
            is_pending,
            *object,
            version,
            cause,
            *workload,
            any_of,
            target.is_some(),
        ))
        .or_default()
        .push(action);
    }
    for ((verb, is_pending, object, version, cause, workload, any_of, is_named), lot) in lots {
        let remarks = [
            cause.as_deref(),
            workload.map(fate),
            is_pending.then_some("pending anyway"),
        ];
        let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let mut label = match any_of {
            Some(among) => format!("{verb} any {} of these {}", lot.len(), among.len()),
            None if is_named => format!("{verb} {}", lot.len()),
            None => format!("{verb} {}", words::count(lot.len(), &format!("new {noun}"))),
        };
        label.extend(
            object.map(|object| format!(" {object} Work{}", if lot.len() == 1 { "" } else { "s" })),
        );
        label.extend(version.as_ref().map(|version| format!(" to {version}")));
        label.extend((!remarks.is_empty()).then(|| format!(" ({remarks})")));
        let names: Vec<Span> = any_of
            .as_deref()
            .unwrap_or_default()
            .iter()
            .chain(lot.iter().filter_map(|a| a.target.as_ref()))
            .map(text)
            .collect();
        let tone = if verb == Verb::Delete {
            Tone::Bad
        } else {
            Tone::Busy
        };
        if names.is_empty() {
            page.line(1, [tone.on(label)]);
        } else if verb == Verb::Delete {
            let most = view.most_names().max(100);
            page.essential(|page| {
                page.blocks.push(Block::Names {
                    label: tone.on(label + ":"),
                    names,
                    most,
                })
            });
        } else {
            let names: Vec<&str> = names.iter().map(Span::text).collect();
            page.line(
                1,
                [
                    tone.on(label + ":"),
                    text(" "),
                    text(words::list(&names, view.most_names())),
                ],
            );
        }
    }
}

pub fn next_wave(page: &mut Page, rollout: &Rollout, now: Timestamp, view: &View) {
    page.gap();
    if !rollout.actions.is_empty() {
        let caveat = if rollout.has_gaps {
            ", if the input were all there is"
        } else {
            ""
        };
        page.essential(|page| {
            page.field(
                0,
                &format!("Next wave{caveat}"),
                words::count(reach(&rollout.actions), rollout.noun),
            )
        });
        return actions(page, &rollout.actions, rollout.noun, view);
    }
    let mut line = String::from(if rollout.has_gaps {
        "unknown."
    } else {
        "none."
    });
    if let Some(next) = &rollout.next {
        line += &format!(" {}", next.message);
        line.extend(
            next.at
                .map(|at| format!(" That changes at {}.", words::moment(at, now))),
        );
    }
    page.field(0, "Next wave", line);
}

/// A finding in one line.
pub fn brief(page: &mut Page, finding: &Finding) {
    let place = finding
        .place()
        .map(|place| format!(" ({place})"))
        .unwrap_or_default();
    page.line(
        0,
        [
            finding.severity.into(),
            text(format!(" {}: {}", finding.code, finding.message)),
            Tone::Dim.on(place),
        ],
    );
}

pub fn with_fix(page: &mut Page, finding: &Finding) {
    brief(page, finding);
    if finding.severity != Severity::Note {
        page.field(1, "Fix", &finding.fix);
    }
}

pub fn assumptions(page: &mut Page, rollout: &Rollout) {
    let model = &rollout.model;
    page.gap();
    page.fold("Assumptions", |page| {
        page.line(
            0,
            [Tone::Dim.on(format!(
                "Modelled as {} {}: {}.",
                model.controller, model.version, model.reason
            ))],
        );
        rollout
            .assumptions
            .iter()
            .for_each(|assumption| page.line(0, [Tone::Dim.on(assumption)]));
    });
}

/// What concerns the whole report.
pub fn footer(page: &mut Page, report: &Report, finding: fn(&mut Page, &Finding)) {
    page.gap();
    report.findings.iter().for_each(|each| finding(page, each));
    closing(page, report);
}

pub fn closing(page: &mut Page, report: &Report) {
    page.gap();
    let waived = report
        .rollouts
        .iter()
        .flat_map(|rollout| &rollout.waived)
        .chain(&report.waived);
    let waived: Vec<&str> = waived
        .map(|finding| finding.code.0)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    if !waived.is_empty() {
        page.line(0, [Tone::Dim.on(format!("Waived: {}.", waived.join(", ")))]);
    }
    if !report.passed_over.is_empty() {
        let kinds = report.passed_over.iter();
        let kinds: Vec<_> = kinds
            .map(|lot| format!("{} {}", lot.count, lot.kind))
            .collect();
        let line = format!(
            "Passed over, as no rollout reads them: {}.",
            words::list(&kinds, 8)
        );
        page.line(0, [Tone::Dim.on(line)]);
    }
    report
        .notes
        .iter()
        .for_each(|note| page.line(0, [Tone::Dim.on(note)]));
    if let Some(time) = report.captured_at {
        page.line(
            0,
            [Tone::Dim.on(format!("From a snapshot taken at {time:.0}."))],
        );
    }
    gates(page, &report.gates);
}

pub fn gates(page: &mut Page, gates: &[GateResult]) {
    page.gap();
    page.essential(|page| {
        for GateResult { gate, reason, .. } in gates {
            if let Some(reason) = reason {
                page.line(
                    0,
                    [
                        Tone::Bad.on(format!("Gate {gate} failed:")),
                        text(format!(" {reason}.")),
                    ],
                );
            }
        }
    });
}

/// The command that shows more of one rollout.
pub fn command(verb: &str, rollout: &Rollout, view: &View) -> String {
    let namespace = rollout
        .namespace
        .as_ref()
        .map(|ns| format!(" -n {ns}"))
        .unwrap_or_default();
    format!(
        "mwrs {verb} {}{namespace}{}",
        rollout.address, view.source_flags
    )
}

//! Pieces that several views share.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;

use super::View;
use super::page::{Block, Page, Span, Tone, text};
use crate::report::{
    Action, Finding, GateResult, Group, ModelSource, Next, Report, Rollout, Severity, Verb,
    Version, Workload, reach,
};
use crate::words;

/// For a result that rests on incomplete input.
pub const IF_COMPLETE: &str = ", if nothing is missing from the input";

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
    page.say(
        Tone::Plain,
        format!(
            "{}: {}",
            words::count(names.len(), rollout.noun),
            rollout.summary
        ),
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
    for rollout in &report.rollouts {
        *phases.entry(rollout.phase).or_insert(0) += 1;
    }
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
        page.verdict(spans);
    }
}

pub fn by_urgency(report: &Report) -> Vec<&Rollout> {
    let mut rollouts: Vec<&Rollout> = report.rollouts.iter().collect();
    rollouts.sort_by_key(|rollout| rollout.phase);
    rollouts
}

/// `0 canary`; for several, `0-41` or `1, 3`.
pub fn groups<'a>(groups: impl IntoIterator<Item = &'a Group>) -> String {
    let groups: BTreeSet<&Group> = groups.into_iter().collect();
    let mut indexes = Vec::from_iter(groups.iter().map(|group| group.index));
    indexes.dedup();
    let runs = indexes.chunk_by(|index, next| index.checked_add(1) == Some(*next));
    let runs = Vec::from_iter(runs.map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        one => one.iter().map(i64::to_string).collect(),
    }));
    let first = groups.first().map(|group| group.name.as_str());
    let name = first.filter(|name| groups.iter().all(|group| group.name == *name));
    let shown = format!("{} {}", words::few(&runs), name.unwrap_or_default());
    shown.trim_end().to_owned()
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
            "the workload is deleted, except for the objects that are orphaned"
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
            is_pending.then_some("already pending without this merge"),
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
        let caveat = if rollout.has_gaps { IF_COMPLETE } else { "" };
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
    line.extend((rollout.next.iter()).map(|next| format!(" {}", awaited(next, now))));
    page.field(0, "Next wave", line);
}

pub fn awaited(next: &Next, now: Timestamp) -> String {
    let timer = next
        .at
        .map(|at| format!(" That changes at {}.", words::moment(at, now)));
    next.message.clone() + &timer.unwrap_or_default()
}

/// `error unknown-field  web.yaml:12  Placement shop/fleet`.
pub fn title(page: &mut Page, indent: usize, finding: &Finding, place: Option<String>) {
    let place = Vec::from_iter(place.into_iter().chain(finding.object.clone())).join("  ");
    let (code, place) = (Tone::Strong.on(finding.code), text(format!("  {place}")));
    page.line(indent, [finding.severity.into(), text(" "), code, place]);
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
            text(format!(" {}: {}", finding.code, finding.message)).quoting(),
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
    page.gap();
    page.fold("Assumptions", |page| {
        for assumption in &rollout.assumptions {
            page.say(Tone::Dim, assumption);
        }
    });
}

/// Once for each controller.
fn models(page: &mut Page, report: &Report) {
    let models = report.rollouts.iter().map(|it| &it.model);
    let lines = models.map(|it| {
        format!(
            "Modelled as {} {}: {}.",
            it.controller, it.version, it.reason
        )
    });
    page.gap();
    for line in BTreeSet::from_iter(lines) {
        page.say(Tone::Dim, line);
    }
}

pub fn versions(page: &mut Page, rollout: &Rollout, view: &View) {
    let label = words::agree(rollout.versions.len(), "Version", "Versions");
    if !rollout.versions.is_empty() {
        page.field(
            0,
            label,
            Version::describe(&rollout.versions, rollout.noun, view.most_names()),
        );
    }
}

/// What concerns the whole report.
pub fn footer(page: &mut Page, report: &Report, finding: fn(&mut Page, &Finding)) {
    page.gap();
    for (first, others) in grouped(&report.findings) {
        finding(page, first);
        likewise(page, &others);
    }
    models(page, report);
    closing(page, report);
}

/// Each finding, but a gap only once for one reason, with the other objects that have it.
pub fn grouped<'f>(
    findings: impl IntoIterator<Item = &'f Finding>,
) -> Vec<(&'f Finding, Vec<&'f String>)> {
    let mut groups: Vec<(&Finding, Vec<&String>)> = Vec::new();
    let mut places = HashMap::new();
    for finding in findings {
        let mut place = groups.len();
        if let Some(title) = finding.object.as_ref().filter(|_| finding.is_gap()) {
            let reason = (
                finding.message.replacen(title, "", 1),
                finding.fix.to_string(),
            );
            place = *places.entry(reason).or_insert(place);
        }
        match groups.get_mut(place) {
            Some((_, others)) => others.extend(&finding.object),
            None => groups.push((finding, Vec::new())),
        }
    }
    groups
}

pub fn likewise(page: &mut Page, others: &[&String]) {
    if !others.is_empty() {
        page.field(
            1,
            &format!("Likewise ({})", others.len()),
            words::list(others, 20),
        );
    }
}

pub fn closing(page: &mut Page, report: &Report) {
    remarks(page, report);
    gates(page, &report.gates);
}

/// What was waived or ignored, and where the input comes from.
pub fn remarks(page: &mut Page, report: &Report) {
    page.gap();
    let waived = report
        .rollouts
        .iter()
        .flat_map(|rollout| &rollout.waived)
        .chain(&report.waived);
    let waived = Vec::from_iter(BTreeSet::from_iter(waived.map(|finding| finding.code.0)));
    if !waived.is_empty() {
        page.say(Tone::Dim, format!("Waived: {}.", waived.join(", ")));
    }
    if !report.passed_over.is_empty() {
        let kinds = report.passed_over.iter();
        let kinds: Vec<_> = kinds
            .map(|lot| format!("{} {}", lot.count, lot.kind))
            .collect();
        let line = format!(
            "Ignored, because no rollout is known to use them: {}.",
            words::list(&kinds, 8)
        );
        page.say(Tone::Dim, line);
    }
    for note in &report.notes {
        page.say(Tone::Dim, note);
    }
    if let Some(time) = report.captured_at {
        page.say(Tone::Dim, format!("From a snapshot taken at {time:.0}."));
    }
}

pub fn gates(page: &mut Page, gates: &[GateResult]) {
    let line = |GateResult { gate, reason, .. }: &GateResult| {
        let reason = text(format!(" {}.", reason.as_ref()?));
        Some(vec![Tone::Bad.on(format!("Gate {gate} failed:")), reason])
    };
    let lines: Vec<_> = gates.iter().filter_map(line).collect();
    if !lines.is_empty() {
        page.gap();
        page.blocks.push(Block::FailedGates(lines));
    }
}

/// Suggests the command that explains one rollout.
pub fn suggest(page: &mut Page, lead: &str, rollout: &Rollout, view: &View) {
    let quoted = |word: &str| Some(shlex::try_quote(word).ok()?.into_owned());
    let command = view.source_flags.as_ref().and_then(|flags| {
        let namespace = match &rollout.namespace {
            Some(namespace) => format!(" -n {}", quoted(namespace)?),
            None => String::new(),
        };
        Some(format!(
            "mwrs explain {}{namespace}{flags}",
            quoted(&rollout.address)?
        ))
    });
    match command {
        Some(command) => {
            page.say(Tone::Plain, lead);
            page.blocks.push(Block::Command(Tone::Busy.on(command)));
        }
        None => page.say(
            Tone::Plain,
            format!(
                "To see how to fix {}, give its name and the same input to `mwrs explain`.",
                rollout.id()
            ),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_only_groups_that_are_there() {
        let of = |indexes: &[i64]| {
            let group = |index: &i64| Group {
                index: *index,
                name: String::new(),
            };
            groups(&Vec::from_iter(indexes.iter().map(group)))
        };
        assert_eq!(
            [of(&[]), of(&[1, 3]), of(&[0, 1, 2, 5])],
            ["", "1, 3", "0-2, 5"]
        );
    }
}

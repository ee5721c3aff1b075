//! Many rollouts on one screen: by cause, by rollout, or as one cluster has them.

use jiff::Timestamp;

use super::page::{Page, Span, Tone, text};
use super::{View, parts};
use crate::report::{Cause, Concern, Phase, Report, Rollout, Severity, Target};
use crate::words;

const MOST_CAUSES: usize = 14;
const MOST_HELD: usize = 3;
const LONGEST_VERSION: usize = 22;

fn age(since: Option<Timestamp>, now: Timestamp) -> Span {
    text(
        since
            .map(|it| words::span(now.duration_since(it)))
            .unwrap_or_default(),
    )
}

/// `12, all zone=sin-2`, or the names of a few.
fn place(cause: &Cause) -> String {
    let names = Vec::from_iter(&cause.targets);
    match &cause.telling_label {
        Some(label) if names.len() > 2 => format!("{}, all {label}", names.len()),
        _ if names.is_empty() => (cause.object.clone())
            .filter(|it| !cause.rollouts.iter().any(|id| it.ends_with(id)))
            .unwrap_or_default(),
        _ if names.len() > 2 => words::count(names.len(), cause.noun),
        _ => words::few(&names),
    }
}

pub fn by_cause(page: &mut Page, report: &Report, view: &View) {
    let (shown, rest) = report.causes.split_at(report.causes.len().min(MOST_CAUSES));
    let mut rows = Vec::new();
    for cause in shown {
        let tone = if cause.severity == Severity::Error {
            Tone::Bad
        } else {
            Tone::Warn
        };
        let mut held = cause.rollouts.clone();
        if held.len() > MOST_HELD {
            let more = held.split_off(MOST_HELD - 1).len();
            held.push(format!("and {more} more"));
        }
        let mut first = Some([
            tone.on(cause.code),
            text(place(cause)),
            age(cause.since, report.now),
        ]);
        for rollout in held {
            let cells = first.take().unwrap_or_else(|| [(); 3].map(|()| text("")));
            rows.push(cells.into_iter().chain([text(rollout)]).collect());
        }
    }
    page.table(&["cause", "where", "since", "rollouts"], rows);
    if !rest.is_empty() {
        page.say(
            Tone::Plain,
            format!("… and {}.", words::count(rest.len(), "more cause")),
        );
    }
    let rollouts = parts::by_urgency(report);
    for phase in [Phase::Progressing, Phase::Deleting] {
        fold(
            page,
            rollouts.iter().copied().filter(|it| it.phase == phase),
            &phase.to_string(),
        );
    }
    fold(
        page,
        rollouts.iter().copied().filter(|it| it.phase.is_done()),
        "Done",
    );
    let is_untold = |it: &&Rollout| {
        (it.findings.iter()).any(|it| it.severity == Severity::Warning && !it.is_present_trouble())
    };
    fold(
        page,
        rollouts.iter().copied().filter(is_untold),
        "With other warnings",
    );
    page.gap();
    let worst = report.causes.first().and_then(|it| it.rollouts.first());
    if let Some(rollout) = rollouts.iter().find(|it| Some(&it.id()) == worst) {
        let lead = "Name a rollout for its evidence and the ways out, or use -o wide for all:";
        parts::suggest(page, lead, rollout, view);
    }
}

/// `Done (27): auth/audit, auth/login, auth/sso and 24 more`.
pub fn fold<'r>(page: &mut Page, rollouts: impl Iterator<Item = &'r Rollout>, label: &str) {
    let ids = Vec::from_iter(rollouts.map(Rollout::id));
    if !ids.is_empty() {
        page.field(0, &format!("{label} ({})", ids.len()), words::few(&ids));
    }
}

/// A row for each rollout that is not done, or that has a warning.
pub fn by_rollout(page: &mut Page, rollouts: &[&Rollout]) {
    fn warning(rollout: &Rollout) -> Option<&str> {
        let first = || {
            rollout
                .findings
                .iter()
                .find(|it| it.severity < Severity::Note)
        };
        Some(rollout.worst().or_else(first)?.code.0)
    }
    let (done, open): (Vec<_>, Vec<&Rollout>) = rollouts
        .iter()
        .partition(|it| it.phase.is_done() && warning(it).is_none());
    let row = |rollout: &&Rollout| {
        let next = parts::tally(&rollout.actions);
        let note = match warning(rollout) {
            Some(code) if next.is_empty() => code.into(),
            Some(code) => format!("{next}; {code}"),
            None => next,
        };
        let done = format!("{}/{}", rollout.summary.succeeded, rollout.selected());
        vec![
            text(rollout.id()),
            rollout.phase.into(),
            text(done),
            text(note),
        ]
    };
    page.table(
        &["rollout", "phase", "done", "next wave or finding"],
        open.iter().map(row).collect(),
    );
    page.gap();
    for phase in [Phase::Delivered, Phase::Complete] {
        fold(
            page,
            done.iter().copied().filter(|it| it.phase == phase),
            &phase.to_string(),
        );
    }
}

/// A row for each rollout that the target has, those in trouble first.
pub fn of_target(page: &mut Page, report: &Report, name: &str, view: &View) {
    let own = |rollout| Vec::from_iter(Rollout::rows_of(rollout, name).map(|it| (rollout, it)));
    let mut all: Vec<(&Rollout, &Target)> = report.rollouts.iter().flat_map(own).collect();
    all.sort_by_key(|(rollout, target)| (target.reason.concern, rollout.phase, target.status));
    let troubled = all
        .iter()
        .filter(|it| it.1.reason.concern != Concern::Routine)
        .count();
    let counts = format!(
        "  {}, {troubled} in trouble here",
        words::count(all.len(), "rollout")
    );
    page.verdict([Tone::Strong.on(name), text(counts)]);
    let row = |(rollout, target): &(&Rollout, &Target)| {
        let mut versions = rollout.versions.iter();
        let version = versions.find(|it| it.targets.iter().any(|it| it == name));
        let version = version.map(|it| words::clip(&it.name, LONGEST_VERSION));
        let since = target
            .since
            .filter(|_| target.reason.concern != Concern::Routine);
        let cells = [
            rollout.id(),
            version.unwrap_or_default(),
            target.reason.name.into(),
        ];
        let [id, version, reason] = cells.map(text);
        let tone = if target.reason.concern == Concern::Routine {
            Tone::Plain
        } else {
            Tone::Bad
        };
        vec![id, version, tone.on(reason.text()), age(since, report.now)]
    };
    page.table(
        &["rollout", "version", "state", "since"],
        all.iter().map(row).collect(),
    );
    if let Some((rollout, _)) = all.first() {
        let flags = (view.source_flags.as_ref().zip(shlex::try_quote(name).ok()))
            .map(|(flags, name)| format!(" --cluster {name}{flags}"));
        let view = View {
            source_flags: flags,
            ..view.clone()
        };
        parts::suggest(
            page,
            "Name a rollout for all that is known of it here:",
            rollout,
            &view,
        );
    }
}

//! `mwrs simulate`.

use super::page::{Page, Span, Tone, text};
use super::{View, parts, timeline};
use crate::report::{Phase, Report, Rollout, Severity, Simulation, Verb};
use crate::words;

/// Nothing in the input says how long a target takes.
const GUESS: &str = "The time is a guess.";

pub fn page(report: &Report, view: &View) -> Page {
    let mut page = Page::default();
    parts::fleet_verdict(&mut page, report);
    for rollout in parts::by_urgency(report) {
        page.gap();
        page.essential(|page| {
            page.heading([
                Tone::Strong.on(rollout.id()),
                text("  ends "),
                rollout
                    .simulation
                    .as_ref()
                    .map_or_else(|| rollout.phase.into(), ending),
                text(format!(" {}", length(rollout))),
            ]);
            blast_radius(page, rollout);
            if let Some(reached) = rollout
                .blast_radius
                .as_ref()
                .and_then(|it| it.reached_if_missed)
            {
                page.say(
                    Tone::Plain,
                    format!("If the fault does not show on those, it reaches {reached}."),
                );
            }
            timeouts(page, rollout);
        });
        page.say(Tone::Plain, &rollout.strategy);
        // A comment folds the assumptions, which say how long a target is taken to need.
        if view.is_comment {
            page.say(Tone::Dim, GUESS);
        }
        let deletes = rollout
            .all_waves()
            .into_iter()
            .flatten()
            .filter(|action| action.action == Verb::Delete);
        parts::actions(&mut page, deletes, rollout.noun, view);
        timeline::add(&mut page, rollout, report.now, view);
        if let Some(run) = &rollout.simulation {
            page.field(0, "At the end", run.summary);
        }
        page.gap();
        for finding in rollout
            .findings
            .iter()
            .filter(|finding| finding.severity < Severity::Note)
        {
            parts::with_fix(&mut page, finding);
            for evidence in &finding.evidence {
                page.quote(1, "Evidence", evidence);
            }
        }
        parts::assumptions(&mut page, rollout);
        suggestions(&mut page, rollout);
    }
    parts::footer(&mut page, report, parts::brief);
    page
}

fn suggestions(page: &mut Page, rollout: &Rollout) {
    let Some(all) = &rollout.suggestions else {
        return;
    };
    page.gap();
    page.say(Tone::Strong, match all.is_empty() {
        true => "No strategy that was tried meets the limits. Only the maxConcurrency of a ManifestWorkReplicaSet with a release to roll out is varied: also try fewer canaries, or a shorter minSuccessTime.",
        false => "These strategies meet the limits. Paste one under each entry of placementRefs.",
    });
    for suggestion in all {
        page.gap();
        page.say(Tone::Plain, format!(
            "A good release takes about {}. A bad one reaches {}, or {} if the fault does not show on those.",
            words::span(jiff::SignedDuration::from_secs(suggestion.total_seconds)),
            words::count(suggestion.reached, rollout.noun),
            suggestion.reached_if_missed,
        ));
        page.line(
            1,
            [text(format!(
                "rolloutStrategy: {}",
                suggestion.rollout_strategy
            ))],
        );
    }
}

/// No phase says that a deletion is through.
pub fn ending(run: &Simulation) -> Span {
    match run.final_phase {
        Phase::Deleting if run.summary.removing == 0 => Tone::Bad.on("deleted"),
        phase => phase.into(),
    }
}

/// `6 waves`.
pub fn waves(rollout: &Rollout) -> String {
    let waves = rollout.all_waves().into_iter();
    words::count(waves.filter(|wave| !wave.is_empty()).count(), "wave")
}

/// `after 6 waves and about 30m`.
fn length(rollout: &Rollout) -> String {
    let seconds = rollout
        .simulation
        .as_ref()
        .map_or(0, |run| run.total_seconds);
    format!(
        "after {} and about {}{}",
        waves(rollout),
        words::span(jiff::SignedDuration::from_secs(seconds)),
        caveat(rollout)
    )
}

pub fn caveat(rollout: &Rollout) -> &'static str {
    match rollout.phase {
        Phase::Unknown => parts::IF_COMPLETE,
        _ => "",
    }
}

/// The end of a run does not show the timeouts on the way.
pub fn timeouts(page: &mut Page, rollout: &Rollout) {
    let Some(late) = rollout.simulation.as_ref().map(|run| &run.timed_out) else {
        return;
    };
    if !late.is_empty() {
        let (count, names) = (words::count(late.len(), rollout.noun), words::few(late));
        page.line(0, [
            Tone::Warn.on("Timeouts on the way:"),
            text(format!(" {count} ({names}). Each counts as a failure from its deadline until it is healthy.")),
        ]);
    }
}

pub fn blast_radius(page: &mut Page, rollout: &Rollout) {
    if let Some(blast) = &rollout.blast_radius {
        page.field(
            0,
            "Blast radius",
            format!(
                "{} of {}. {}",
                blast.reached,
                words::count(blast.selected, rollout.noun),
                blast.message
            ),
        );
    }
}

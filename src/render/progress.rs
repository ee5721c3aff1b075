//! What `mwrs wait` shows while it waits.

use super::page::{Page, Tone, text};
use super::{gist, parts};
use crate::report::Rollout;
use crate::words;

const MOST_ROLLOUTS: usize = 5;
const LONGEST_REASON: usize = 200;

/// For a log. It changes only when the rollout does, so it has no times in it.
pub fn line(rollout: &Rollout) -> String {
    let cause = rollout.worst().map(|it| format!("  [{}]", it.code));
    let (id, phase, counts) = (rollout.id(), rollout.phase, rollout.summary);
    format!("{id}  {phase}  {counts}{}", cause.unwrap_or_default())
}

/// For a terminal: the notices, then the most urgent rollouts with their counts and what they wait for.
pub fn status(notices: &[String], rollouts: &[Rollout]) -> Page {
    let mut page = Page::default();
    for notice in notices {
        page.say(Tone::Plain, notice);
    }
    let mut urgent = Vec::from_iter(rollouts);
    urgent.sort_by_key(|rollout| rollout.phase);
    for rollout in urgent.iter().take(MOST_ROLLOUTS) {
        let counts = text(format!("  {}", rollout.summary));
        page.line(0, [text(rollout.id() + "  "), rollout.phase.into(), counts]);
        if let Some(reason) = reason(rollout) {
            page.line(1, [text(gist::of(&reason, LONGEST_REASON))]);
        }
    }
    if urgent.len() > MOST_ROLLOUTS {
        let rest = words::count(urgent.len() - MOST_ROLLOUTS, "more rollout");
        page.say(Tone::Plain, format!("and {rest}"));
    }
    page
}

fn reason(rollout: &Rollout) -> Option<String> {
    match (rollout.worst(), &rollout.next) {
        _ if rollout.phase.is_done() => None,
        (Some(cause), _) => Some(format!("{}: {}", cause.code, cause.message)),
        (None, Some(next)) => Some(next.message.clone()),
        (None, None) if rollout.actions.is_empty() => None,
        (None, None) => Some(format!(
            "Waiting for the hub to {}.",
            parts::tally(&rollout.actions)
        )),
    }
}

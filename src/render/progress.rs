//! What `mwrs wait` shows while it waits.

use super::{gist, plain};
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

/// For a terminal: the most urgent rollouts, each with its counts and with what it waits for.
pub fn status(rollouts: &[Rollout]) -> Vec<String> {
    let mut urgent = Vec::from_iter(rollouts);
    urgent.sort_by_key(|rollout| rollout.phase);
    let mut lines = Vec::new();
    for rollout in urgent.iter().take(MOST_ROLLOUTS) {
        lines.push(format!(
            "{}  {}  {}",
            rollout.id(),
            rollout.phase,
            rollout.summary
        ));
        lines.extend(reason(rollout).map(|it| format!("  {}", gist::of(&it, LONGEST_REASON))));
    }
    if urgent.len() > MOST_ROLLOUTS {
        lines.push(format!(
            "and {}",
            words::count(urgent.len() - MOST_ROLLOUTS, "more rollout")
        ));
    }
    lines.iter().map(|line| plain(line)).collect()
}

fn reason(rollout: &Rollout) -> Option<String> {
    match (rollout.phase, rollout.worst(), &rollout.next) {
        (phase, ..) if phase.is_done() => None,
        (_, Some(cause), _) => Some(format!("{}: {}", cause.code, cause.message)),
        (_, None, Some(next)) => Some(next.message.clone()),
        (_, None, None) => Some(format!(
            "Waiting for the hub to {}.",
            super::parts::tally(&rollout.actions)
        ))
        .filter(|_| !rollout.actions.is_empty()),
    }
}

use jiff::{SignedDuration, Timestamp};

use crate::controller::{Assessment, Patience, Wording, wording};
use crate::engine::{Engine, Progress, TargetState};
use crate::k8s::FieldPath;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("in-progress-too-long"),
    cause: "A target has been in progress for an hour, or for `--stuck-after` if that is longer, and no deadline will end that",
    fix: "Look at the workload there, and set a deadline",
};

const LEAST: SignedDuration = SignedDuration::from_hours(1);

/// `said` are the rollout's other findings, which may tell of the same targets.
pub fn finding<R: Wording>(
    loaded: &R,
    state: &Assessment<'_, R::Engine>,
    said: &[Finding],
) -> Option<Finding> {
    let Patience::StuckAfter(limit) = state.patience else {
        return None;
    };
    let (limit, now) = (limit.max(LEAST), state.step.now);
    let began = |target: &TargetState<R::Engine>| match target.progress {
        Progress::Working { since } => {
            since.filter(|it| *it > Timestamp::UNIX_EPOCH && now.duration_since(*it) >= limit)
        }
        _ => None,
    };
    let late = state
        .targets
        .iter()
        .filter(|it| began(it).is_some() && !state.step.after.has_deadline(it.id));
    let mut rows = Vec::from_iter(late.map(|it| wording::row(loaded, it, state)));
    let stalls = || said.iter().filter(|it| it.since.is_some());
    rows.retain(|row| !stalls().any(|it| it.targets.binary_search(&row.name).is_ok()));
    let names = Vec::from_iter(rows.iter().map(|it| &it.name));
    let message = format!(
        "{} {} been in progress for over {}, and no deadline will end that.",
        words::few(names.get(..).filter(|it| !it.is_empty())?),
        words::agree(names.len(), "has", "have"),
        words::span(limit)
    );
    let fix = "Look at the workload there. If it is only slow, raise --stuck-after.";
    Some(
        RULE.warning(message, fix)
            .about(&rows)
            .at(loaded.object(), FieldPath::default()),
    )
}

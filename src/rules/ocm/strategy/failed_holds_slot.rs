use jiff::Timestamp;

use super::staging::{NOT_BOTH, RolloutKind, Staging, who};
use crate::projects::ocm::strategy::StrategyType;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("failed-holds-slot"),
    cause: "A tolerated failure keeps its slot until the deadline, or forever if there is none",
    fix: "Set `progressDeadline`",
};

/// `deadline` is the last of the failed works' deadlines.
pub fn of_works(staging: &Staging<'_>, about: &[Target], deadline: Option<Timestamp>) -> Finding {
    let warning = |until: &str| {
        let message = format!(
            "{} failed. That is within maxFailures, but a failed cluster keeps its maxConcurrency slot. {until}.",
            who(about)
        );
        RULE.warning(message, staging.rollout.repair())
    };
    let finding = match deadline {
        _ if staging.decision.is_some_and(|it| it.is_mandatory_turn) => warning(
            "With mandatory groups nothing else starts meanwhile, and a timeout would stop the rollout too",
        ),
        Some(_) => warning("The slot is freed at the progressDeadline").clears_at(deadline),
        None => warning("With no progressDeadline, the slot is never freed"),
    };
    staging.at(finding, about, "progressDeadline")
}

/// The hub counts an add-on that cannot be applied as Progressing, not as Failed.
pub fn of_add_ons(staging: &Staging<'_>, about: &[Target]) -> Finding {
    let until = match staging.strategy.deadline {
        Some(_) => "until its progressDeadline, and only then counts as a failure",
        None => "forever: with no progressDeadline, maxFailures has no effect",
    };
    let message = format!(
        "A failed apply ({}) keeps its maxConcurrency slot {until}.",
        who(about)
    );
    RULE.warning(message, staging.rollout.repair())
        .targets(about.iter().map(|it| &it.name))
        .at(staging.object, staging.setting("progressDeadline"))
}

/// Warns before any cluster has failed.
pub fn hazard(staging: &Staging<'_>) -> Option<Finding> {
    let strategy = staging.strategy;
    let (effect, fix) = match staging.rollout {
        _ if strategy.deadline.is_some() => return None,
        RolloutKind::AddOn => (
            "an add-on fails only by timing out, and there is no progressDeadline",
            "Set progressDeadline.",
        ),
        _ if !strategy.mandatory.is_empty() => (
            "with mandatory groups one failed cluster anywhere blocks the rollout forever",
            NOT_BOTH,
        ),
        _ if strategy.kind == StrategyType::Progressive => (
            "with no progressDeadline each failed cluster keeps its maxConcurrency slot forever",
            "Set progressive.progressDeadline.",
        ),
        RolloutKind::ReplicaSet => return None,
    };
    staging.despite_max_failures(&RULE, effect, fix)
}

use super::entry_wave::EntryWave;
use crate::engine::TargetStatus;
use crate::projects::ocm::add_on::rollout::Assessment;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("degraded-counts-as-success"),
    cause: "An add-on succeeds once its objects exist, even if its agent is not available",
    fix: "Use `minSuccessTime` with your own alerts, or change one ring in each merge",
};

pub fn finding(few: &str) -> Finding {
    let message = format!(
        "The add-on's agent is not available on {few}. The hub counts that as a success, because the objects exist, and does not stop the rollout."
    );
    let fix = "Look at the agent's pods there. If the new configs are the cause, name the previous ones again.";
    RULE.warning(message, fix)
}

/// Warns of a staged rollout in which no agent has been found unavailable yet.
pub fn hazard(waves: &[EntryWave<'_, '_>], state: &Assessment<'_>) -> Option<Finding> {
    let mut targets = state.targets.iter();
    let is_told = targets.any(|it| it.has_failed() && it.status == TargetStatus::Succeeded);
    let mut stagings = waves.iter().map(|it| &it.staging);
    let staging = stagings.find(|it| it.strategy.is_staged() && !is_told)?;
    let finding = RULE.note(
        "An add-on succeeds once its objects exist, so an agent with no ready pod does not stop this rollout.",
        "Use minSuccessTime to leave time for your own alerts, or give each ring a Placement and its own configs, and change one ring in each merge.",
    );
    Some(finding.particular_to(()).at(staging.object, &staging.path))
}

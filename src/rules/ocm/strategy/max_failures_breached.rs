use super::staging::{Staging, who};
use crate::projects::ocm::strategy::StrategyType;
use crate::report::{Code, Finding, Rule, Target};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("max-failures-breached"),
    cause: "More failures than `maxFailures` stop the rollout",
    fix: "Fix the clusters, or push a corrected template",
};

pub fn finding(staging: &Staging<'_>, about: &[Target]) -> Finding {
    let (failures, budget) = staging
        .decision
        .map_or((0, 0), |it| (it.failures, it.budget));
    let mut reason = words::count(failures, staging.rollout.failure());
    if let Some(group) = staging.last_group
        && staging.strategy.kind == StrategyType::ProgressivePerGroup
        && about.iter().any(|row| row.group.as_ref() == Some(group))
    {
        reason += &format!(" in group {group}");
    }
    if !about.is_empty() {
        reason += &format!(" ({})", who(about));
    }
    let message = format!("The rollout is stopped by {reason}, and maxFailures allows {budget}.");
    let finding = RULE.error(message, staging.rollout.repair());
    staging.at(finding, about, "maxFailures")
}

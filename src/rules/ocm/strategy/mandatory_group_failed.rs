use super::staging::{Staging, who};
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("mandatory-group-failed"),
    cause: "Any failure in a mandatory group stops the rollout",
    fix: "Fix the clusters, or push a corrected template",
};

pub fn finding(staging: &Staging<'_>, about: &[Target]) -> Finding {
    let message = format!(
        "{} {} in the mandatory group {}, which stops the rollout regardless of maxFailures.",
        who(about),
        staging.rollout.failed(),
        staging
            .last_group
            .map(ToString::to_string)
            .unwrap_or_default()
    );
    let finding = RULE.error(message, staging.rollout.repair());
    staging.at(finding, about, "mandatoryDecisionGroups")
}

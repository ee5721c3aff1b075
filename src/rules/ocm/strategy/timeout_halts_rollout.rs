use super::staging::{NOT_BOTH, Staging, who};
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("timeout-halts-rollout"),
    cause: "With mandatory groups, a timeout in any group stops the rollout",
    fix: "Fix the cluster, or remove the mandatory groups",
};

pub fn finding(staging: &Staging<'_>, about: &[Target]) -> Finding {
    let message = format!(
        "{} timed out. With mandatory groups, one timeout anywhere stops the rollout, regardless of maxFailures.",
        who(about)
    );
    let finding = RULE.error(message, staging.rollout.repair());
    staging.at(finding, about, "progressDeadline")
}

/// Warns before any cluster has timed out.
pub fn hazard(staging: &Staging<'_>) -> Option<Finding> {
    if staging.strategy.deadline.is_none() || staging.strategy.mandatory.is_empty() {
        return None;
    }
    let effect = "with mandatory groups one timeout anywhere stops the rollout";
    staging.despite_max_failures(&RULE, effect, NOT_BOTH)
}

//! OCM: the rollout strategies, which ManifestWorkReplicaSets and add-ons share.

pub mod cluster_failed;
pub mod failed_holds_slot;
mod ignored_strategy_block;
mod mandatory_group_failed;
mod max_failures_breached;
mod max_failures_reset;
mod staging;
mod timeout_halts_rollout;
mod unbounded_concurrency;
mod unknown_mandatory_group;

pub use staging::{RolloutKind, Staging};

use crate::projects::ocm::strategy::Halt;
use crate::report::{Finding, RuleSet, Target};

pub const RULES: RuleSet = RuleSet {
    title: "OCM: rollout strategies",
    terms: "These apply to each `rolloutStrategy`, of a ManifestWorkReplicaSet or of an [add-on](add-ons.md). For an add-on, the only failure is a timeout.",
    rules: &[
        ignored_strategy_block::RULE,
        unbounded_concurrency::RULE,
        unknown_mandatory_group::RULE,
        max_failures_reset::RULE,
        max_failures_breached::RULE,
        mandatory_group_failed::RULE,
        timeout_halts_rollout::RULE,
        failed_holds_slot::RULE,
        cluster_failed::RULE,
    ],
};

pub fn halted(staging: &Staging<'_>, halt: Halt, about: &[Target]) -> Finding {
    match halt {
        Halt::MandatoryGroupFailed => mandatory_group_failed::finding(staging, about),
        Halt::BudgetBreached => max_failures_breached::finding(staging, about),
        Halt::TimedOut => timeout_halts_rollout::finding(staging, about),
    }
}

pub fn hazards(staging: &Staging<'_>) -> Vec<Finding> {
    let mut found = Vec::from_iter(timeout_halts_rollout::hazard(staging));
    found.extend(failed_holds_slot::hazard(staging));
    found.extend(max_failures_reset::finding(staging));
    found.extend(ignored_strategy_block::findings(staging));
    found.extend(unknown_mandatory_group::findings(staging));
    found.extend(unbounded_concurrency::finding(staging));
    found
}

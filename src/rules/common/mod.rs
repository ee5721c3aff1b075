//! Any controller.

pub mod hub_disagrees;
pub mod hub_reports_failure;

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "Any controller",
    terms: "",
    rules: &[hub_reports_failure::RULE, hub_disagrees::RULE],
};

//! Any controller.

pub mod admission;
mod dropped_field;
pub mod hub_disagrees;
pub mod hub_reports_failure;
pub mod invalid_value;
mod unknown_field;
mod update_refused;

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "Any controller",
    terms: "",
    rules: &[
        unknown_field::RULE,
        invalid_value::RULE,
        update_refused::RULE,
        hub_reports_failure::RULE,
        hub_disagrees::RULE,
    ],
};

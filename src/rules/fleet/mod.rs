//! Fleet.

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "Fleet",
    terms: "",
    rules: &[],
};

//! Gardener.

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "Gardener",
    terms: "",
    rules: &[],
};

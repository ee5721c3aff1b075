//! OCM: add-ons.

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "OCM: add-ons",
    terms: "",
    rules: &[],
};

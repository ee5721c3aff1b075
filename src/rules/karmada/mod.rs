//! Karmada.

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "Karmada",
    terms: "",
    rules: &[],
};

//! Cluster API.

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "Cluster API",
    terms: "",
    rules: &[],
};

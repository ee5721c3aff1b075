//! OCM: ManifestWorkReplicaSets.

use crate::report::RuleSet;

pub const RULES: RuleSet = RuleSet {
    title: "OCM: ManifestWorkReplicaSets",
    terms: "",
    rules: &[],
};

use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("cluster-left-out"),
    cause: "In `explain`: why a binding does not have a cluster. A note",
    fix: "Edit the policy, or the cluster",
};

pub fn finding(clusters: &[&String], why: &str) -> Finding {
    let message = format!("Not on {}: {why}.", words::few(clusters));
    RULE.note(
        message,
        "Edit the policy's placement, or the cluster, if it should be there.",
    )
    .targets(clusters)
}

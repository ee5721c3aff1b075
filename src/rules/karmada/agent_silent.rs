use jiff::Timestamp;

use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("agent-silent"),
    cause: "A cluster has not applied or removed its Work for `--stuck-after`",
    fix: "Check the agent on that cluster",
};

const FIX: &str =
    "Look at karmada-agent there (pull mode), or at the execution controller (push mode).";

pub fn not_applied(about: &[Target], since: Option<Timestamp>) -> Finding {
    let names = Target::few(about);
    let message = format!("The Service Work has still not been applied on {names}.");
    RULE.warning(message, FIX).about(about).since(since)
}

pub fn not_removed(about: &[Target], since: Option<Timestamp>) -> Finding {
    let names = Target::few(about);
    let message =
        format!("The Service Work is being deleted, but has still not been removed from {names}.");
    RULE.warning(message, FIX).about(about).since(since)
}

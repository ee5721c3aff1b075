use jiff::Timestamp;

use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("cluster-not-ready"),
    cause: "Nothing is applied to or removed from a cluster that is not ready, even a former target",
    fix: "Restore it, or unjoin it",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!(
        "Nothing is applied or removed, and the state shown may be old, while these clusters are not ready: {names}."
    );
    let fix = "Restore each cluster; that starts a new reconcile.";
    RULE.warning(message, fix).about(about)
}

pub fn removal(about: &[Target], since: Option<Timestamp>) -> Finding {
    let names = Target::few(about);
    let message = format!(
        "The Service Work is being deleted, but cannot be removed while these clusters are not ready: {names}."
    );
    let fix = "Restore the cluster. Unjoining it ends the wait too, and takes it out of every propagation.";
    RULE.warning(message, fix).about(about).since(since)
}

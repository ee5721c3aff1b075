use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("cluster-unschedulable"),
    cause: "The cluster is tainted, or does not list the Service API",
    fix: "Remove the taint, or fix API discovery",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!(
        "The scheduler puts nothing on a cluster that is tainted, is being deleted or lacks the Service API: {names}."
    );
    let fix = "Fix the cluster's API discovery, or the cause of the taint, which a MultiClusterService cannot tolerate. Removing the taint opens the cluster to every other workload too.";
    RULE.warning(message, fix).about(about)
}

pub fn unnamed(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!(
        "An empty list means every cluster, but a taint or the cluster's deletion keeps the Service from reaching {names}."
    );
    let fix = "No action is needed if that is intended. Name a cluster in the lists to make the rollout wait for it.";
    RULE.note(message, fix).about(about)
}

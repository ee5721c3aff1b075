use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("topology-broken"),
    cause: "An owned object is missing, or lacks a label or a version. Or a KubeadmControlPlane refuses the replicas that are asked of it",
    fix: "Repair it",
};

pub fn finding(what: &str) -> Finding {
    let message = format!("{what}, so every reconcile ends in an error.");
    RULE.error(message, "Repair the object.")
        .particular_to(what)
}

pub fn refused_size(what: &str) -> Finding {
    RULE.error(what, "Ask for an odd number of control plane replicas.")
        .particular_to(what)
}

use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("no-endpointslice-api"),
    cause: "The cluster lacks EndpointSlice v1",
    fix: "Upgrade it to Kubernetes 1.21",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!(
        "No endpoints are collected or dispatched, because the EndpointSlice v1 API is missing on {names}."
    );
    let fix = "Upgrade the cluster to Kubernetes 1.21 or later.";
    RULE.warning(message, fix).about(about)
}

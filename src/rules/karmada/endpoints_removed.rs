use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("endpoints-removed"),
    cause: "A cluster keeps the Service but is no longer a consumer, so its dispatched EndpointSlices are deleted",
    fix: "Keep it a consumer, if it needs them",
};

pub fn finding(clusters: &[String]) -> Finding {
    let message = format!(
        "The Service stays on {}, but the other providers' EndpointSlices are deleted there, as only consumers get them.",
        words::few(clusters)
    );
    let fix = "Keep the cluster in consumerClusters, if its clients need those endpoints.";
    RULE.warning(message, fix)
}

use crate::k8s::Condition;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("endpoints-not-dispatched"),
    cause: "The condition `EndpointSliceDispatched` is False",
    fix: "Fix what its message names",
};

pub fn reported_by_hub(dispatched: &Condition) -> Finding {
    finding("every consumer")
        .since(dispatched.last_transition_time)
        .evidence(Some(dispatched.message.clone()).filter(|it| !it.is_empty()))
}

/// `refused` has the cluster and the Applied condition of each EndpointSlice Work that failed.
pub fn refused_by_consumers(refused: &[(String, Condition)]) -> Finding {
    let mut clusters: Vec<&String> = refused.iter().map(|(cluster, _)| cluster).collect();
    clusters.dedup();
    let times = refused.iter().filter_map(|(_, it)| it.last_transition_time);
    let quotes = (refused.iter()).map(|(cluster, it)| format!("{cluster}: {}", it.message));
    finding(&words::few(&clusters))
        .targets(clusters)
        .since(times.min())
        .evidence(quotes.take(Finding::MOST_EVIDENCE))
}

fn finding(place: &str) -> Finding {
    let message = format!(
        "The providers' EndpointSlices did not reach {place}, so the Service may have no endpoints there."
    );
    let fix = "Fix the error that the message reports; it is retried without limit.";
    RULE.warning(message, fix)
}

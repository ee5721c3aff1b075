use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("binding-not-scheduled"),
    cause: "The clusters lack the room, or are too few for a spread constraint. The resource stays where it is",
    fix: "Add capacity or clusters, or ask for less",
};

const FIX: &str = "Ask for less, or let the placement select more clusters.";

pub fn predicted(resource: &str, why: &str) -> Finding {
    RULE.warning(
        format!(
            "{resource} cannot be scheduled: {why}. It keeps the clusters and replicas that it has."
        ),
        FIX,
    )
}

pub fn reported(resource: &str, said: &str) -> Finding {
    RULE.error(format!("{resource} is not scheduled: {said}"), FIX)
}

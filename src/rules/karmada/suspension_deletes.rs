use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("suspension-deletes"),
    cause: "Suspended dispatching holds back creations and updates, but no deletion. A move deletes the old copy and starts no new one",
    fix: "Lift the suspension first, or keep the clusters",
};

pub fn finding(resource: &str, lost: &[String]) -> Finding {
    let message = format!(
        "Suspension does not hold back deletions: {resource} is deleted from {} at once, and no suspended cluster gets it in its place.",
        words::few(lost)
    );
    RULE.warning(
        message,
        "Keep those clusters in the placement until dispatching is resumed.",
    )
    .targets(lost)
}

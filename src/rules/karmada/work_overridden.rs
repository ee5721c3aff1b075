use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("work-overridden"),
    cause: "An OverridePolicy has changed a Work, so it cannot be compared",
    fix: "Compare by hand",
};

pub fn finding(clusters: &[&String]) -> Finding {
    let message = format!(
        "An OverridePolicy has changed the Service Work on {}, so it is not known whether an update is needed there.",
        words::few(clusters)
    );
    let fix = "Compare the Work with the Service by hand.";
    RULE.warning(message, fix).targets(clusters)
}

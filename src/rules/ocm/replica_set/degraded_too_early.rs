use super::health_rules;
use crate::projects::ocm::work::Fault;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("degraded-too-early"),
    cause: "A workload that is only starting counts as Failed",
    fix: "`mwrs fix`",
};

pub fn finding(fault: &Fault<'_>) -> Finding {
    let (title, when) = (&fault.subject.title, health_rules::when(fault));
    let message = format!(
        "The Degraded rule of {title} is True {when}, so every good release counts as Failed for a while, and uses up maxFailures."
    );
    let fix = "Make the rule True only once the workload has failed permanently.";
    RULE.warning(message, fix)
}

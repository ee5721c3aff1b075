use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("apply-failed"),
    cause: "The work agent cannot apply the add-on's objects. That is no failure until the `progressDeadline`",
    fix: "Fix what the agent's message names",
};

pub fn finding(few: &str) -> Finding {
    let message = format!(
        "The add-on's objects cannot be applied on {few}. The hub does not count that as a failure until a progressDeadline has passed."
    );
    let fix = "Fix the error that the message reports, on the cluster or in a config with a new name. The work agent retries automatically.";
    RULE.error(message, fix)
}

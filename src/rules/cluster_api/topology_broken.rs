use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("topology-broken"),
    cause: "An owned object is missing, or lacks a label or a version",
    fix: "Repair it",
};

pub fn finding(what: &str) -> Finding {
    let message = format!("{what}, so every reconcile ends in an error.");
    RULE.error(message, "Repair the object.")
        .particular_to(what)
}

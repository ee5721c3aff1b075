use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("duplicate-bindings"),
    cause: "Two active bindings name the same cluster",
    fix: "Delete one",
};

pub fn finding(name: &str) -> Finding {
    let message = format!("Two bindings name {name}, so every reconcile ends in an error.");
    let fix = "Delete the extra binding. That can remove its resources from the cluster until the other applies them again.";
    RULE.error(message, fix).targets([name])
}

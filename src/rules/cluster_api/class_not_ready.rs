use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("class-not-ready"),
    cause: "The ClusterClass is missing, stale or not ready",
    fix: "Repair it",
};

pub fn finding(class: &str, fault: &str) -> Finding {
    let message = format!("ClusterClass {class} {fault}, so every reconcile ends in an error.");
    let fix = "Repair the class; its conditions show what is wrong.";
    RULE.error(message, fix).particular_to((class, fault))
}

use crate::projects::gardener::api::kinds::SELECTED;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("manual-selection-needed"),
    cause: "Orchestration is Manual, and nothing is selected",
    fix: "Label a Node",
};

pub fn finding(queued: &[Target]) -> Finding {
    let message = "Orchestration is Manual, and no machine is selected.";
    let fix = format!("Label a Node {SELECTED}=true.");
    RULE.warning(message, fix).about(queued).particular_to(())
}

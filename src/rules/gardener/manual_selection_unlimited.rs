use crate::k8s::Object;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("manual-selection-unlimited"),
    cause: "With Manual orchestration, nothing limits the blast radius, so `--max-blast` fails",
    fix: "Select a few Nodes at a time, and waive the finding",
};

pub fn finding(deployment: &Object) -> Finding {
    let message = "Orchestration is Manual, so maxUnavailable does not limit how many machines a bad release reaches.";
    let fix = "Select a few Nodes at a time, and check them before you select more.";
    RULE.note(message, fix).at(deployment, "spec.strategy")
}

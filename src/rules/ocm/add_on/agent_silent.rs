use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("agent-silent"),
    cause: "For `--stuck-after`, nothing has reported the add-on as applied, or it has been terminating",
    fix: "Check the work agent and the add-on's manager, or the finalizers",
};

pub fn finding(few: &str) -> Finding {
    let message = format!(
        "Nothing has reported the add-on as applied on {few}. An update can time out; a first install never does, and keeps its maxConcurrency slot."
    );
    let fix = "Check that the add-on has a ManifestWork for that cluster. If it does, check the work agent there; if not, check the add-on's manager on the hub.";
    RULE.warning(message, fix)
}

pub fn terminating(few: &str) -> Finding {
    let message = format!("The ManagedClusterAddOn on {few} is still terminating.");
    let fix = "Look at its finalizers, and at its pre-delete hook on that cluster.";
    RULE.warning(message, fix)
}

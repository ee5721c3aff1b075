use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("edit-not-propagated"),
    cause: "No policy holds the resource any more. Its copies stay as they are",
    fix: "Add a policy that selects it",
};

pub fn finding(resource: &str) -> Finding {
    let message = format!(
        "No policy holds {resource}, so this edit reaches no cluster for now. Its copies keep running as they are."
    );
    RULE.warning(message, "Add a PropagationPolicy that selects it.")
}

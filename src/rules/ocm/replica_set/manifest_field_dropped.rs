use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("manifest-field-dropped"),
    cause: "A manifest has a field that its kind does not have, and the cluster drops it without a word. Under `ServerSideApply` it is `manifest-refused`",
    fix: "Correct its name or its indentation",
};

pub fn finding(fault: &str) -> Finding {
    RULE.warning(
        format!("{fault} The cluster stores the object without it, and the work is Applied."),
        "Correct the field's name or its indentation.",
    )
}

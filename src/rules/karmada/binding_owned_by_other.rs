use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("binding-owned-by-other"),
    cause: "An earlier Service of the same name controls the binding",
    fix: "Delete the binding, or wait",
};

pub fn finding(service: &str) -> Finding {
    let message = format!(
        "The binding {service}-service is controlled by an earlier Service of the same name, so the reconcile fails."
    );
    let fix = "Wait for garbage collection. Deleting the binding is quicker, and removes the Service from the members until it is written again.";
    RULE.error(message, fix)
}

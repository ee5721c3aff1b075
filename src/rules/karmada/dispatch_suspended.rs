use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("dispatch-suspended"),
    cause: "A Service Work is suspended before it is applied",
    fix: "Clear the binding's `spec.suspension`",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message =
        format!("Dispatching is suspended, so nothing in the Service Work reaches {names}.");
    let fix = "Unset spec.suspension in the Service's ResourceBinding.";
    RULE.warning(message, fix).about(about)
}

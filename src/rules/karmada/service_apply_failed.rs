use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("service-apply-failed"),
    cause: "The member cluster rejected the Service",
    fix: "Fix what the message names",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!("The Service cannot be applied on {names}.");
    let fix = "Fix the error that the message reports; it is retried without limit.";
    RULE.warning(message, fix).about(about)
}

pub fn of_resource(resource: &str, about: &[Target]) -> Finding {
    let message = format!("{resource} cannot be applied on {}.", Target::few(about));
    RULE.error(message, "Fix the error that the member reports.")
        .about(about)
}

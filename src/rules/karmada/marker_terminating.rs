use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("marker-terminating"),
    cause: "A provider's [marker Work](karmada.md) is being deleted, so reconciliation fails",
    fix: "Clear its finalizer",
};

pub fn finding(providers: &[&String]) -> Finding {
    let message = format!(
        "The marker Work on provider {} is being deleted, so every reconcile fails there, after writing some or all of the other marker Works.",
        words::few(providers)
    );
    let fix = "Find out why its finalizer is not removed. Removing it by hand can leave EndpointSlices of that provider behind.";
    RULE.error(message, fix).targets(providers)
}

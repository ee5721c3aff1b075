use crate::k8s::Object;
use crate::report::{Code, Finding, Model, Rule};

pub const RULE: Rule = Rule {
    code: Code("release-assumed"),
    cause: "The OCM version is not known, and another one would act differently or let a bad release reach more clusters",
    fix: "Give `--ocm-version` or `--acm-version`",
};

/// `differing` are the other releases that would give another answer, and `flag` names one.
pub fn finding(rollout: &Object, model: &Model, flag: &str, differing: Vec<String>) -> Finding {
    let message = format!(
        "{} {} is assumed, and {} would act differently.",
        model.controller,
        model.version,
        differing.join(", ")
    );
    let fix = format!("Set the hub's version with --{flag}.");
    RULE.warning(message, fix)
        .particular_to(differing)
        .at(rollout, "")
}

use std::collections::BTreeSet;

use crate::k8s::Object;
use crate::report::{Code, Delivery, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("policy-removes-fields"),
    cause: "An enforced Policy switches to `mustonlyhave`, which removes every field and list item that it does not name",
    fix: "List all that the object must keep, or stay with `musthave`",
};

pub fn finding(
    policy: &Object,
    objects: &BTreeSet<String>,
    delivery: &Delivery,
) -> Option<Finding> {
    objects.first()?;
    let message = format!(
        "{} now enforces mustonlyhave on {}, which removes every field and list item that the Policy does not name.",
        policy.title(),
        words::few(&Vec::from_iter(objects))
    );
    let fix = "Merge it with remediationAction: inform first, and read the differences that the clusters report.";
    let targets = delivery.writes().filter_map(|it| it.target.as_ref());
    Some(RULE.warning(message, fix).targets(targets).at(policy, ""))
}

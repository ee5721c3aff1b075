use std::collections::BTreeSet;

use crate::k8s::Object;
use crate::report::{Code, Delivery, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("policy-enforced"),
    cause: "A Policy that only reported is now enforced, so it changes every cluster that does not comply, at once",
    fix: "Enforce it on a few clusters first, with a restricted PlacementBinding",
};

pub fn finding(
    policy: &Object,
    templates: &BTreeSet<String>,
    delivery: &Delivery,
) -> Option<Finding> {
    templates.first()?;
    let message = format!(
        "{} switches from inform to enforce, for {}. It changes every cluster that does not comply, at once.",
        policy.title(),
        words::few(&Vec::from_iter(templates))
    );
    let fix = "Check which clusters are NonCompliant now. To start with a few, leave the Policy on inform and add a PlacementBinding with `subFilter: restricted` and `bindingOverrides.remediationAction: enforce`.";
    let targets = delivery.writes().filter_map(|it| it.target.as_ref());
    Some(RULE.warning(message, fix).targets(targets).at(policy, ""))
}

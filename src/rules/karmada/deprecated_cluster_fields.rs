use crate::projects::karmada::api::Spec;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("deprecated-cluster-fields"),
    cause: "The old cluster fields are ignored",
    fix: "Use `providerClusters` and `consumerClusters`",
};

pub fn check(spec: &Spec) -> Option<Finding> {
    let fields = [
        (
            "serviceProvisionClusters",
            spec.service_provision_clusters.len(),
        ),
        (
            "serviceConsumptionClusters",
            spec.service_consumption_clusters.len(),
        ),
        ("range", spec.range.len()),
    ];
    let set = fields.into_iter().filter(|(_, entries)| *entries > 0);
    let set: Vec<&str> = set.map(|(name, _)| name).collect();
    let message = format!(
        "The controller ignores {}. An empty providerClusters or consumerClusters means every cluster.",
        set.join(" and ")
    );
    let fix = "Move the names to providerClusters and consumerClusters.";
    (!set.is_empty()).then(|| RULE.warning(message, fix).particular_to(set))
}

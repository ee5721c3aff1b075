use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("no-resource-snapshot"),
    cause: "There is no newest snapshot to roll out, as when a selector names `default`, `kube-*` or `fleet-*`",
    fix: "Check the placement's conditions",
};

pub fn finding(loaded: &LoadedPlacement<'_>) -> Finding {
    if let Some(namespace) = loaded.placement.selection().reserved_namespace() {
        let message = format!(
            "Fleet never places the namespace {namespace}. The placement gets InvalidResourceSelectors, and no cluster gets any of its resources."
        );
        let fix = "Move the resources to a namespace other than default, kube-* and fleet-*.";
        return RULE
            .error(message, fix)
            .at(&loaded.placement.object, "spec.resourceSelectors");
    }
    let message = "The placement has no latest resource snapshot, so the rollout controller changes no cluster.";
    let fix = "Check the placement's conditions and its resourceSelectors.";
    RULE.error(message, fix)
        .presumed_if(true)
        .at(&loaded.placement.object, "spec")
}

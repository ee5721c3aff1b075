use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("no-resource-snapshot"),
    cause: "There is no newest snapshot to roll out",
    fix: "Check the placement's conditions",
};

pub fn finding(loaded: &LoadedPlacement<'_>) -> Finding {
    let message = "The placement has no latest resource snapshot, so the rollout controller changes no cluster.";
    let fix = "Check the placement's conditions and its resourceSelectors.";
    RULE.error(message, fix)
        .presumed_if(true)
        .at(&loaded.placement.object, "spec")
}

use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("selects-nothing"),
    cause: "The newest resource snapshot is empty. Fleet reports success, and has placed nothing",
    fix: "Correct `resourceSelectors`, or create the objects on the hub",
};

pub fn finding(loaded: &LoadedPlacement<'_>) -> Option<Finding> {
    let release = &loaded.release;
    let is_empty = release.snapshot.as_ref()?.is_empty() && !release.is_pending;
    let message = "The resourceSelectors match nothing on the hub. Fleet reports success on every cluster, and has placed nothing.";
    let fix = "Correct the names in resourceSelectors, or create the objects on the hub.";
    is_empty.then(|| {
        RULE.warning(message, fix)
            .at(&loaded.placement.object, "spec.resourceSelectors")
    })
}

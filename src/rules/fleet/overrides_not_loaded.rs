use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("overrides-not-loaded"),
    cause: "Bindings list overrides that are not in the input, so these are not compared",
    fix: "Load the override snapshots",
};

pub fn finding(loaded: &LoadedPlacement<'_>) -> Finding {
    let message = "There are overrides, but no override snapshot is loaded, so only resource snapshots are compared.";
    RULE.warning(message, "Add the override snapshots to the input.")
        .at(&loaded.placement.object, "spec")
}

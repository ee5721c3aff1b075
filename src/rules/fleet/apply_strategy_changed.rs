use crate::engine::TargetId;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("apply-strategy-changed"),
    cause: "Every binding is patched at once, ignoring `maxUnavailable`",
    fix: "Change the strategy in a separate merge",
};

pub fn finding(loaded: &LoadedPlacement<'_>, patched: &[TargetId]) -> Finding {
    let message = format!(
        "The apply strategy is patched into the bindings of {} at once, outside any budget. They count as not ready until they report again.",
        words::few(&loaded.names(patched))
    );
    let fix = "Change the apply strategy and the resources in separate merges.";
    RULE.warning(message, fix)
        .at(&loaded.placement.object, "spec.strategy.applyStrategy")
}

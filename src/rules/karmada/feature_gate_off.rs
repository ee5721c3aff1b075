use crate::projects::karmada::loaded::LoadedService;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("feature-gate-off"),
    cause: "The MultiClusterService has no finalizer and no condition",
    fix: "Turn on the `MultiClusterService` gate",
};

pub fn finding(loaded: &LoadedService<'_>) -> Finding {
    let message = "The MultiClusterService has no finalizer and no condition, so the controller has never seen it, and this wave may never start.";
    let fix = "Turn on the MultiClusterService feature gate of karmada-controller-manager.";
    let created = loaded.service.metadata.creation_timestamp;
    RULE.error(message, fix).since(created)
}

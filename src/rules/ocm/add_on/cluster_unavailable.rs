use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("cluster-unavailable"),
    cause: "A selected cluster is unavailable, or has no ManagedCluster. A first install never times out",
    fix: "Restore or register the cluster",
};

pub fn finding(few: &str) -> Finding {
    let message = format!(
        "The hub cannot reach {few}, so the add-on is not reported as applied there. An update can time out; a first install never does, and keeps its maxConcurrency slot."
    );
    let fix = "Bring the cluster back. The rollout then continues automatically.";
    RULE.warning(message, fix)
}

pub fn unregistered(few: &str) -> Finding {
    let message = format!(
        "A PlacementDecision names {few}, but there is no such ManagedCluster, so the add-on is not installed there."
    );
    let fix = "Register the cluster, or check that the hub's placement controller runs. In files, add the ManagedCluster.";
    RULE.warning(message, fix)
}

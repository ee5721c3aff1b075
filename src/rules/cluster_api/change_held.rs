use crate::projects::cluster_api::rollout::{Assessment, LoadedCluster};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("change-held"),
    cause: "A change of replicas waits for its target's upgrade",
    fix: "Wait for the upgrade",
};

pub fn finding(loaded: &LoadedCluster<'_>, state: &Assessment<'_>) -> Finding {
    let held = &state.step.after.settled.held_scales;
    let changes: Vec<String> = held
        .iter()
        .map(|(id, scale)| format!("{} ({scale})", loaded.names[*id]))
        .collect();
    let message = format!(
        "These changes wait for the upgrade: {}. They are applied with the new version, so that machines are replaced only once.",
        words::list(&changes, 8)
    );
    let fix = "Wait for the upgrade, or make these changes before you change the version.";
    RULE.warning(message, fix)
        .targets(held.keys().map(|id| &loaded.names[*id]))
}

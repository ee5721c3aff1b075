use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("dotted-name"),
    cause: "Before OCM 1.4, with a dot in the rollout's name, each wave waits for the 30-minute resync",
    fix: "Rename it",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>) -> Option<Finding> {
    if !rollout.set.object.name.contains('.') || rollout.engine.release.hashes_owner() {
        return None;
    }
    let (severity, effect) = match rollout.staged().next().is_some() {
        true => (Severity::Warning, "each wave waits"),
        false => (Severity::Note, "its status waits"),
    };
    let message = format!(
        "The dot in the ManifestWorkReplicaSet's name keeps ManifestWork events from triggering the controller, so {effect} for the 30-minute resync."
    );
    let fix = "Use a name without dots. Deleting the old ManifestWorkReplicaSet deletes its ManifestWorks, unless they are orphaned.";
    Some(
        RULE.finding(severity, message, fix)
            .at(&rollout.set.object, "metadata.name"),
    )
}

use crate::projects::ocm::api::owner;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("owner-label-too-long"),
    cause: "Before OCM 1.4: `<namespace>.<name>` is over 63 characters, so nothing is deployed",
    fix: "Shorten the name, or upgrade the hub",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let owner = owner::key(&rollout.set.object);
    let message = format!(
        "The ManifestWorks' owner label, {owner}, would have {} characters, and a label value can have at most 63. Nothing is deployed.",
        owner.len()
    );
    let fix = "Create the ManifestWorkReplicaSet again with a shorter name. It has no ManifestWorks to lose. OCM 1.4 has no such limit.";
    RULE.error(message, fix)
        .at(&rollout.set.object, "metadata.name")
}

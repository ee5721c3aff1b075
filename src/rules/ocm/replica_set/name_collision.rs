use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("name-collision"),
    cause: "Up to 1.2, rollouts with the same name overwrite each other's work",
    fix: "Rename one",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let (own, engine) = (&rollout.set.object, state.step.before);
    if engine.release.generates_names() {
        return None;
    }
    let clusters = state.targets.iter().map(|target| target.id);
    let mut contested = rollout.names(
        clusters.filter(|cluster| engine.works[*cluster].iter().any(|work| work.is_foreign)),
    );
    contested.dedup();
    let fix = "Upgrade the hub to OCM 1.3, or give one of them another name. Deleting the old one deletes its ManifestWorks, unless they are orphaned.";
    let finding = if contested.is_empty() {
        let namesakes: Vec<String> = rollout
            .inventory
            .namesakes(own)
            .iter()
            .map(|set| set.id())
            .collect();
        namesakes.first()?;
        let message = format!(
            "{} has the same name. On this OCM version, the two keep overwriting the same ManifestWork on any cluster that both select.",
            words::few(&namesakes)
        );
        RULE.warning(message, fix).particular_to(namesakes)
    } else {
        let message = format!(
            "A ManifestWork named {} on {} belongs to another owner. On this OCM version, this rollout overwrites it.",
            own.name,
            words::few(&contested)
        );
        RULE.error(message, fix).targets(contested)
    };
    Some(finding.at(&rollout.set.object, "metadata.name"))
}

use super::updates;
use super::updates::Update;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::{Impact, Miss, Missed, Subject};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("change-not-applied"),
    cause: "Clusters [never get a change](health.md#what-lands-on-a-cluster): the object is `CreateOnly` or `ReadOnly`, the field is ignored, or the strategy does not write or remove it",
    fix: "Change its `updateStrategy`",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Vec<Finding> {
    let skipped = updates::gather(updates, |delta| {
        let landings = delta.landings.iter().enumerate();
        landings.filter_map(|(index, landing)| {
            let is_skipped = delta.impacts.get(&index) == Some(&Impact::NotApplied);
            (is_skipped || landing.missed.is_some()).then_some((index, landing.missed.as_ref()))
        })
    });
    let mut found = Vec::new();
    for (index, (missed, clusters)) in skipped {
        let content = rollout.set.template.manifests().nth(index).map(|it| it.0);
        let finding = finding(&rollout.evaluation.subjects[index], missed)
            .targets(clusters)
            .identified_by(content);
        found.push(finding.at(&rollout.set.object, Template::manifest_path(index)));
    }
    found
}

/// An object that is not even created misses no field in particular.
fn finding(subject: &Subject, missed: Option<&Missed>) -> Finding {
    let fields = missed.map(|it| words::few(&it.fields)).unwrap_or_default();
    let (why, fix) = match missed.map_or(Miss::ReadOnly, |it| it.why) {
        Miss::ReadOnly => (
            "is ReadOnly, so the work agent never writes it".into(),
            "To write it, set its updateStrategy to ServerSideApply with force, or to Update.",
        ),
        Miss::CreateOnly => (
            "is CreateOnly, so clusters that have it already never get this change".into(),
            "To update it, set its updateStrategy to ServerSideApply with force, or to Update.",
        ),
        Miss::Complete => (
            "is not applied again once its Complete rule is True, so clusters that have it never get this change".into(),
            "Give it a new name.",
        ),
        Miss::NotUpdated => (
            format!("has the Update strategy, which leaves {fields} as it is on clusters that have the object"),
            "To change a field, set its updateStrategy to ServerSideApply with force. That does not remove what Update wrote: give a label another value, remove it on each cluster, or give the object a new name.",
        ),
        Miss::Ignored => (
            format!("ignores {fields} with OnSpokePresent, so clusters that have the object never get this change"),
            "Set the condition under ignoreFields to OnSpokeChange.",
        ),
        Miss::Headless => (
            "stays headless on clusters that have it, because the API server keeps clusterIP: None when an update leaves it out".into(),
            "To get an address, give the Service a new name, or delete it on each cluster after the release.",
        ),
        Miss::OtherManager => (
            format!("keeps {fields}, because server-side apply does not remove what the work agent wrote under another strategy or fieldManager"),
            "Remove the field in an earlier merge, and switch once every cluster has that.",
        ),
    };
    RULE.warning(format!("{} {why}.", subject.title), fix)
}

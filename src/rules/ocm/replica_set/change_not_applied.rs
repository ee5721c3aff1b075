use super::updates;
use super::updates::Update;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::{Impact, Subject};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("change-not-applied"),
    cause: "A `CreateOnly` or `ReadOnly` object changes, and clusters never get the change",
    fix: "Change its `updateStrategy`",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Vec<Finding> {
    let skipped = updates::gather(updates, |delta| {
        delta
            .impacts
            .iter()
            .filter(|(_, impact)| **impact == Impact::NotApplied)
    });
    let mut found = Vec::new();
    for (&index, (_, clusters)) in skipped {
        let content = rollout.set.template.manifests().nth(index).map(|it| it.0);
        let finding = finding(&rollout.evaluation.subjects[index])
            .targets(clusters)
            .identified_by(content);
        found.push(finding.at(&rollout.set.object, Template::manifest_path(index)));
    }
    found
}

fn finding(subject: &Subject) -> Finding {
    let (why, fix) = match subject.strategy {
        UpdateStrategy::ReadOnly => (
            "is ReadOnly, so the work agent never writes it",
            "To write it, set its updateStrategy to ServerSideApply or Update.",
        ),
        UpdateStrategy::CreateOnly => (
            "is CreateOnly, so clusters that have it already never get this change",
            "To update it, set its updateStrategy to ServerSideApply or Update.",
        ),
        _ => (
            "is not applied again once its Complete rule is True, so clusters that have it never get this change",
            "Give it a new name.",
        ),
    };
    RULE.warning(format!("{} {why}.", subject.title), fix)
}

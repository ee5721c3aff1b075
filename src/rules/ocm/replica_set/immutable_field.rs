use super::updates;
use super::updates::Update;
use crate::k8s::workload::WorkloadKind;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work;
use crate::projects::ocm::work::Subject;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("immutable-field"),
    cause: "An immutable field changes, such as a selector or a Job's pod template. Also a PersistentVolumeClaim that shrinks, or a switch to `Recreate` by server-side apply",
    fix: "Give the object a new name",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Vec<Finding> {
    let changed = updates::gather(updates, |delta| delta.immutable_fields().map(|it| (it, ())));
    let mut found = Vec::new();
    for ((index, field), ((), clusters)) in changed {
        let content = rollout.set.template.manifests().nth(index).map(|it| it.0);
        let finding = finding(&rollout.evaluation.subjects[index], field)
            .targets(clusters)
            .identified_by((content, field));
        found.push(finding.at(&rollout.set.object, Template::manifest_path(index)));
    }
    found
}

pub fn finding(subject: &Subject, field: &str) -> Finding {
    let fix = match subject.kind {
        _ if field == work::STRATEGY_TYPE => {
            "Server-side apply leaves the default rollingUpdate in place, which Recreate forbids. Make this change with the updateStrategy Update."
        }
        _ if field == work::STORAGE_REQUEST => {
            "A PersistentVolumeClaim can only grow. Leave its size as it was."
        }
        _ if field == work::STORED_VERSION => {
            "Keep the storage version in spec.versions. It can go in a later release, once each cluster has migrated its objects and taken it out of status.storedVersions."
        }
        Some(WorkloadKind::Job) => {
            "Give the Job a new name for each release, in its identifier too."
        }
        _ => {
            "Leave the field as it was, or give the object a new name. The work agent then creates the new one, and deletes the old one."
        }
    };
    let message = format!(
        "{field} of {} changes, and Kubernetes does not allow that. The apply fails permanently on every cluster that has the old object.",
        subject.title
    );
    RULE.error(message, fix)
}

use crate::k8s::FieldPath;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::api::webhook;
use crate::projects::ocm::api::webhook::{MOST_BYTES, Refused};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("invalid-manifests"),
    cause: "The webhook rejects an empty manifest list, over 512,000 bytes, a missing name, `generateName`, an executor with no ServiceAccount, or (from 1.2) a duplicate object. The rollout is stored, but no work is written",
    fix: "Correct the manifests",
};

/// A refused template is one stall, which tells of its first refusal.
pub fn first_refusal(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let all = webhook::refusals(&rollout.set.template, rollout.inventory.release);
    finding(rollout, all.first().unwrap_or(&Refused::NoManifests))
}

/// The refusals that no stall tells of.
pub fn further_refusals(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let all = webhook::refusals(&rollout.set.template, rollout.inventory.release);
    let further = all.iter().skip(rollout.engine.setup.is_refused.into());
    further.map(|refused| finding(rollout, refused)).collect()
}

pub fn finding(rollout: &LoadedReplicaSet<'_>, refused: &Refused<'_>) -> Finding {
    let list = Template::manifests_path();
    let (fault, fix, path) = match refused {
        Refused::GeneratedName(index) => (
            format!("Manifest {index} has generateName"),
            "Give it a fixed metadata.name instead.",
            list.index(*index),
        ),
        Refused::NoName(index) => (
            format!("Manifest {index} has no name"),
            "Set metadata.name.",
            list.index(*index),
        ),
        Refused::Repeated(index, manifest) => (
            format!("Manifest {index} repeats {}", manifest.title()),
            "Merge the two into one.",
            list.index(*index),
        ),
        Refused::NoManifests => (
            "The template has no manifests".into(),
            "List them under workload.manifests.",
            list,
        ),
        Refused::TooLarge { bytes } => (
            format!("The manifests are {bytes} bytes, over the limit of {MOST_BYTES}"),
            "Put new manifests into another ManifestWorkReplicaSet. A manifest that is removed from this template is deleted from the clusters, unless it was orphaned first.",
            list,
        ),
        Refused::NoServiceAccount => (
            "The executor is of type ServiceAccount but names no ServiceAccount".into(),
            "Set executor.subject.serviceAccount, with its namespace and name.",
            FieldPath::from(Template::PATH).join("executor.subject"),
        ),
    };
    let message = format!("{fault}, so the hub's webhook rejects every ManifestWork.");
    let finding = RULE.error(message, fix);
    finding.particular_to(fault).at(&rollout.set.object, path)
}

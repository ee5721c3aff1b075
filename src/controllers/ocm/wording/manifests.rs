//! Hazards in the template.

use crate::controllers::ocm::engine::Null;
use crate::controllers::ocm::rollout::LoadedReplicaSet;
use crate::controllers::ocm::template::{self, Identifier, Template};
use crate::controllers::ocm::vocabulary::Code;
use crate::controllers::ocm::webhook::{self, MOST_BYTES, ManifestFault, Refused};
use crate::engine::TargetId;
use crate::k8s::FieldPath;
use crate::report::Finding;

const TEMPLATE: &str = "spec.manifestWorkTemplate";

/// For the stall that a refused template is.
pub fn first_refusal(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let all = webhook::refusals(&rollout.set.template, rollout.inventory.release);
    refusal(rollout, all.first().unwrap_or(&Refused::NoManifests))
}

/// Those that no stall tells of.
pub fn further_refusals(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let all = webhook::refusals(&rollout.set.template, rollout.inventory.release);
    let further = all.iter().skip(rollout.engine.setup.is_refused.into());
    further.map(|refused| refusal(rollout, refused)).collect()
}

fn refusal(rollout: &LoadedReplicaSet<'_>, refused: &Refused<'_>) -> Finding {
    let list = FieldPath::from(TEMPLATE).join("workload.manifests");
    let (fault, fix, path) = match refused {
        Refused::Manifest(index, manifest, fault) => {
            let (fault, fix) = match fault {
                ManifestFault::GeneratedName => (
                    "has generateName".into(),
                    "Give it a fixed metadata.name in its place.",
                ),
                ManifestFault::NoName => ("has no name".into(), "Set metadata.name."),
                ManifestFault::Repeated => (
                    format!("repeats {}", manifest.title()),
                    "Merge the two into one.",
                ),
            };
            (format!("Manifest {index} {fault}"), fix, list.index(*index))
        }
        Refused::NoManifests => (
            "The template has no manifests".into(),
            "List them under workload.manifests.",
            list,
        ),
        Refused::TooLarge { bytes } => (
            format!("The manifests take {bytes} bytes, over the limit of {MOST_BYTES}"),
            "Put new manifests into another ManifestWorkReplicaSet. One that leaves this template is deleted from the clusters, unless it was orphaned first.",
            list,
        ),
        Refused::NoServiceAccount => (
            "The executor is of type ServiceAccount and names none".into(),
            "Set executor.subject.serviceAccount, with its namespace and name.",
            FieldPath::from(TEMPLATE).join("executor.subject"),
        ),
    };
    let message = format!("{fault}, so the hub's webhook refuses every work.");
    let finding = Finding::error(Code::InvalidManifests, message, fix);
    rollout.at(finding.particular_to(fault), path)
}

pub fn null(rollout: &LoadedReplicaSet<'_>, null: Null, looping: &[TargetId]) -> Finding {
    let (path, effect) = match null {
        Null::Stored => (
            rollout.set.template.first_null(),
            "The hub updates a work with a merge patch, which drops the null, so an updated work never becomes up to date.",
        ),
        Null::OnlyInFile => (
            rollout
                .set
                .written_template()
                .and_then(|template| template.first_null()),
            "`kubectl apply` drops it, as this plan assumes; if it is stored, say by server-side apply, no updated work ever becomes up to date.",
        ),
    };
    let path = path.unwrap_or_default();
    let finding = Finding::warning(
        Code::NullInManifest,
        format!("{path} is null. {effect}"),
        "Give the key a value, or leave it out. Either is a new template, which is rolled out.",
    )
    .targets(rollout.names(looping.iter().copied()))
    .particular_to(null == Null::Stored);
    rollout.at(
        finding,
        FieldPath::from(TEMPLATE).key("workload").join(path),
    )
}

/// Configs and orphaning rules that point at no manifest.
pub fn unmatched(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let template = &rollout.set.template;
    let mut findings = Vec::new();
    let mut add = |id: &Identifier, path: FieldPath, effect: &str| {
        let title = template::title(&id.resource, &id.namespace, &id.name);
        let message = format!("{path} ({title}) matches no manifest, so {effect}.");
        let finding = Finding::warning(
            Code::ConfigMatchesNothing,
            message,
            suggestion(template, id),
        );
        findings.push(rollout.at(
            finding.particular_to(id),
            FieldPath::from(TEMPLATE).join(path),
        ));
    };
    for (index, (id, _)) in template.configs().enumerate() {
        if !template.manifests().any(|manifest| id.matches(manifest)) {
            let path = FieldPath::from("manifestConfigs").index(index);
            add(&id, path.key("resourceIdentifier"), "its rules do nothing");
        }
    }
    for (index, id) in template.orphaning_rules().enumerate() {
        if !template.manifests().any(|manifest| id.names(manifest)) {
            let rules = FieldPath::from("deleteOption.selectivelyOrphans.orphaningRules");
            add(&id, rules.index(index), "it orphans nothing");
        }
    }
    findings
}

fn suggestion(template: &Template, id: &Identifier) -> String {
    let likeness = |manifest: &template::Manifest<'_>| {
        2 * u8::from(
            id.resource
                .to_lowercase()
                .starts_with(&manifest.kind().to_lowercase()),
        ) + u8::from(manifest.name() == id.name)
    };
    match template
        .manifests()
        .filter(|manifest| likeness(manifest) > 0)
        .max_by_key(likeness)
    {
        Some(manifest) => format!(
            "For {}, write group: {:?}, resource: {}, namespace: {:?}, name: {}.",
            manifest.title(),
            manifest.group(),
            manifest.resource(),
            manifest.namespace(),
            manifest.name()
        ),
        None => {
            "Name a manifest by its group, lower-case plural resource, namespace and name.".into()
        }
    }
}

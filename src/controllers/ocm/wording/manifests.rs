//! Hazards in the template.

use std::collections::BTreeSet;

use crate::controllers::ocm::engine::Null;
use crate::controllers::ocm::rollout::LoadedReplicaSet;
use crate::controllers::ocm::template::{self, Identifier, Template};
use crate::controllers::ocm::vocabulary::Code;
use crate::engine::TargetId;
use crate::k8s::FieldPath;
use crate::k8s::schema::{Fault, Issue};
use crate::report::Finding;

const TEMPLATE: &str = "spec.manifestWorkTemplate";
const MOST_BYTES: usize = 512_000;

/// What the hub's webhook refuses in the manifests.
pub fn refused(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let (template, list) = (
        &rollout.set.template,
        FieldPath::from(TEMPLATE).join("workload.manifests"),
    );
    let refusal = |fault: String, fix: &str, path: &FieldPath| {
        let finding = Finding::error(
            Code::InvalidManifests,
            format!("{fault}, which the hub's webhook refuses."),
            fix,
        );
        rollout.at(finding, path)
    };
    let mut findings = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, manifest) in template.manifests().enumerate() {
        let (fault, fix) = if manifest.api_version().is_empty() || manifest.kind().is_empty() {
            ("lacks its apiVersion or kind".into(), "Set both.")
        } else if manifest.0["metadata"].get("generateName").is_some() {
            ("has generateName".into(), "Give it a fixed metadata.name.")
        } else if manifest.name().is_empty() {
            ("has no name".into(), "Set metadata.name.")
        } else if !seen.insert((manifest.api_version(), manifest.identity())) {
            (
                format!("repeats {}", manifest.title()),
                "Remove one of the two.",
            )
        } else {
            continue;
        };
        findings.push(
            refusal(format!("Manifest {index} {fault}"), fix, &list.index(index))
                .particular_to(manifest.identity()),
        );
    }
    let bytes: usize = template
        .manifests()
        .map(|manifest| manifest.0.to_string().len())
        .sum();
    let is_malformed =
        |issue: &Issue| matches!(issue.fault, Fault::WrongType(_)) && list.is_within(&issue.path);
    if bytes == 0 && !rollout.set.spec.issues.iter().any(is_malformed) {
        findings.push(refusal(
            "The template has no manifests".into(),
            "Add some under workload.manifests.",
            &list,
        ));
    } else if bytes > MOST_BYTES {
        let fault = format!("The manifests take {bytes} bytes, over the limit of {MOST_BYTES}");
        findings.push(
            refusal(
                fault,
                "Split them over several ManifestWorkReplicaSets.",
                &list,
            )
            .particular_to(bytes),
        );
    }
    findings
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
        "Remove the key, or give it a value.",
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

//! Hazards in the template.

use std::collections::BTreeSet;

use super::Case;
use crate::controllers::ocm::schema::Fault;
use crate::controllers::ocm::template::{self, Identifier, Template};
use crate::controllers::ocm::vocabulary::Code;
use crate::report::{Finding, Severity, Verb};

const TEMPLATE: &str = "spec.manifestWorkTemplate";
const MANIFESTS: &str = "spec.manifestWorkTemplate.workload.manifests";
const MOST_BYTES: usize = 512_000;

pub fn examine(case: &mut Case<'_>) {
    refused(case);
    nulls(case);
    unmatched(case);
}

fn refused(case: &mut Case<'_>) {
    let template = &case.set.template;
    let mut faults = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, manifest) in template.manifests().enumerate() {
        let fault = if manifest.api_version().is_empty() || manifest.kind().is_empty() {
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
        faults.push((
            format!("{MANIFESTS}[{index}]"),
            format!("Manifest {index} {}", fault.0),
            fault.1,
        ));
    }
    let bytes: usize = template
        .manifests()
        .map(|manifest| manifest.0.to_string().len())
        .sum();
    let is_malformed = |issue: &crate::controllers::ocm::schema::Issue| {
        matches!(issue.fault, Fault::WrongType(_)) && MANIFESTS.starts_with(&issue.path)
    };
    if bytes == 0 && !case.set.spec.issues.iter().any(is_malformed) {
        faults.push((
            MANIFESTS.into(),
            "The template has no manifests".into(),
            "Add some under workload.manifests.",
        ));
    } else if bytes > MOST_BYTES {
        let fault = format!("The manifests take {bytes} bytes, over the limit of {MOST_BYTES}");
        faults.push((
            MANIFESTS.into(),
            fault,
            "Split them over several ManifestWorkReplicaSets.",
        ));
    }
    for (path, fault, fix) in faults {
        case.add(
            Finding::error(
                Code::InvalidManifests,
                format!("{fault}, which the hub's webhook refuses."),
                fix,
            ),
            &path,
        );
    }
}

fn nulls(case: &mut Case<'_>) {
    let fix = "Remove the key, or give it a value.";
    if let Some(path) = case.set.template.first_null() {
        let updates = case
            .state
            .wave
            .writes
            .iter()
            .filter(|write| write.verb == Verb::Update && case.state.wave.never_settles);
        let targets: Vec<&str> = updates
            .map(|write| case.state.name(write.cluster))
            .collect();
        let finding = Finding::new(
            Code::NullInManifest,
            Severity::error_if(
                !targets.is_empty()
                    || case
                        .state
                        .rows
                        .iter()
                        .any(|row| row.is_queued() && row.work.is_some()),
            ),
            format!(
                "manifests{path} is null. The hub updates a work with a merge patch, which drops the null, so an updated work never becomes up to date."
            ),
            fix,
        );
        return case.add(finding.targets(targets), &format!("{MANIFESTS}{path}"));
    }
    let written = case
        .set
        .object
        .authored
        .as_ref()
        .and_then(|authored| authored.written_spec.as_deref());
    let mut written: serde_json::Value = written
        .and_then(|spec| serde_json::from_str(spec).ok())
        .unwrap_or_default();
    let written = written
        .get_mut("manifestWorkTemplate")
        .map(serde_json::Value::take)
        .unwrap_or_default();
    if let Some(path) =
        Template::new(written, &case.set.spec.conform(case.inventory.release)).first_null()
    {
        let message = format!(
            "manifests{path} is null. `kubectl apply` drops it, as this plan assumes; if it is stored, say by server-side apply, no updated work ever becomes up to date."
        );
        case.add(
            Finding::warning(Code::NullInManifest, message, fix),
            &format!("{MANIFESTS}{path}"),
        );
    }
}

fn unmatched(case: &mut Case<'_>) {
    let template = &case.set.template;
    let configs = template
        .configs()
        .enumerate()
        .filter(|(_, (id, _))| !template.manifests().any(|manifest| id.matches(manifest)));
    let configs = configs.map(|(index, (id, _))| {
        (
            id,
            format!("manifestConfigs[{index}].resourceIdentifier"),
            "its rules do nothing",
        )
    });
    let rules = template
        .orphaning_rules()
        .enumerate()
        .filter(|(_, id)| !template.manifests().any(|manifest| id.names(manifest)));
    let rules = rules.map(|(index, id)| {
        (
            id,
            format!("deleteOption.selectivelyOrphans.orphaningRules[{index}]"),
            "it orphans nothing",
        )
    });
    for (id, path, effect) in configs.chain(rules).collect::<Vec<_>>() {
        let message = format!(
            "{path} ({}) matches no manifest, so {effect}.",
            template::title(&id.resource, &id.namespace, &id.name)
        );
        case.add(
            Finding::warning(
                Code::ConfigMatchesNothing,
                message,
                suggestion(template, &id),
            ),
            &format!("{TEMPLATE}.{path}"),
        );
    }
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

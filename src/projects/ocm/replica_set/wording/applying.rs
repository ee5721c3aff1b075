//! Templates that the agent cannot apply, applies again and again, or stops applying.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Assessment, few, manifests, rules, with_evidence};
use crate::engine::Step;
use crate::k8s::FieldPath;
use crate::k8s::workload::WorkloadKind;
use crate::projects::ocm::api::manifest::{Identifier, Manifest};
use crate::projects::ocm::api::template::{Template, UpdateStrategy};
use crate::projects::ocm::replica_set::engine::ReplicaSetEngine;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::{Code, Reason};
use crate::projects::ocm::work as agent;
use crate::projects::ocm::work::{COMPLETE, Subject};
use crate::report::{Finding, Patch, Severity, Target};
use crate::words;

const THAW: &str = "Remove the Complete rule; the work agent then applies the ManifestWork again. Give a Job a Progressing rule, the ServerSideApply strategy and a new name for each release instead.";

pub fn all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let mut found = of_manifests(rollout, &state.step);
    found.extend(work_expires(rollout));
    if !state.targets.iter().any(|it| it.reason == Reason::Frozen) {
        found.extend(will_freeze(rollout, state));
    }
    found
}

pub fn of_manifests(
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
) -> Vec<Finding> {
    let mut found = Vec::new();
    for (subject, manifest) in rollout.subjects() {
        found.extend(namespace_missing(rollout, subject, manifest));
        found.extend(second_apply_fails(rollout, step, subject, manifest));
        found.extend(runs_again(rollout, subject, manifest));
    }
    found
}

/// Whether the identifier would match if the manifest had its namespace.
pub fn supplies_namespace(identifier: &Identifier, manifest: Manifest<'_>) -> bool {
    let without = Identifier {
        namespace: String::new(),
        ..identifier.clone()
    };
    manifest.lacks_namespace() && without.matches(manifest)
}

fn namespace_missing(
    rollout: &LoadedReplicaSet<'_>,
    subject: &Subject,
    manifest: Manifest<'_>,
) -> Option<Finding> {
    if !manifest.lacks_namespace() {
        return None;
    }
    let identifiers = rollout
        .set
        .template
        .configs()
        .map(|(identifier, _)| identifier);
    let named: BTreeSet<String> = identifiers
        .filter(|it| {
            supplies_namespace(it, manifest)
                && !it.namespace.is_empty()
                && !it.namespace.contains('*')
        })
        .map(|it| it.namespace)
        .collect();
    let path = Template::manifest_path(subject.index).key("metadata");
    let only = named.first().filter(|_| named.len() == 1);
    let finding = Finding::error(
        Code::NamespaceMissing,
        format!(
            "{} has no namespace. The work agent does not set one, so it cannot apply it.",
            subject.title
        ),
        match only {
            Some(name) => {
                format!("Set its metadata.namespace to {name}, which its identifier names.")
            }
            None => "Set its metadata.namespace, and the same in any identifier that points at it."
                .into(),
        },
    );
    let edit = only.map(|name| Patch::add(path.key("namespace"), name.as_str()));
    Some(rollout.at(finding.edits(edit).identified_by(&subject.title), path))
}

fn second_apply_fails(
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
    subject: &Subject,
    manifest: Manifest<'_>,
) -> Option<Finding> {
    if !agent::fails_second_apply(subject, manifest) {
        return None;
    }
    let template = &rollout.set.template;
    let edits = match template.setting(manifest, "updateStrategy") {
        _ if !manifests::are_configs_settled(rollout) => Vec::new(),
        Some((index, _)) => {
            let path = Template::configs_path().index(index);
            vec![Patch::add(
                path.join("updateStrategy.type"),
                "ServerSideApply",
            )]
        }
        None => agent::with_setting(
            template,
            manifest,
            "updateStrategy",
            json!({"type": "ServerSideApply"}),
        ),
    };
    let holds = rollout.engine.release.needs_current_applied();
    let finding = Finding::new(
        Code::JobReapplied,
        rules::at_most(rollout, step, Severity::error_if(holds)).min(Severity::Warning),
        format!(
            "{} has the Update strategy. Kubernetes adds a selector to a Job, so the work agent's next apply, a few minutes after the first, fails even if nothing has changed.",
            subject.title
        ),
        "Set its updateStrategy to ServerSideApply under manifestConfigs. `mwrs fix` does that.",
    );
    let finding = finding.edits(edits).identified_by(&subject.title);
    Some(rollout.at(finding, Template::manifest_path(subject.index)))
}

fn runs_again(
    rollout: &LoadedReplicaSet<'_>,
    subject: &Subject,
    manifest: Manifest<'_>,
) -> Option<Finding> {
    let expires = subject.kind == Some(WorkloadKind::Job)
        && !manifest.0["spec"]["ttlSecondsAfterFinished"].is_null();
    let is_stopped = subject.completes() && rollout.engine.release.reads_progressing();
    if !expires || is_stopped || subject.strategy == UpdateStrategy::ReadOnly {
        return None;
    }
    let finding = Finding::warning(
        Code::JobReapplied,
        format!(
            "{} removes itself after ttlSecondsAfterFinished. The work agent then creates it again, so it runs again and again.",
            subject.title
        ),
        "Remove ttlSecondsAfterFinished. The work agent deletes the Job when you remove it from the template.",
    );
    let path = Template::manifest_path(subject.index).join("spec.ttlSecondsAfterFinished");
    Some(rollout.at(finding.identified_by(("expires", &subject.title)), path))
}

fn work_expires(rollout: &LoadedReplicaSet<'_>) -> Option<Finding> {
    rollout.set.template.0["deleteOption"].get("ttlSecondsAfterFinished")?;
    if !rollout.engine.release.expires_finished_works() || !rollout.evaluation.reports(COMPLETE) {
        return None;
    }
    let finding = Finding::warning(
        Code::JobReapplied,
        "On OCM 1.1 the hub deletes a Complete ManifestWork after deleteOption.ttlSecondsAfterFinished, and then creates it again, so its Jobs run again and again.",
        "Remove ttlSecondsAfterFinished, or upgrade the hub to OCM 1.2 or later.",
    );
    Some(rollout.at(
        finding,
        FieldPath::from(Template::PATH).join("deleteOption.ttlSecondsAfterFinished"),
    ))
}

fn will_freeze(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let setup = &rollout.engine.setup;
    let is_frozen = |row: &&super::ClusterState| {
        row.reason == Reason::Outdated && row.detail.work.is_some_and(|work| setup.is_frozen(&work))
    };
    let frozen = rollout.names(state.targets.iter().filter(is_frozen).map(|row| row.id));
    let (subject, rule) = rollout.evaluation.rules(COMPLETE).next()?;
    let finding = if !frozen.is_empty() {
        let message = format!(
            "The ManifestWork on {} is Complete, so the work agent will apply nothing of this template there.",
            words::few(&frozen)
        );
        Finding::error(Code::WorkFrozen, message, THAW).targets(frozen)
    } else if rollout.evaluation.freezes() && rollout.engine.release.reads_progressing() {
        let message = format!(
            "Once the Complete rule of {} is True, the whole ManifestWork is Complete, and the work agent applies no later template to that cluster.",
            subject.title
        );
        Finding::warning(Code::WorkFrozen, message, THAW)
    } else {
        return None;
    };
    Some(rollout.at(finding, &rule.path))
}

/// For the clusters that have been given the template in vain.
pub fn frozen(rollout: &LoadedReplicaSet<'_>, about: &[Target]) -> Finding {
    let message = format!(
        "The ManifestWork on {} is Complete, so the work agent applies nothing of the new template there.",
        few(about)
    );
    let rule = rollout.evaluation.rules(COMPLETE).next();
    let path = rule.map_or(Template::configs_path(), |(_, rule)| rule.path.clone());
    rollout.at(
        with_evidence(Finding::error(Code::WorkFrozen, message, THAW), about),
        path,
    )
}

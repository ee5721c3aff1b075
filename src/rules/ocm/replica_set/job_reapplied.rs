use serde_json::json;

use super::config_matches_nothing;
use super::health_rules::at_most;
use crate::engine::Step;
use crate::k8s::FieldPath;
use crate::k8s::workload::WorkloadKind;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};
use crate::projects::ocm::replica_set::engine::ReplicaSetEngine;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work;
use crate::projects::ocm::work::{COMPLETE, Subject};
use crate::report::{Code, Finding, Patch, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("job-reapplied"),
    cause: "A Job's second apply fails under the `Update` strategy, or a TTL makes it run again and again",
    fix: "`mwrs fix`; remove the TTL",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, step: &Step<'_, ReplicaSetEngine>) -> Vec<Finding> {
    let mut found = Vec::new();
    for (subject, manifest) in rollout.subjects() {
        found.extend(second_apply_fails(rollout, step, subject, manifest));
        found.extend(runs_again(rollout, subject, manifest));
    }
    found
}

fn second_apply_fails(
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
    subject: &Subject,
    manifest: Manifest<'_>,
) -> Option<Finding> {
    if !work::fails_second_apply(subject, manifest) {
        return None;
    }
    let template = &rollout.set.template;
    let edits = match template.setting(manifest, "updateStrategy") {
        _ if !config_matches_nothing::are_configs_settled(rollout) => Vec::new(),
        Some((index, _)) => {
            let path = Template::configs_path().index(index);
            vec![Patch::add(
                path.join("updateStrategy.type"),
                "ServerSideApply",
            )]
        }
        None => work::with_setting(
            template,
            manifest,
            "updateStrategy",
            json!({"type": "ServerSideApply"}),
        ),
    };
    let holds = rollout.engine.release.needs_current_applied();
    let severity = at_most(rollout, step, Severity::error_if(holds)).min(Severity::Warning);
    let message = format!(
        "{} has the Update strategy. Kubernetes adds a selector to a Job, so the work agent's next apply, a few minutes after the first, fails even if nothing has changed.",
        subject.title
    );
    let fix =
        "Set its updateStrategy to ServerSideApply under manifestConfigs. `mwrs fix` does that.";
    let finding = RULE.finding(severity, message, fix);
    let finding = finding.edits(edits).identified_by(&subject.title);
    Some(finding.at(&rollout.set.object, Template::manifest_path(subject.index)))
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
    let message = format!(
        "{} removes itself after ttlSecondsAfterFinished. The work agent then creates it again, so it runs again and again.",
        subject.title
    );
    let fix = "Remove ttlSecondsAfterFinished. The work agent deletes the Job when you remove it from the template.";
    let finding = RULE.warning(message, fix);
    let path = Template::manifest_path(subject.index).join("spec.ttlSecondsAfterFinished");
    Some(
        finding
            .identified_by(("expires", &subject.title))
            .at(&rollout.set.object, path),
    )
}

pub fn work_expires(rollout: &LoadedReplicaSet<'_>) -> Option<Finding> {
    rollout.set.template.0["deleteOption"].get("ttlSecondsAfterFinished")?;
    if !rollout.engine.release.expires_finished_works() || !rollout.evaluation.reports(COMPLETE) {
        return None;
    }
    let message = "On OCM 1.1 the hub deletes a Complete ManifestWork after deleteOption.ttlSecondsAfterFinished, and then creates it again, so its Jobs run again and again.";
    let fix = "Remove ttlSecondsAfterFinished, or upgrade the hub to OCM 1.2 or later.";
    let finding = RULE.warning(message, fix);
    Some(finding.at(
        &rollout.set.object,
        FieldPath::from(Template::PATH).join("deleteOption.ttlSecondsAfterFinished"),
    ))
}

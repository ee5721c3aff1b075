use super::manifest_field_dropped;
use crate::k8s::validation::Outcome;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::FlawedManifest;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("manifest-refused"),
    cause: "A cluster's API server refuses a manifest of one of Kubernetes' own kinds, for its API version, a field's type or [another rule](schemas.md#manifests-in-a-template)",
    fix: "Correct the manifest",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let place = |it: &FlawedManifest| {
        let path = Template::manifest_path(it.index).join(&it.flaw.path);
        finding(it).at(&rollout.set.object, path)
    };
    rollout.evaluation.flawed.iter().map(place).collect()
}

/// It has no place yet.
pub fn finding(FlawedManifest { title, flaw, .. }: &FlawedManifest) -> Finding {
    let fault = format!("In {title}, {} {}.", flaw.path, flaw.problem);
    let fix = "Correct the manifest. The hub does not check it, but kubectl apply with --dry-run=server does.";
    let finding = match flaw.outcome {
        Outcome::Refused => RULE.error(
            format!("{fault} The cluster refuses the object, so the apply fails."),
            fix,
        ),
        Outcome::NotCreated => RULE.warning(
            format!("{fault} The apply fails on any cluster that does not have the object yet."),
            fix,
        ),
        Outcome::Dropped => manifest_field_dropped::finding(&fault),
    };
    finding.identified_by(fault)
}

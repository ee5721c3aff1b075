use super::updates::Update;
use crate::k8s::FieldPath;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("executor-lacks-rights"),
    cause: "The template grants rights to its own `executor`, but the agent checks them before it applies anything. Only a note if the clusters have the binding already",
    fix: "Ship the account and its binding in another work",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Option<Finding> {
    let template = &rollout.set.template;
    let binding = work::executor_binding(template)?;
    let (index, _) = template
        .manifests()
        .enumerate()
        .find(|(_, it)| it.0 == binding.0)?;
    let lacks_binding = |update: &&Update<'_>| {
        let landing = update.delta.landings.get(index);
        landing.is_some_and(|it| it.outcome == work::Outcome::Created)
    };
    let lacking = Vec::from_iter(updates.iter().filter(lacks_binding));
    let is_new = rollout.works.is_empty() && updates.is_empty();
    let severity = match is_new || !lacking.is_empty() {
        true => Severity::Warning,
        false => Severity::Note,
    };
    let message = format!(
        "The executor gets its rights from {}, which is in the same template. The work agent checks those rights first, so it applies nothing on a cluster where the executor does not have them yet.",
        binding.title()
    );
    let fix =
        "Ship the ServiceAccount and its binding first, in a ManifestWork that has no executor.";
    let finding = RULE.finding(severity, message, fix);
    let finding = finding.targets(lacking.iter().flat_map(|it| &it.clusters));
    let path = FieldPath::from(Template::PATH).key("executor");
    Some(
        finding
            .identified_by(binding.title())
            .at(&rollout.set.object, path),
    )
}

use super::updates::{self, Update};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::{Outcome, Refusal};
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("field-conflict"),
    cause: "An object switches to `ServerSideApply` or to another `fieldManager` without `force`, so a changed field conflicts with the earlier writes. Only a note if no such field changes yet",
    fix: "Set `force: true`",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Vec<Finding> {
    let shared = updates::gather(updates, |delta| {
        let landings = delta.landings.iter().enumerate();
        landings.filter_map(|(index, landing)| match &landing.outcome {
            Outcome::Refused(Refusal::Conflict(fields)) => Some(((index, Some(fields)), ())),
            _ => landing.shares_fields.then_some(((index, None), ())),
        })
    });
    let mut found = Vec::new();
    for ((index, fields), ((), clusters)) in shared {
        let (severity, effect) = match fields {
            Some(fields) => (
                Severity::Error,
                format!(
                    "The change of {} conflicts with them, so the apply fails permanently",
                    words::few(fields)
                ),
            ),
            None => (
                Severity::Note,
                "The first release that changes one of those fields will fail with a conflict"
                    .into(),
            ),
        };
        let title = &rollout.evaluation.subjects[index].title;
        let message = format!(
            "The work agent's earlier writes own the fields of {title}, and its server-side apply counts as another manager. {effect}."
        );
        let fix = "Set serverSideApply.force to true in its updateStrategy, and keep it so.";
        let finding = RULE.finding(severity, message, fix).targets(clusters);
        let finding = finding.identified_by((title, fields));
        found.push(finding.at(&rollout.set.object, Template::manifest_path(index)));
    }
    found
}

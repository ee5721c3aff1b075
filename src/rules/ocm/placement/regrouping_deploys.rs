use crate::k8s::Object;
use crate::projects::ocm::consumers::Impact;
use crate::projects::ocm::consumers::wording::on_join;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("regrouping-deploys"),
    cause: "A cluster that was already selected enters the decisions that an ApplicationSet reads",
    fix: "Keep its group, if that is not intended",
};

pub fn finding(placement: &Object, impact: &Impact) -> Option<Finding> {
    if impact.gained.is_empty() {
        return None;
    }
    let message = format!(
        "Placement {} moves {} into a PlacementDecision that the generator reads. {}",
        placement.id(),
        words::few(&impact.gained),
        on_join(&impact.consumer.title(), impact.fate)
    );
    let fix = "If that is not intended, keep those clusters in their decision group.";
    let finding = RULE.note(message, fix).targets(&impact.gained);
    Some(finding.at(placement, "spec.decisionStrategy"))
}

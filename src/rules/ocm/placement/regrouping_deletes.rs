use crate::k8s::Object;
use crate::projects::ocm::consumers::Impact;
use crate::projects::ocm::consumers::wording::on_leave;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("regrouping-deletes"),
    cause: "A cluster stays selected, but leaves the decisions that an ApplicationSet reads",
    fix: "Keep its group, or widen the generator",
};

pub fn finding(placement: &Object, impact: &Impact) -> Option<Finding> {
    let risk = impact.regrouping_risk()?;
    let message = format!(
        "Placement {} still selects {}, but no longer in a PlacementDecision that the generator reads. {}",
        placement.id(),
        words::few(&risk.targets),
        on_leave(&impact.consumer.title(), impact.fate)
    );
    let fix = "Keep those clusters in their decision group, or first let the generator select every decision of the Placement.";
    let finding = RULE.warning(message, fix);
    Some(risk.told_by(finding.at(placement, "spec.decisionStrategy")))
}

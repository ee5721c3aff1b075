use crate::k8s::Object;
use crate::projects::ocm::consumers::Impact;
use crate::projects::ocm::consumers::wording::on_leave;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("generator-finds-nothing"),
    cause: "No cluster leaves, but the last decision that an ApplicationSet reads is gone, as when its group is renamed. Argo CD stops updating all of its Applications",
    fix: "Keep the group, or change the generator",
};

pub fn finding(placement: &Object, frozen: &Impact) -> Finding {
    let message = format!(
        "Placement {} no longer has a PlacementDecision that the generator reads. {}",
        placement.id(),
        on_leave(&frozen.consumer.title(), frozen.fate)
    );
    let fix = "Keep the Placement and that decision group, with its name and at least one cluster, or change the generator's selector.";
    RULE.warning(message, fix)
        .at(placement, "spec.decisionStrategy")
}

use crate::projects::ocm::api::kinds::SCHEDULING_DISABLED;
use crate::projects::ocm::consumers::kinds::RECOVERY_CONTROL;
use crate::projects::ocm::hub::Hub;
use crate::projects::ocm::placement::Placement;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("scheduling-not-disabled"),
    cause: "The hub schedules the Placement of a DRPlacementControl, so the DRPlacementControl stops",
    fix: "Add the `experimental-scheduling-disable` annotation",
};

pub fn finding(placement: &Placement, hub: &Hub<'_>) -> Option<Finding> {
    let object = &placement.object;
    // Finding the consumers reads every Policy, which a plan need not do.
    hub.cx
        .store
        .in_namespace(&RECOVERY_CONTROL, &object.namespace)
        .next()?;
    let mut users = hub.consumers.of(object).iter();
    let control = users.find(|it| *it.kind == RECOVERY_CONTROL && !placement.is_unscheduled)?;
    let message = format!(
        "The hub schedules Placement {}, so {} stops with an error, and the hub may move the application without its data.",
        object.id(),
        control.title()
    );
    let fix = format!("Annotate the Placement with {SCHEDULING_DISABLED}: \"true\".");
    // The annotation is often added on the hub alone, when recovery is turned on.
    let severity = match hub.cx.store.is_on_hub(object) {
        true => Severity::Warning,
        false => Severity::Note,
    };
    let finding = RULE.finding(severity, message, fix);
    Some(finding.at(object, "metadata.annotations"))
}

//! Findings of a Placement itself.

use std::sync::Arc;

use super::tolerations;
use crate::controller::Review;
use crate::k8s::Object;
use crate::k8s::schema::Consequence;
use crate::problem::Problem;
use crate::projects::ocm::api::kinds::SCHEDULING_DISABLED;
use crate::projects::ocm::consumers::kinds::RECOVERY_CONTROL;
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::placement::Placement;
use crate::projects::ocm::placement::cel;
use crate::projects::ocm::placement::cel::Refusal;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, Severity};
use crate::rules::common::{admission, invalid_value};
use crate::words;

pub fn review(inventory: &Inventory<'_>, object: &Arc<Object>) -> Result<Review, Problem> {
    let mut review = review_spec(inventory, object)?;
    let has_error = (review.findings.iter()).any(|it| it.severity == Severity::Error);
    // A rollout tells of its own empty Placement.
    if !has_error && review.unreadable.is_none() && !inventory.has_rollout(object) {
        let decisions = inventory.decisions(&object.key());
        if decisions.is_some_and(|it| it.clusters().next().is_none()) {
            review.findings.extend(empty(inventory, object)?);
        }
    }
    Ok(review)
}

/// What does not depend on the clusters.
pub fn review_spec(inventory: &Inventory<'_>, object: &Arc<Object>) -> Result<Review, Problem> {
    let placement = inventory.placement(object)?;
    let mut findings = admission::findings(object, &placement.conformed, |_| true);
    findings.extend(misconfigurations(&placement)?);
    findings.extend(scheduled_under_recovery(inventory, &placement));
    findings.extend(tolerations::drops_lost_clusters(inventory, &placement));
    Ok(Review {
        findings,
        unreadable: placement.unreadable(),
    })
}

/// For a Placement that is known to select no cluster. `None` if it is not meant to.
pub fn empty(inventory: &Inventory<'_>, object: &Arc<Object>) -> Result<Option<Finding>, Problem> {
    let placement = inventory.placement(object)?;
    if placement.is_unscheduled || placement.spec.number_of_clusters == Some(0) {
        return Ok(None);
    }
    let users = inventory.consumers().of(object).iter();
    let users: Vec<String> = users.map(|consumer| consumer.title()).collect();
    let effect = match users.as_slice() {
        [] => String::new(),
        users => format!(", so it gives no cluster to {}", words::few(users)),
    };
    let message = format!("Placement {} selects no cluster{effect}.", object.id());
    let fix = format!(
        "To see why each cluster is left out, run this on the same hub and files: `mwrs placement {} -n {}`",
        object.name, object.namespace
    );
    let finding = Finding::warning(Code::PlacementEmpty, message, fix);
    Ok(Some(finding.at(object, "spec")))
}

fn scheduled_under_recovery(inventory: &Inventory<'_>, placement: &Placement) -> Option<Finding> {
    let object = &placement.object;
    let mut users = inventory.consumers().of(object).iter();
    let control = users.find(|it| *it.kind == RECOVERY_CONTROL && !placement.is_unscheduled)?;
    let message = format!(
        "The hub schedules Placement {}, so {} stops with an error, and the hub may move the application without its data.",
        object.id(),
        control.title()
    );
    let fix = format!("Annotate the Placement with {SCHEDULING_DISABLED}: \"true\".");
    // The annotation is often added on the hub alone, when recovery is turned on.
    let severity = match inventory.cx.store.is_on_hub(object) {
        true => Severity::Warning,
        false => Severity::Note,
    };
    let finding = Finding::new(Code::SchedulingNotDisabled, severity, message, fix);
    Some(finding.at(object, "metadata.annotations"))
}

/// What the schema lets through, and the scheduler does not.
fn misconfigurations(placement: &Placement) -> Result<Vec<Finding>, Problem> {
    let mut faults = placement.spec.faults();
    faults.retain(|(path, _)| {
        !placement
            .conformed
            .issues
            .iter()
            .any(|issue| issue.fault.consequence().is_some() && issue.path.is_within(path))
    });
    for (path, source) in placement.spec.expressions() {
        match cel::check(source) {
            Err(Refusal::Invalid(why)) => faults.push((path, format!("the expression {why}"))),
            Err(Refusal::OverLimit(why)) => return Err(placement.over_limit(&path, &why)),
            Ok(()) | Err(Refusal::Unsupported(_)) => {}
        }
    }
    let findings = faults.into_iter().map(|(path, why)| {
        let message = format!(
            "In {path}, {why}. {}",
            invalid_value::consequence(Consequence::SelectsNothing)
        );
        let fix = "Correct it; `mwrs placement` shows what it then selects.";
        Finding::error(Code::InvalidValue, message, fix)
            .particular_to(why)
            .at(&placement.object, path)
    });
    Ok(findings.collect())
}

pub fn unknown_selection(placement: &Object, reasons: &[String]) -> Finding {
    Finding::incomplete(
        format!("It is not known which clusters Placement {} selects: {}.", placement.id(), reasons.join("; ")),
        "Load all of its PlacementDecisions. To evaluate it, also load the ManagedClusters, ManagedClusterSets and ManagedClusterSetBindings. `mwrs snapshot` saves all of these.",
    )
    .at(placement, "spec")
}

//! Findings of a Placement itself.

use std::sync::Arc;

use crate::controllers::ocm::inventory::Inventory;
use crate::controllers::ocm::placement::cel::{self, Refusal};
use crate::controllers::ocm::placement::{Placement, Taint};
use crate::controllers::ocm::vocabulary::Code;
use crate::controllers::{Review, admission};
use crate::k8s::Object;
use crate::k8s::schema::Consequence;
use crate::problem::Problem;
use crate::report::{Finding, Severity};

const LOST_CLUSTER_TAINTS: [&str; 2] = [
    "cluster.open-cluster-management.io/unreachable",
    "cluster.open-cluster-management.io/unavailable",
];

pub fn review(inventory: &Inventory<'_>, object: &Arc<Object>) -> Result<Review, Problem> {
    let placement = inventory.placement(object)?;
    let mut findings = admission::findings(object, &placement.conformed, |_| true);
    findings.extend(misconfigurations(&placement)?);
    findings.extend(drops_lost_clusters(inventory, &placement));
    Ok(Review {
        findings,
        unreadable: placement.unreadable(),
    })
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
            admission::consequence(Consequence::SelectsNothing)
        );
        let fix = "Correct it; `mwrs placement` shows what it then selects.";
        Finding::error(Code::InvalidValue, message, fix)
            .particular_to(why)
            .at(&placement.object, path)
    });
    Ok(findings.collect())
}

fn drops_lost_clusters(inventory: &Inventory<'_>, placement: &Placement) -> Option<Finding> {
    let is_tolerated = |key: &&str| {
        let taint = Taint {
            key: (*key).into(),
            ..Taint::default()
        };
        taint.is_tolerated(&placement.spec.tolerations, true, inventory.cx.now)
    };
    if placement.is_unscheduled || LOST_CLUSTER_TAINTS.iter().all(is_tolerated) {
        return None;
    }
    let object = &placement.object;
    let severity = if inventory.is_used(object) {
        Severity::Warning
    } else {
        Severity::Note
    };
    let message = format!(
        "A cluster that is briefly unreachable leaves Placement {}, and its work is deleted.",
        object.id()
    );
    let fix = format!(
        "Tolerate {}, with operator Exists.",
        LOST_CLUSTER_TAINTS.join(" and ")
    );
    Some(
        Finding::new(Code::NoUnreachableToleration, severity, message, fix)
            .at(object, "spec.tolerations"),
    )
}

pub fn unknown_selection(placement: &Object, reasons: &[String]) -> Finding {
    Finding::incomplete(
        format!("Cannot tell which clusters Placement {} selects: {}.", placement.id(), reasons.join("; ")),
        "Load all of its PlacementDecisions; to evaluate it, the ManagedClusters, sets and bindings too. `mwrs snapshot` saves all of these.",
    )
    .at(placement, "spec")
}

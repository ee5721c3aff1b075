//! Findings of a Placement itself.

use std::collections::BTreeSet;

use super::fields;
use crate::controllers::Purpose;
use crate::controllers::ocm::inventory::Inventory;
use crate::controllers::ocm::placement::cel::{self, Refusal};
use crate::controllers::ocm::placement::{self, Taint};
use crate::controllers::ocm::schema::Effect;
use crate::controllers::ocm::vocabulary::Code;
use crate::controllers::ocm::{kinds, replica_set, selection};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::report::{Finding, Severity};

const LOST_CLUSTER_TAINTS: [&str; 2] = [
    "cluster.open-cluster-management.io/unreachable",
    "cluster.open-cluster-management.io/unavailable",
];

/// Those that rollouts in scope use or a file edits; in `check`, all.
pub fn of_placements(inventory: &Inventory<'_>) -> Result<Vec<Finding>, Problem> {
    let cx = &inventory.cx;
    let mut wanted: BTreeSet<String> = cx
        .store
        .edits
        .of_kind(&kinds::PLACEMENT)
        .map(|edit| edit.object().id())
        .collect();
    for set in cx.in_scope(&kinds::REPLICA_SET) {
        wanted.extend(
            replica_set::placement_names(set)
                .iter()
                .map(|name| format!("{}/{name}", set.namespace)),
        );
    }
    let mut findings = Vec::new();
    for object in cx
        .store
        .all(&kinds::PLACEMENT)
        .filter(|object| cx.scope.covers_namespace(object))
    {
        if cx.purpose == Purpose::Check || wanted.contains(&object.id()) {
            findings.extend(of_placement(inventory, object)?);
        }
    }
    Ok(findings)
}

pub fn of_placement(inventory: &Inventory<'_>, object: &Object) -> Result<Vec<Finding>, Problem> {
    let (spec, checked) = placement::read(inventory, object)?;
    let mut findings = fields::findings(object, &checked, inventory.release);
    let mut faults = spec.faults();
    faults.retain(|(path, _)| {
        !checked
            .issues
            .iter()
            .any(|issue| issue.path.starts_with(path))
    });
    for (path, source) in placement::expressions(&spec) {
        match cel::check(source) {
            Err(Refusal::Invalid(why)) => faults.push((path, format!("the expression {why}"))),
            Err(Refusal::OverLimit(why)) => return Err(placement::over_limit(object, &path, &why)),
            Ok(()) | Err(Refusal::Unsupported(_)) => {}
        }
    }
    findings.extend(faults.into_iter().map(|(path, why)| {
        let message = format!(
            "In {path}, {why}. {}",
            fields::consequence(Effect::SelectsNobody)
        );
        Finding::error(
            Code::InvalidValue,
            message,
            "Correct it; `mwrs placement` shows what it then selects.",
        )
        .at(object, &path)
    }));

    let is_tolerated = |key: &&str| {
        Taint {
            key: (*key).into(),
            ..Taint::default()
        }
        .is_tolerated(&spec.tolerations, true, inventory.cx.now)
    };
    if !LOST_CLUSTER_TAINTS.iter().all(is_tolerated) && !selection::is_unscheduled(object)? {
        let mut sets = inventory
            .cx
            .store
            .in_namespace(&kinds::REPLICA_SET, &object.namespace);
        let is_used = sets.any(|set| replica_set::placement_names(set).contains(&object.name));
        let finding = Finding::new(
            Code::NoUnreachableToleration,
            if is_used {
                Severity::Warning
            } else {
                Severity::Note
            },
            format!(
                "A cluster that is briefly unreachable leaves Placement {}, and its work is deleted.",
                object.id()
            ),
            format!(
                "Tolerate {}, with operator Exists.",
                LOST_CLUSTER_TAINTS.join(" and ")
            ),
        );
        findings.push(finding.at(object, "spec.tolerations"));
    }
    Ok(findings)
}

pub fn unknown_selection(placement: &Object, reasons: &[String]) -> Finding {
    Finding::incomplete(
        format!("Cannot tell which clusters Placement {} selects: {}.", placement.id(), reasons.join("; ")),
        "Load all of its PlacementDecisions; to evaluate it, the ManagedClusters, sets and bindings too. `mwrs snapshot` saves all of these.",
    )
    .at(placement, "spec")
}

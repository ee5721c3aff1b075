//! Findings that point at a ref's Placement.

use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::observations::Race;
use crate::projects::ocm::replica_set::rollout::{LoadedReplicaSet, ref_path};
use crate::report::{Finding, Severity};

/// Points a finding at the ref's Placement.
pub fn at_placement(rollout: &LoadedReplicaSet<'_>, finding: Finding, id: RefId) -> Finding {
    match &rollout.selections[id] {
        Some(selection) => finding.at(&selection.placement.object, "spec"),
        None => finding.at(&rollout.set.object, ref_path(id)),
    }
}

/// Adds the clusters at risk. A race that can take no workload is only a note.
pub fn of_race(mut finding: Finding, rollout: &LoadedReplicaSet<'_>, race: &Race) -> Finding {
    if race.is_harmless {
        finding.message += " Their workloads are orphaned, and keep running.";
        finding.severity = Severity::Note;
    }
    let finding = finding.targets(rollout.names(&race.clusters));
    at_placement(rollout, finding, race.reference)
}

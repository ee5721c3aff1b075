//! Moments in which the hub can take a cluster for unselected, and delete its work.

use super::Assessment;
use super::refs::at_placement;
use crate::controller::Patience;
use crate::engine::{TargetId, Workload};
use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, Severity, SideEffect};
use crate::words;

/// The controller stops at a missing Placement, so a template would not reach the works.
const ORPHAN_BY_HAND: &str = "First patch deleteOption.propagationPolicy: Orphan into each of those ManifestWorks. The workload then stays if its ManifestWork is deleted.";
const ORPHAN_FIRST: &str = "First set deleteOption.propagationPolicy: Orphan in the template, and wait until every cluster has it. The workload then stays if its ManifestWork is deleted.";

pub fn all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    // A race is run as the Placement changes, which is at the start.
    if state.patience == Patience::RunEnded {
        return Vec::new();
    }
    let refs = state.step.before.setup.distinct_refs();
    let known = refs.filter(|(_, reference)| reference.is_known());
    known
        .filter_map(|(id, _)| race(rollout, state, id))
        .collect()
}

fn race(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>, id: RefId) -> Option<Finding> {
    let (selection, name) = (rollout.selections[id].as_ref()?, rollout.ref_name(id));
    // An outdated work counts too, as the Placement may be applied before the new template.
    let works = |cluster: TargetId| {
        let works = state.step.before.works[cluster].iter();
        works.filter(|work| work.is_live() && work.id.is_some() && work.reference == Some(id))
    };
    let mut at_risk: Vec<TargetId> = match selection.is_created {
        true => state.step.before.clusters().collect(),
        false => (selection.moved.iter())
            .filter_map(|name| rollout.clusters.binary_search(name).ok().map(TargetId))
            .collect(),
    };
    at_risk.retain(|cluster| works(*cluster).next().is_some());
    let mut exposed = at_risk.iter().flat_map(|cluster| works(*cluster));
    let is_harmless = exposed.all(|work| work.fate == Workload::Orphaned);
    let names = rollout.names(at_risk);
    names.first()?;
    let few = words::few(&names);
    let (code, mut message) = match selection.is_created {
        true => (
            Code::PlacementRecreated,
            format!(
                "Placement {name} is created while the ManifestWorks on {few} already name it. The hub can see the Placement before its PlacementDecisions exist, and then deletes all those ManifestWorks before it rolls them out again."
            ),
        ),
        false => (
            Code::DecisionShuffle,
            format!(
                "{few} will move between the PlacementDecisions of {name}, which are rewritten one by one. A cluster that is in none of them for a moment has its ManifestWork deleted and created again."
            ),
        ),
    };
    if is_harmless {
        message += " Their workloads are orphaned, and keep running.";
    }
    let severity = if is_harmless {
        Severity::Note
    } else {
        Severity::Warning
    };
    let fix = if selection.is_created {
        ORPHAN_BY_HAND
    } else {
        ORPHAN_FIRST
    };
    let mut finding = Finding::new(code, severity, message, fix).targets(names);
    finding.side_effect = (!is_harmless).then_some(SideEffect::MayDelete);
    Some(at_placement(rollout, finding, id))
}

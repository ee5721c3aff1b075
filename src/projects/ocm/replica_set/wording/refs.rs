//! Faults in how placementRefs, Placements and works fit together.

use super::{Assessment, ref_path};
use crate::engine::TargetId;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::replica_set::engine::{Mode, RefId, Work};
use crate::projects::ocm::replica_set::rollout::{Gap, LoadedReplicaSet};
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, Fix, Severity};
use crate::words;

pub fn gap(rollout: &LoadedReplicaSet<'_>, gap: &Gap) -> Finding {
    match gap {
        Gap::Works { counted, loaded } => {
            let message = match counted {
                0 => "The input contains none of the rollout's ManifestWorks, so what its deletion removes is not known.".into(),
                _ => format!(
                    "The rollout's status counts {}, but the input contains {loaded} of them.",
                    words::count(*counted, "ManifestWork")
                ),
            };
            let fix = format!(
                "Add them: `kubectl get manifestworks -A -l {} -o yaml`",
                owner_selector(rollout)
            );
            rollout.at(Finding::incomplete(message, fix), "status.summary")
        }
        Gap::Broker(driver) => {
            let message = format!(
                "The hub sends ManifestWorks through its {driver} driver, so they are not in the API server and cannot be read."
            );
            let fix = "Look at the rollout's own status, and review changes to it by hand.";
            rollout.at(Finding::incomplete(message, fix), "status.summary")
        }
        Gap::HubState(id) => {
            let name = rollout.ref_name(*id);
            let message = format!(
                "The input contains neither PlacementDecisions nor ManagedClusters, so the clusters of {name} are not known."
            );
            let fix = "Add the hub's state with --live, or with a file from `mwrs snapshot`.";
            rollout.at(Finding::incomplete(message, fix), ref_path(*id).key("name"))
        }
        Gap::Selection(selection) => crate::rules::ocm::placement::unknown_selection(
            &selection.placement.object,
            &selection.unknown,
        ),
    }
}

fn owner_selector(rollout: &LoadedReplicaSet<'_>) -> String {
    format!("{}={}", kinds::OWNER, kinds::owner(&rollout.set.object))
}

/// Points a finding at the ref's Placement.
pub fn at_placement(rollout: &LoadedReplicaSet<'_>, finding: Finding, id: RefId) -> Finding {
    match &rollout.selections[id] {
        Some(selection) => finding.at(&selection.placement.object, "spec"),
        None => rollout.at(finding, ref_path(id)),
    }
}

pub fn none(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let message = "spec.placementRefs is empty: the API server rejects the object.";
    rollout.at(
        Finding::error(
            Code::InvalidValue,
            message,
            "Add a Placement to spec.placementRefs.",
        ),
        "spec.placementRefs",
    )
}

pub fn skipped(rollout: &LoadedReplicaSet<'_>, id: RefId) -> Finding {
    let name = rollout.ref_name(id);
    let selection = rollout.selections[id].as_ref();
    let Some(decision) = selection.and_then(|selection| selection.decisions.bad_index.as_ref())
    else {
        let message = format!(
            "The controller cannot read the rolloutStrategy of placementRef {name}, and skips it."
        );
        let finding = Finding::error(
            Code::InvalidValue,
            message,
            "Correct its type, maxConcurrency, maxFailures or progressDeadline.",
        );
        return rollout.at(finding, ref_path(id).key("rolloutStrategy"));
    };
    let message = format!(
        "{} has no numeric group index, so the controller skips placementRef {name}.",
        decision.title()
    );
    let fix = format!("Set its label {} to a number.", kinds::GROUP_INDEX);
    Finding::error(Code::InvalidValue, message, fix).at(decision, "metadata.labels")
}

pub fn missing(rollout: &LoadedReplicaSet<'_>, id: RefId, deleted: &[TargetId]) -> Finding {
    let (name, namespace) = (rollout.ref_name(id), &rollout.set.object.namespace);
    let is_certain = rollout.is_surely_missing(id);
    let all = rollout.inventory.cx.store.all(&kinds::PLACEMENT);
    let elsewhere: Vec<&String> = (all.filter(|placement| placement.name == name))
        .map(|placement| &placement.namespace)
        .collect();
    let mut message = match is_certain {
        _ if !elsewhere.is_empty() => format!(
            "There is a Placement {name} in {}, but none in {namespace}, and a placementRef cannot point to another namespace. The controller stops at this placementRef.",
            words::few(&elsewhere)
        ),
        true => format!(
            "Placement {name} does not exist, so the controller stops at this placementRef."
        ),
        false => format!(
            "Placement {name} is not in the input. It may only have been left out; if it does not exist, the controller stops at this placementRef."
        ),
    };
    if !deleted.is_empty() {
        message += &format!(
            " Before that, it deletes the ManifestWorks of the old placementRef on {}.",
            words::count(deleted.len(), "cluster")
        );
    }
    let neighbours = rollout
        .inventory
        .cx
        .store
        .in_namespace(&kinds::PLACEMENT, namespace)
        .map(|placement| placement.name.as_str());
    let unused = neighbours.filter(|other| rollout.set.refs.iter().all(|own| own.name != *other));
    let mut works = rollout.engine.works.iter().flatten();
    let advice = match works.any(|work| work.is_live() && work.reference == Some(id)) {
        true => format!(
            "Creating the Placement again in namespace {namespace}, or naming another, makes the hub delete the ManifestWorks that exist. To keep their workloads, first patch deleteOption.propagationPolicy: Orphan into each (`kubectl get manifestworks -A -l {}`).",
            owner_selector(rollout)
        ),
        false => format!("Correct the name, or create the Placement in namespace {namespace}."),
    };
    let fix = match words::closest(name, unused) {
        Some(near) => Fix::Respell {
            near: near.into(),
            otherwise: Some(advice),
        },
        None => Fix::Advice(advice),
    };
    let finding = Finding::error(Code::PlacementMissing, message, fix)
        .targets(rollout.names(deleted.iter().copied()))
        .particular_to((name, is_certain, deleted.len()))
        .presumed_if(!is_certain && deleted.is_empty());
    rollout.at(finding, ref_path(id).key("name"))
}

pub fn empty(rollout: &LoadedReplicaSet<'_>, id: RefId, deleted: &[TargetId]) -> Finding {
    let (name, namespace) = (rollout.ref_name(id), &rollout.set.object.namespace);
    let effect = match deleted.len() {
        0 => "nothing is deployed for it".into(),
        count => format!(
            "its ManifestWorks on {} are deleted",
            words::count(count, "cluster")
        ),
    };
    let finding = Finding::new(
        Code::PlacementEmpty,
        Severity::error_if(!deleted.is_empty()),
        format!("Placement {name} selects no cluster, so {effect}."),
        format!(
            "To see why each cluster is left out, run this on the same hub and files: `mwrs placement {name} -n {namespace}`"
        ),
    );
    at_placement(
        rollout,
        finding.targets(rollout.names(deleted.iter().copied())),
        id,
    )
}

pub fn index_gap(rollout: &LoadedReplicaSet<'_>, id: RefId, hidden: &[TargetId]) -> Finding {
    let indexes: Vec<String> = rollout.groups[id]
        .iter()
        .map(|group| group.index.to_string())
        .collect();
    let hidden = rollout.names(hidden.iter().copied());
    let message = format!(
        "The group indexes of Placement {} ({}) have a gap, so the controller does not see {}, and deletes any ManifestWork there.",
        rollout.ref_name(id),
        words::list(&indexes, 8),
        words::few(&hidden)
    );
    let fix = "Number the PlacementDecisions' groups from 0 with no gap, or restore the missing decision.";
    at_placement(
        rollout,
        Finding::error(Code::GroupIndexGap, message, fix).targets(hidden),
        id,
    )
}

pub fn overlap(
    rollout: &LoadedReplicaSet<'_>,
    repeated: Option<RefId>,
    shared: &[TargetId],
) -> Finding {
    let shared = rollout.names(shared.iter().copied());
    let (message, path) = match repeated {
        Some(id) => (
            format!(
                "Placement {} is named twice, so two strategies act on the same ManifestWorks, and the status counts them twice.",
                rollout.ref_name(id)
            ),
            ref_path(id).key("name"),
        ),
        None => {
            let effect = match rollout.engine.release.generates_names() {
                true => "keeps creating ManifestWorks there for as long as they are ToApply",
                false => "keeps changing the ManifestWork's placementRef label forever",
            };
            let message = format!(
                "More than one placementRef selects {}. The controller {effect}, and counts the cluster twice.",
                words::few(&shared)
            );
            (message, "spec.placementRefs".into())
        }
    };
    let fix = "Make sure that no cluster is in two of the Placements, or use one Placement with decision groups. A cluster that leaves a Placement loses that ManifestWork, so preview the change with `mwrs diff` first.";
    rollout.at(
        Finding::error(Code::OverlappingPlacements, message, fix).targets(shared),
        path,
    )
}

pub fn left_behind(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let after = &state.step.after;
    if after.setup.mode != Mode::Running || !after.setup.is_known() {
        return None;
    }
    let mut is_selected = vec![false; after.works.len()];
    for target in state.targets.iter().filter(|target| target.is_selected()) {
        is_selected[target.id] = true;
    }
    let is_stranded = |cluster: &TargetId| {
        !is_selected[*cluster] && after.works[*cluster].iter().any(Work::is_live)
    };
    let names = rollout.names(after.clusters().filter(is_stranded));
    let first = names.first()?;
    let fix = format!(
        "Delete each by hand, which removes its workload. On {first}: `kubectl delete manifestwork -n {first} -l {}`",
        owner_selector(rollout)
    );
    let message = format!(
        "The ManifestWork on {} is no longer selected, but the hub will never delete it: it sees only up-to-date ManifestWorks of its current placementRefs.",
        words::few(&names)
    );
    Some(rollout.at(
        Finding::warning(Code::LeftBehind, message, fix).targets(names),
        "spec.placementRefs",
    ))
}

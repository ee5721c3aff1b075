//! Hazards in how placementRefs, Placements and works fit together.

use super::{Case, placements};
use crate::controllers::Purpose;
use crate::controllers::ocm::engine::{Cause, Mode, Ref};
use crate::controllers::ocm::kinds;
use crate::controllers::ocm::selection::Selection;
use crate::controllers::ocm::vocabulary::Code;
use crate::report::{Finding, Severity, Status, Verb};
use crate::words;

pub fn examine(case: &mut Case<'_>) {
    missing_works(case);
    if case.set.refs.is_empty() && case.set.spec.value["placementRefs"].is_array() {
        let message = "spec.placementRefs is empty: the API server refuses the object.";
        case.add(
            Finding::error(Code::InvalidValue, message, "Name a Placement."),
            "spec.placementRefs",
        );
    }
    for (index, reference) in case
        .refs()
        .filter(|(index, reference)| reference.label == *index)
    {
        match &reference.selection {
            None => missing(case, index, reference),
            Some(selection) if !selection.unknown.is_empty() => {
                case.findings.push(placements::unknown_selection(
                    &selection.placement,
                    &selection.unknown,
                ));
            }
            Some(selection) => decided(case, index, reference, selection),
        }
    }
    overlap(case);
    left_behind(case);
}

pub fn missing_works(case: &mut Case<'_>) {
    let store = case.inventory.cx.store;
    let loaded = case.inventory.works_of(&case.set.object).len();
    // The status counts a cluster once for each ref that selects it.
    let counted = case.set.status.summary.total;
    let is_short = if overlapping(case).is_empty() {
        loaded < counted
    } else {
        loaded * case.set.refs.len() < counted
    };
    // A manifest alone, with no hub state at all, says nothing of what its deletion removes.
    let is_blind =
        case.state.engine.setup.mode == Mode::Deleting && !case.set.object.stored && loaded == 0;
    if (is_short || is_blind) && !store.is_listed(&kinds::WORK) {
        let finding = Finding::incomplete(
            format!(
                "Its status counts {}, but the input holds {loaded} of its ManifestWorks.",
                words::count(counted, "work")
            ),
            format!(
                "Add them: kubectl get manifestworks -A -l {}={} -o yaml",
                kinds::OWNER,
                kinds::owner(&case.set.object)
            ),
        );
        case.add(finding, "status.summary");
    }
}

fn deleted(case: &Case<'_>, wanted: impl Fn(Cause, Option<usize>) -> bool) -> Vec<String> {
    let deletes = case
        .state
        .wave
        .writes
        .iter()
        .filter(|write| write.verb == Verb::Delete && wanted(write.cause, write.reference));
    deletes
        .map(|write| case.state.name(write.cluster).to_owned())
        .collect()
}

fn missing(case: &mut Case<'_>, index: usize, reference: &Ref) {
    let (cx, name) = (&case.inventory.cx, &reference.name);
    let path = format!("spec.placementRefs[{index}].name");
    let is_certain = cx.store.is_listed(&kinds::PLACEMENT)
        || cx.store.edits.of_kind(&kinds::PLACEMENT).any(|edit| {
            edit.object().name == *name && edit.object().namespace == case.set.object.namespace
        });
    let neighbours = cx
        .store
        .in_namespace(&kinds::PLACEMENT, &case.set.object.namespace)
        .map(|placement| placement.name.as_str());
    let near = words::closest(
        name,
        neighbours.filter(|other| case.set.refs.iter().all(|own| own.name != *other)),
    );
    let doomed = deleted(case, |cause, _| cause == Cause::RefRemoved);
    let severity = match cx.purpose {
        Purpose::Check if !is_certain && doomed.is_empty() && near.is_none() => return,
        Purpose::Check if !is_certain && doomed.is_empty() => Severity::Note,
        _ => Severity::Error,
    };
    if !is_certain && !cx.store.is_loaded(&kinds::DECISION) && !cx.store.is_loaded(&kinds::CLUSTER)
    {
        let message = format!(
            "The input holds neither PlacementDecisions nor ManagedClusters, so the clusters of {name} are not known."
        );
        case.add(
            Finding::incomplete(
                message,
                "Add the hub's state: --live, or a file from `mwrs snapshot`.",
            ),
            &path,
        );
    }
    let mut message = match is_certain {
        true => format!("Placement {name} does not exist, so the controller stops at this ref."),
        false => format!(
            "Placement {name} is not in the input. It may only have been left out; if it does not exist, the controller stops at this ref."
        ),
    };
    if !doomed.is_empty() {
        message += &format!(
            " Before that, it deletes the works of the old ref on {}.",
            words::count(doomed.len(), "cluster")
        );
    }
    let near = near
        .map(|near| format!("Did you mean {near}? "))
        .unwrap_or_default();
    let fix = format!(
        "{near}Correct the name, or create the Placement in namespace {}.",
        case.set.object.namespace
    );
    case.add(
        Finding::new(Code::PlacementMissing, severity, message, fix).targets(doomed),
        &path,
    );
}

fn decided(case: &mut Case<'_>, index: usize, reference: &Ref, selection: &Selection) {
    let name = &reference.name;
    if let Some(decision) = &selection.bad_index {
        let message = format!(
            "{} has no numeric group index, so the controller skips placementRef {name}.",
            decision.title()
        );
        let fix = format!("Set its label {} to a number.", kinds::GROUP_INDEX);
        return case.findings.push(
            Finding::error(Code::InvalidValue, message, fix).at(decision, "metadata.labels"),
        );
    }
    let doomed = deleted(case, |cause, from| {
        cause == Cause::LeftPlacement && from == Some(index)
    });
    let hidden: Vec<&str> = reference
        .groups
        .iter()
        .filter(|g| !g.is_visible)
        .flat_map(|g| &g.clusters)
        .map(|c| case.state.name(*c))
        .collect();
    if !hidden.is_empty() {
        let indexes: Vec<String> = reference
            .groups
            .iter()
            .map(|group| group.key.index.to_string())
            .collect();
        let message = format!(
            "The group indexes of Placement {name} ({}) have a gap, so the controller does not see {}, and deletes any work there.",
            words::list(&indexes, 8),
            words::few(&hidden)
        );
        let fix = "Number the PlacementDecisions' groups from 0 with no gap, or restore the missing decision.";
        case.findings.push(
            Finding::error(Code::GroupIndexGap, message, fix)
                .targets(hidden)
                .at(&selection.placement, "spec"),
        );
    } else if reference.selected == 0 {
        let is_only_source = case.refs().all(|(_, other)| other.selected == 0);
        let effect = if doomed.is_empty() {
            "nothing is deployed for it".into()
        } else {
            format!(
                "its works on {} are deleted",
                words::count(doomed.len(), "cluster")
            )
        };
        let finding = Finding::new(
            Code::PlacementEmpty,
            Severity::error_if(is_only_source || !doomed.is_empty()),
            format!("Placement {name} selects no cluster, so {effect}."),
            format!(
                "See why each cluster is left out: mwrs placement {name} -n {}",
                case.set.object.namespace
            ),
        );
        case.findings
            .push(finding.targets(doomed).at(&selection.placement, "spec"));
    }
    let has_work = |name: &&String| {
        let cluster = case.state.engine.setup.clusters.binary_search(name);
        cluster.is_ok_and(|cluster| {
            case.state.engine.works[cluster]
                .iter()
                .any(|work| reference.sees(work))
        })
    };
    let at_risk: Vec<&String> = selection.moved.iter().filter(has_work).collect();
    if !at_risk.is_empty() {
        let finding = Finding::warning(
            Code::DecisionShuffle,
            format!(
                "{} will move between the PlacementDecisions of {name}, which are rewritten one by one. A cluster that is in none for a moment has its work deleted and created again.",
                words::few(&at_risk)
            ),
            "Define groups by label instead of by size, or set deleteOption.propagationPolicy: Orphan before the change.",
        );
        case.findings
            .push(finding.targets(at_risk).at(&selection.placement, "spec"));
    }
}

fn overlapping(case: &Case<'_>) -> Vec<usize> {
    let setup = &case.state.engine.setup;
    let selectors = |cluster: usize| {
        case.refs()
            .filter(move |(_, reference)| reference.group_of[cluster].is_some())
    };
    (0..setup.clusters.len())
        .filter(|cluster| selectors(*cluster).count() > 1)
        .collect()
}

fn overlap(case: &mut Case<'_>) {
    let shared: Vec<&str> = overlapping(case)
        .into_iter()
        .map(|cluster| case.state.name(cluster))
        .collect();
    let repeated = case
        .refs()
        .find(|(index, reference)| reference.label != *index);
    let (message, path) = match repeated {
        Some((index, reference)) => (
            format!(
                "Placement {} is named twice, so two strategies act on the same works, and the status counts them twice.",
                reference.name
            ),
            format!("spec.placementRefs[{index}].name"),
        ),
        None if shared.is_empty() => return,
        None => {
            let effect = if case.inventory.release.generates_names() {
                "keeps creating works there for as long as they are ToApply"
            } else {
                "flips the work's ref label for ever"
            };
            (
                format!(
                    "More than one placementRef selects {}. The controller {effect}, and counts the cluster twice.",
                    words::few(&shared)
                ),
                "spec.placementRefs".into(),
            )
        }
    };
    let fix = "Make the Placements disjoint, or use one Placement with decision groups.";
    case.add(
        Finding::error(Code::OverlappingPlacements, message, fix).targets(shared),
        &path,
    );
}

fn left_behind(case: &mut Case<'_>) {
    let state = case.state;
    if state.engine.setup.mode != Mode::Running
        || case.refs().any(|(_, reference)| !reference.is_known())
    {
        return;
    }
    let mut is_looked_after = vec![false; state.engine.works.len()];
    state
        .rows
        .iter()
        .filter(|row| row.status != Status::Removing)
        .for_each(|row| is_looked_after[row.cluster] = true);
    let slots = state
        .after
        .works
        .iter()
        .enumerate()
        .filter(|(cluster, _)| !is_looked_after[*cluster]);
    let stranded = slots.filter(|(_, slot)| {
        slot.iter()
            .any(|work| !work.is_foreign && work.deleted.is_none())
    });
    let names: Vec<&str> = stranded.map(|(cluster, _)| state.name(cluster)).collect();
    if let Some(first) = names.first() {
        let finding = Finding::warning(
            Code::LeftBehind,
            format!(
                "The work on {} is no longer selected, but the hub will never delete it: it sees only up-to-date works of its present refs.",
                words::few(&names)
            ),
            format!(
                "Delete each by hand, which removes its workload: kubectl delete manifestwork -n {first} -l {}={}",
                kinds::OWNER,
                kinds::owner(&case.set.object)
            ),
        );
        case.add(finding.targets(names), "spec.placementRefs");
    }
}

//! What `wait` must see on a Fleet hub. Most edits leave the placement's generation alone.

use super::engine::RunState;
use super::load::FleetLoader;
use super::loaded::LoadedPlacement;
use super::overrides::OverrideSnapshots;
use super::resources::{Manifests, ResourceId, Selected};
use crate::controller::{Context, Loader, Unproven};
use crate::k8s::{ManifestEdit, Store};
use crate::problem::Problem;
use crate::words;

pub fn unproven(cx: &Context<'_>, wanted: &Store) -> Result<Vec<Unproven>, Problem> {
    let loader = FleetLoader::new(*cx)?;
    let placements = loader.rollouts();
    if placements.is_empty() {
        return Ok(Vec::new());
    }
    let edits = ManifestEdit::applied(wanted, &Store::default());
    let manifests = Manifests::new(&edits);
    let overrides = OverrideSnapshots::first_lacking(cx.store, wanted)?;
    let mut unproven = Vec::from_iter(overrides.map(|object| {
        Unproven::NotTakenUp(format!(
            "the newest snapshot of {} is from an earlier spec",
            object.title()
        ))
    }));
    for placement in placements {
        unproven.extend(of_placement(&loader.load(placement)?, &manifests));
    }
    Ok(unproven)
}

fn of_placement(loaded: &LoadedPlacement<'_>, manifests: &Manifests<'_>) -> Option<Unproven> {
    let (placement, snapshot) = (&loaded.placement, loaded.release.snapshot.as_ref());
    let name = placement.object.id();
    if placement.condition("Scheduled").is_none() {
        let why = format!("the hub has not yet reported on the current spec of {name}");
        return Some(Unproven::NotTakenUp(why));
    }
    let run = loaded.run.as_ref();
    // No snapshot will come, and the phase says why.
    if placement.has_invalid_selectors || run.is_some_and(|it| it.state == RunState::Failed) {
        return None;
    }
    let which = match run {
        Some(run) => format!("the snapshot of update run {}", run.object.name),
        None => format!("the newest snapshot of {name}"),
    };
    let selection = placement.selection();
    let selected = Selected::new(snapshot, &selection, manifests, false);
    let lacking = selected.changes.iter().map(|change| &change.id);
    let lacking: Vec<_> = lacking
        .chain(&selected.unknown)
        .map(ResourceId::title)
        .collect();
    if !lacking.is_empty() {
        let why = format!(
            "{which} does not match the files for {}",
            words::few(&lacking)
        );
        // The run in hand is not theirs, so how it fares says nothing.
        return Some(Unproven::NotTakenUp(why));
    }
    let Some(snapshot) = snapshot else {
        return Some(Unproven::Unconfirmed(format!("{which} does not exist")));
    };
    if placement.is_external {
        let lacks = if !selection.fits(&snapshot.content) {
            format!("{which} was not made from the current resourceSelectors")
        } else if loaded.has_other_overrides {
            format!("no update run has given the clusters of {name} the current overrides")
        } else {
            return None;
        };
        return Some(Unproven::Unconfirmed(lacks));
    }
    if snapshot.index() != Some(&placement.status.observed_resource_index) {
        let why = format!("the status of {name} does not yet describe its newest snapshot");
        return Some(Unproven::Unconfirmed(why));
    }
    // With no cluster, the hub writes no condition beyond Scheduled.
    let last: &[&str] = match loaded.engine.bindings.setup.agent_view.only_diffs {
        _ if loaded.engine.bindings.all.is_empty() => return None,
        true => &["DiffReported"],
        false => &["Applied", "Available"],
    };
    let first = [
        "Scheduled",
        "RolloutStarted",
        "Overridden",
        "WorkSynchronized",
    ];
    let is_met = |kind: &str| placement.condition(kind).is_some_and(|it| it.is_true());
    let unmet = first.iter().chain(last).find(|kind| !is_met(kind))?;
    Some(Unproven::Unconfirmed(format!(
        "the condition {}{unmet} of {name} is not True yet",
        placement.object.kind.name
    )))
}

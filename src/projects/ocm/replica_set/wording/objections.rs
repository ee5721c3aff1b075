//! What keeps a rollout whose clusters look done from being complete.

use jiff::Timestamp;

use super::{Assessment, hub};
use crate::controller::{Observation, Weight};
use crate::engine::TargetId;
use crate::k8s::Object;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::placement::drift::Stale;
use crate::projects::ocm::replica_set::engine::{Mode, Work};
use crate::projects::ocm::replica_set::hub_status::hub_status;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, HubStatus};
use crate::words;

pub fn all(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Vec<Observation<crate::report::Finding>> {
    if rollout.engine.setup.mode != Mode::Running {
        return Vec::new();
    }
    let mut found = Vec::from_iter(duplicate_works(rollout, state));
    let (object, now) = (&*rollout.set.object, rollout.inventory.cx.now);
    for selection in rollout.selections.iter().flatten() {
        let stale = selection.stale(&rollout.inventory.hub.placements.scheduler);
        found.extend(stale.map(|stale| stale_decisions(object, "spec.placementRefs", stale, now)));
    }
    if found.is_empty() {
        found.extend(status_differs(rollout, state));
    }
    found
}

/// The works of one ref on a cluster, where there are several.
fn duplicates<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    works: &[Work],
) -> impl Iterator<Item = &'r str> {
    let live = || works.iter().filter(|work| work.is_live());
    let has_twin = move |work: &&Work| {
        let same_ref = live().filter(|other| other.reference == work.reference);
        work.reference.is_some() && same_ref.count() > 1
    };
    let twins = live().filter(has_twin);
    twins.filter_map(|work| Some(rollout.work_object(work)?.name.as_str()))
}

fn duplicate_works(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Option<Observation<crate::report::Finding>> {
    let works = &state.step.after.works;
    let has_several = |cluster: &TargetId| duplicates(rollout, &works[*cluster]).next().is_some();
    let clusters: Vec<TargetId> = state.step.after.clusters().filter(has_several).collect();
    let names = rollout.names(clusters.iter().copied());
    let message = format!(
        "There are several ManifestWorks of one placementRef on {}. The hub updates only one of them, and the others keep overwriting the same objects.",
        words::few(&names)
    );
    let fix = format!(
        "Keep one ManifestWork that has the current template. Set deleteOption.propagationPolicy: Orphan on each of the others, so that the workload stays, and then delete it. To list them: `kubectl get manifestworks -n {} -l {}={}`",
        names.first()?,
        kinds::OWNER,
        kinds::owner(&rollout.set.object)
    );
    let evidence = clusters.iter().take(Finding::MOST_EVIDENCE).map(|cluster| {
        let own: Vec<&str> = duplicates(rollout, &works[*cluster]).collect();
        format!("{}: {}", rollout.clusters[*cluster], words::list(&own, 5))
    });
    let finding = Finding::error(Code::DuplicateWorks, message, fix)
        .evidence(evidence)
        .targets(names);
    Some(Observation::Objection(
        Weight::Withholds,
        crate::controller::Objection::Own(rollout.at(finding, "spec.placementRefs")),
    ))
}

/// `field` is where the rollout names its Placements.
pub fn stale_decisions(
    rollout: &Object,
    field: &'static str,
    stale: &Stale,
    now: Timestamp,
) -> Observation<crate::report::Finding> {
    let Stale { change, since } = stale;
    let sides = [("lack", &change.joined), ("still have", &change.left)];
    let sides = sides.iter().filter(|(_, names)| !names.is_empty());
    let sides: Vec<String> = sides
        .map(|(verb, names)| format!("{verb} {}", words::few(names)))
        .collect();
    let differ = format!(
        "the decisions of {} {}",
        change.title(),
        sides.join(" and ")
    );
    let age = now.duration_since(*since);
    if age < hub::LONGEST_LAG {
        return Observation::pending(&format!("{differ}."), Some(*since));
    }
    let message = format!(
        "{}, {} after the last edit of it or of a cluster. The placement controller is not acting.",
        words::capitalise(&differ),
        words::span(age)
    );
    let mut fix = "Check that the hub's placement controller runs.".to_owned();
    if !change.left.is_empty() {
        fix += " Once it does, the ManifestWorks on the clusters that leave are deleted.";
    }
    let finding = Finding::error(Code::DecisionsStale, message, fix)
        .targets(change.joined.iter().chain(&change.left))
        .since(Some(*since));
    Observation::Objection(
        Weight::Withholds,
        crate::controller::Objection::Own(finding.at(rollout, field)),
    )
}

/// Its conditions carry no generation, so a status is current if the controller would write it again.
fn status_differs(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Option<Observation<crate::report::Finding>> {
    let (stored, store) = (rollout.set.stored_status(), rollout.inventory.cx.store);
    if !state.phase.is_done()
        || stored.conditions.is_empty()
        || store.edits.of_kind(&kinds::WORK).next().is_some()
    {
        return None;
    }
    let due = hub_status(&state.step.after, stored.clone());
    let but = difference(&stored, &due)?;
    let mut objection = Observation::pending(&but, state.step.before.last_event(state.step.now));
    if let Some(behind) = hub::behind(rollout, state) {
        if let Observation::Objection(_, about) = &mut objection {
            *about = crate::controller::Objection::Own(behind);
        }
    }
    Some(objection)
}

fn difference(stored: &HubStatus, due: &HubStatus) -> Option<String> {
    let mut conditions = stored.conditions.iter();
    // Whether PlacementRolledOut waits for success differs between releases, which may be a guess.
    let is_outdated = |(kind, reason): &(&String, &String)| {
        due.conditions.get(*kind) != Some(reason) && *reason != "Complete"
    };
    if let Some((kind, reason)) = conditions.find(is_outdated) {
        return Some(format!("its condition {kind} still says {reason}."));
    }
    let counts = stored.summary;
    (counts != due.summary).then(|| {
        format!(
            "its status counts {} applied, {} available, {} progressing and {} degraded of {}.",
            counts.applied, counts.available, counts.progressing, counts.degraded, counts.total
        )
    })
}

//! What bears on the phase or on a gate, beside the stalls.

use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

use super::engine::{Mode, RefId, Work};
use super::health::UnrunRule;
use super::hub_status::{hub_status, is_current};
use super::rollout::{Assessment, LoadedReplicaSet};
use crate::controller::{Objection, Observation, Patience, Risk, Weight};
use crate::engine::{TargetId, Workload};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::placement::Selection;
use crate::projects::ocm::placement::drift::Stale;
use crate::projects::ocm::work::UntriedChange;
use crate::report::{HubStatus, Phase, SideEffect};
use crate::words;

/// A working controller acts within seconds.
pub const LONGEST_LAG: SignedDuration = SignedDuration::from_mins(5);

pub enum Seen {
    Gap(Gap),
    /// These clusters have several works of one ref.
    DuplicateWorks(Vec<TargetId>),
    StaleDecisions(Stale),
    Lag(Lag),
    Race(Race),
    RuleNotRun(UnrunRule),
    UntriedChange(UntriedChange),
}

pub enum Gap {
    /// The status counts more works than the input holds.
    Works {
        counted: usize,
        loaded: usize,
    },
    /// The works go through this driver, and are not in the API server.
    Broker(String),
    /// The ref's Placement is not in the input, and nor is anything else of a hub.
    HubState(RefId),
    Selection(Rc<Selection>),
}

/// The hub's controller has not done what is due.
pub struct Lag {
    pub sign: Sign,
    /// How long ago anything last changed.
    pub quiet: SignedDuration,
}

pub enum Sign {
    /// A wave is due, although the stored status shows that the controller has run.
    WritesRefused,
    WaveOverdue,
    StatusOutdated,
}

/// A moment in which the hub can take clusters for unselected, and delete their works.
pub struct Race {
    pub reference: RefId,
    pub clusters: Vec<TargetId>,
    /// Whether the Placement is being created. Otherwise clusters move between its decisions.
    pub is_placement_new: bool,
    /// Whether every workload at risk is orphaned.
    pub is_harmless: bool,
}

pub fn all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Observation<Seen>> {
    let gaps = gaps(rollout).into_iter().map(Seen::Gap);
    let mut found = Vec::from_iter(gaps.map(Observation::Gap));
    found.extend(objections(rollout, state));
    for race in races(rollout, state)
        .into_iter()
        .filter(|it| !it.is_harmless)
    {
        let risk = Risk::new(SideEffect::MayDelete, rollout.names(&race.clusters));
        found.push(Observation::Risk(risk, Seen::Race(race)));
    }
    found
}

fn gaps(rollout: &LoadedReplicaSet<'_>) -> Vec<Gap> {
    let setup = &rollout.engine.setup;
    let broker = rollout.inventory.settings.broker.clone().map(Gap::Broker);
    let mut gaps = Vec::from_iter(broker.or_else(|| missing_works(rollout)));
    if setup.mode != Mode::Deleting {
        let refs = setup.distinct_refs();
        gaps.extend(refs.filter_map(|(id, _)| unknown_clusters(rollout, id)));
    }
    gaps
}

fn missing_works(rollout: &LoadedReplicaSet<'_>) -> Option<Gap> {
    let (loaded, counted) = (
        rollout.inventory.works_of(&rollout.set.object).len(),
        rollout.set.status.summary.total,
    );
    // The status counts a cluster once for each ref that selects it.
    let is_short = loaded < counted
        && (rollout.engine.overlap().is_empty() || loaded * rollout.set.refs.len() < counted);
    // A manifest alone, with no hub state at all, says nothing of what its deletion removes.
    let is_blind =
        rollout.engine.setup.mode == Mode::Deleting && !rollout.set.object.stored && loaded == 0;
    let is_listed = rollout.inventory.cx.store.is_listed(&kinds::WORK);
    ((is_short || is_blind) && !is_listed).then_some(Gap::Works { counted, loaded })
}

fn unknown_clusters(rollout: &LoadedReplicaSet<'_>, reference: RefId) -> Option<Gap> {
    let store = rollout.inventory.cx.store;
    let has_hub_state = store.is_loaded(&kinds::DECISION) || store.is_loaded(&kinds::CLUSTER);
    match &rollout.selections[reference] {
        Some(selection) => {
            (!selection.unknown.is_empty()).then(|| Gap::Selection(selection.clone()))
        }
        None => (!has_hub_state && !rollout.is_surely_missing(reference))
            .then_some(Gap::HubState(reference)),
    }
}

/// What keeps a rollout whose clusters look done from being complete.
fn objections(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Observation<Seen>> {
    if rollout.engine.setup.mode != Mode::Running {
        return Vec::new();
    }
    let (after, inventory) = (&state.step.after, &rollout.inventory);
    let has_several = |it: &TargetId| duplicates(rollout, &after.works[*it]).next().is_some();
    let clusters: Vec<TargetId> = after.clusters().filter(has_several).collect();
    let mut found = Vec::new();
    if !clusters.is_empty() {
        let seen = Objection::Own(Seen::DuplicateWorks(clusters));
        found.push(Observation::Objection(Weight::Withholds, seen));
    }
    for selection in rollout.selections.iter().flatten() {
        let stale = selection.stale(&inventory.hub.placements);
        found.extend(stale.map(|it| stale_decisions(it, inventory.cx.now, Seen::StaleDecisions)));
    }
    if found.is_empty() {
        found.extend(status_differs(rollout, state));
    }
    found
}

/// The names of a cluster's works that share their ref with another.
pub fn duplicates<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    works: &[Rc<Work>],
) -> impl Iterator<Item = &'r str> {
    let live = || works.iter().filter(|work| work.is_live());
    let has_twin = move |work: &&Rc<Work>| {
        let same_ref = live().filter(|other| other.reference == work.reference);
        work.reference.is_some() && same_ref.count() > 1
    };
    let twins = live().filter(has_twin);
    twins.filter_map(|work| Some(rollout.work_object(work)?.name.as_str()))
}

/// Stale decisions are only pending while the placement controller may be about to act.
pub fn stale_decisions<Own>(
    stale: &Stale,
    now: Timestamp,
    seen: impl FnOnce(Stale) -> Own,
) -> Observation<Own> {
    if now.duration_since(stale.since) < LONGEST_LAG {
        return Observation::pending(&format!("{}.", how_stale(stale)), Some(stale.since));
    }
    Observation::Objection(Weight::Withholds, Objection::Own(seen(stale.clone())))
}

/// `the decisions of Placement shop/fleet lack edge-1 and still have edge-2`.
pub fn how_stale(Stale { change, .. }: &Stale) -> String {
    let sides = [("lack", &change.joined), ("still have", &change.left)];
    let sides = sides.iter().filter(|(_, names)| !names.is_empty());
    let sides: Vec<String> = sides
        .map(|(verb, names)| format!("{verb} {}", words::few(names)))
        .collect();
    format!(
        "the decisions of {} {}",
        change.title(),
        sides.join(" and ")
    )
}

/// The conditions carry no generation, so a status is current if the controller would write it again.
fn status_differs(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Option<Observation<Seen>> {
    let (stored, store) = (rollout.set.stored_status(), rollout.inventory.cx.store);
    if !state.phase.is_done()
        || stored.conditions.is_empty()
        || store.edits.of_kind(&kinds::WORK).next().is_some()
    {
        return None;
    }
    let due = hub_status(&state.step.after, stored.clone());
    let but = difference(&stored, &due)?;
    let since = state.step.before.last_event(state.step.now);
    let objection = match lag(rollout, state) {
        Some(lag) => Objection::Own(Seen::Lag(lag)),
        None => Objection::Disagreement(but),
    };
    Some(Observation::Objection(Weight::Pending { since }, objection))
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

/// Whether the objects are as a hub has them, so that what is due could have been done.
fn is_as_on_hub(rollout: &LoadedReplicaSet<'_>) -> bool {
    rollout.set.spec.is_stored
        && rollout.inventory.cx.store.edits.is_empty()
        && rollout.engine.setup.is_known()
        && rollout
            .selections
            .iter()
            .flatten()
            .all(|selection| selection.computed.is_none())
}

pub fn lag(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Lag> {
    let step = &state.step;
    let is_running = rollout.engine.setup.mode != Mode::GateOff;
    if !is_running
        || state.patience == Patience::RunEnded
        || step.wave.never_settles
        || !is_as_on_hub(rollout)
    {
        return None;
    }
    let quiet = step.now.duration_since(step.before.last_event(step.now)?);
    let stored = rollout.set.stored_status();
    let sign = if quiet < LONGEST_LAG {
        return None;
    } else if !step.wave.writes.is_empty() && is_current(step.before, &stored) {
        Sign::WritesRefused
    } else if !step.wave.writes.is_empty() {
        Sign::WaveOverdue
    } else if !stored.conditions.is_empty()
        && stored.summary != hub_status(&step.after, stored.clone()).summary
    {
        Sign::StatusOutdated
    } else {
        return None;
    };
    Some(Lag { sign, quiet })
}

pub fn races(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Race> {
    // A race is run as the Placement changes, which is at the start.
    if state.patience == Patience::RunEnded || state.phase == Phase::Deleting {
        return Vec::new();
    }
    let refs = state.step.before.setup.distinct_refs();
    let known = refs.filter(|(_, reference)| reference.is_known());
    known
        .filter_map(|(id, _)| race(rollout, state, id))
        .collect()
}

fn race(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>, id: RefId) -> Option<Race> {
    let selection = rollout.selections[id].as_ref()?;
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
    (!at_risk.is_empty()).then_some(Race {
        reference: id,
        clusters: at_risk,
        is_placement_new: selection.is_created,
        is_harmless,
    })
}

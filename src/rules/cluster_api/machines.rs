//! The Machines of one target that are slow to come or go.

use std::collections::HashSet;

use jiff::Timestamp;
use serde_json::Value;

use crate::controller::Patience;
use crate::controller::observation::quote;
use crate::k8s::Condition;
use crate::projects::cluster_api::api::fields::{JOINING, LEAVING, condition};
use crate::projects::cluster_api::api::kinds::MACHINE;
use crate::projects::cluster_api::engine::{CONTROL_PLANE, Machine, Obstacle, Stage, WorkerId};
use crate::projects::cluster_api::rollout::{Assessment, LoadedCluster};
use crate::report::{Finding, Phase};
use crate::words;

/// A worker, or else the control plane, with the stage at which its Machines are slow.
pub type Place = (Option<WorkerId>, Stage);

pub struct SlowMachines<'r> {
    target: &'r str,
    /// A machine that a simulation has made has no name, and is not listed.
    names: Vec<&'r String>,
    /// The first few Machines' names, each with the condition that says why it is slow.
    pub reasons: Vec<(&'r String, Condition)>,
    since: Option<Timestamp>,
}

impl<'r> SlowMachines<'r> {
    pub fn new(loaded: &'r LoadedCluster<'_>, place: Place, state: &'r Assessment<'_>) -> Self {
        let (worker, stage) = place;
        let id = worker.map_or(CONTROL_PLANE, |id| {
            state.step.before.topology.workers[id].id
        });
        let real = || overdue(place, state).filter(|machine| machine.name.is_some());
        let names: Vec<&String> = real().flat_map(|machine| &machine.name).collect();
        Self {
            target: &loaded.names[id],
            reasons: (names.iter().take(Finding::MOST_EVIDENCE))
                .filter_map(|name| Some((*name, reason(loaded, name, stage)?)))
                .collect(),
            since: real().filter_map(|machine| machine.changed).min(),
            names,
        }
    }

    /// The start of a sentence, up to the verb that agrees with it.
    pub fn subject(&self, singular: &str, plural: &str) -> String {
        let target = self.target;
        match self.names[..] {
            [] => format!("The new machines of {target} {plural}"),
            [one] => format!("Machine {one} of {target} {singular}"),
            _ => format!("Machines {} of {target} {plural}", words::few(&self.names)),
        }
    }

    pub fn describe(&self, finding: Finding) -> Finding {
        let reasons = self.reasons.iter();
        finding
            .targets([self.target])
            .since(self.since)
            .evidence(reasons.map(|(name, condition)| format!("{name}: {}", quote(condition))))
    }
}

/// Where Machines are slow and no stall tells of it, as in a target that is held.
pub fn without_stall(state: &Assessment<'_>) -> Vec<Place> {
    // By the end of a simulation, a held target's Machines would all seem slow.
    if state.patience == Patience::RunEnded || state.phase == Phase::Deleting {
        return Vec::new();
    }
    let told = state.stalls.iter().filter_map(|stall| match stall.kind {
        Obstacle::Machines(worker, stage) => Some((worker, stage)),
        _ => None,
    });
    let told: HashSet<Place> = told.collect();
    let workers = state.targets.iter().filter_map(|it| it.detail.worker);
    let all = [None].into_iter().chain(workers.map(Some));
    all.flat_map(|worker| [(worker, Stage::Joining), (worker, Stage::Deleting)])
        .filter(|place| !told.contains(place) && overdue(*place, state).next().is_some())
        .collect()
}

fn overdue<'s>(
    (worker, stage): Place,
    state: &'s Assessment<'_>,
) -> impl Iterator<Item = &'s Machine> {
    let machines = state.step.before.topology.machines_of(worker).iter();
    machines.filter(move |machine| {
        machine.stage == stage
            && machine.is_in_transit()
            && state.patience.has_run_out(machine.changed, state.step.now)
    })
}

/// The condition that says why a Machine is still at its stage.
fn reason(loaded: &LoadedCluster<'_>, name: &str, stage: Stage) -> Option<Condition> {
    let object = loaded
        .cx
        .store
        .get(&MACHINE, &loaded.object.namespace, name)?;
    let machine: Value = object.decode_head().ok()?;
    let first_unmet = |kinds: [&str; 4]| {
        let mut all = kinds
            .into_iter()
            .filter_map(|kind| condition(&machine, &[kind]));
        all.find(|condition| !condition.is_true())
    };
    match stage {
        Stage::Deleting => condition(&machine, &["Deleting"]).or_else(|| first_unmet(LEAVING)),
        Stage::Joining | Stage::Running => first_unmet(JOINING),
    }
}

//! The add-on manager's passes over one ClusterManagementAddOn.
//!
//! Follows `addonmanagement`, `addonconfiguration` and `addonprogressing` in
//! <https://github.com/open-cluster-management-io/ocm/tree/v1.3.1/pkg/addon/controllers>

mod add_on;
mod pass;
mod setup;
mod stalls;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::Timestamp;

pub use add_on::{AddOn, Agent, Progressing, Readiness, Reference, Verdict, Works};
pub use setup::{ByHand, Cluster, EntryId, EntrySetup, Mode, PlacementState, Presence, Setup};
pub use stalls::Obstacle;

pub use super::api::config::{Config, Configs};
use super::vocabulary::Reason;
use crate::engine::{
    Deletion, Engine, Event, Health, Revision, Stall, State, Step, TargetId, TargetStatus, Timer,
    Wave,
};
use crate::projects::ocm::strategy::{Decision, Observed, Tracker};

/// The start of a clock that the hub does not have, so that no timer ever ends.
const NEVER: Timestamp = Timestamp::MAX;

/// A row's detail is the end of the cluster's soak or deadline.
pub type ClusterState = State<Reason, Option<Timestamp>>;

#[derive(Clone)]
pub struct AddOnEngine {
    pub setup: Rc<Setup>,
    /// By `TargetId`.
    pub add_ons: Vec<Option<AddOn>>,
    /// By `TargetId`.
    pub unreachable: Vec<bool>,
    /// By `EntryId`.
    trackers: Vec<Tracker>,
    /// The clusters that the next pass has to look at.
    changed: BTreeSet<TargetId>,
    /// The ToApply add-ons that belong to no entry.
    unstaged: BTreeSet<TargetId>,
}

/// Why a write is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Selected,
    Unselected,
    ByHand,
    RolloutDeleted,
    /// The cluster's turn has come.
    Turn,
    /// The cluster has its turn, and is Succeeded before any report. It is extra if only others
    /// like it made room.
    CountsAtOnce {
        is_extra: bool,
    },
    /// The configs have other names, and the same content.
    Renamed,
    OwnConfigEdited,
    NoEntry,
}

impl AddOnEngine {
    pub fn new(
        setup: Rc<Setup>,
        add_ons: Vec<Option<AddOn>>,
        unreachable: Vec<bool>,
        now: Timestamp,
    ) -> Self {
        let mut engine = Self {
            changed: (0..add_ons.len()).map(TargetId).collect(),
            unstaged: BTreeSet::new(),
            trackers: Vec::new(),
            setup,
            add_ons,
            unreachable,
        };
        let tracker = |(id, entry): (EntryId, &EntrySetup)| {
            let (strategy, groups) = (entry.strategy.clone(), entry.groups.clone());
            Tracker::new(strategy, groups, now, |cluster| {
                let is_own = engine.setup.clusters[cluster].entry == Some(id);
                is_own.then(|| engine.observed(cluster)).flatten()
            })
        };
        engine.trackers = EntryId::each(&engine.setup.entries).map(tracker).collect();
        engine
    }

    /// There is no decision if the hub cannot use a value of the strategy.
    pub fn decision(&self, entry: EntryId) -> Option<Decision> {
        self.trackers[entry].decide()
    }

    /// Nothing is observed of a cluster that has no add-on.
    pub fn observed(&self, cluster: TargetId) -> Option<Observed> {
        let add_on = self.add_ons[cluster].as_ref()?;
        let (status, clock) = add_on.status(&self.setup.clusters[cluster].wanted);
        let strategy = self.setup.strategy_of(cluster);
        let has_soak = strategy.is_some_and(|it| it.soak.is_positive());
        let since = match clock {
            Some(since) => since,
            None if status == TargetStatus::Succeeded && !has_soak => Timestamp::UNIX_EPOCH,
            None => NEVER,
        };
        Some(Observed { status, since })
    }

    /// A deadline that has passed makes the status TimeOut.
    pub fn status(&self, cluster: TargetId, now: Timestamp) -> TargetStatus {
        match (self.observed(cluster), self.setup.strategy_of(cluster)) {
            (Some(observed), Some(strategy)) => strategy.standing(observed, now).status,
            (Some(observed), None) => observed.status,
            (None, _) => TargetStatus::ToApply,
        }
    }
}

impl Engine for AddOnEngine {
    type Cause = Cause;
    type Reason = Reason;
    type Detail = Option<Timestamp>;
    type Stall = Obstacle;

    const DELETION: Deletion = Deletion::Reconciled;
    const WHEN_SILENT: &'static [(Reason, Reason)] =
        &[(Reason::WaitingForAgent, Reason::AgentSilent)];

    fn reconcile(&mut self, now: Timestamp) -> Wave<Cause> {
        Wave::of(pass::settle(self, now))
    }

    fn targets(step: &Step<'_, Self>) -> Vec<ClusterState> {
        targets::all(step)
    }

    fn stalls(step: &Step<'_, Self>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
        stalls::all(step, targets)
    }

    fn next_timer(&self) -> Option<Timer> {
        let timers = self.trackers.iter().filter_map(Tracker::next_timer);
        timers.filter(|timer| timer.at < NEVER).min()
    }

    fn observe(&mut self, target: TargetId, event: Event, now: Timestamp) {
        match event {
            Event::Reconnected => self.unreachable[target] = false,
            Event::CleanedUp => drop(self.add_ons[target].take_if(|it| it.deleted.is_some())),
            Event::Reported(health) => {
                if let Some(add_on) = &mut self.add_ons[target] {
                    let cluster = &self.setup.clusters[target];
                    match cluster.refuses && add_on.has(&cluster.wanted) {
                        true => add_on.report(Health::Failing, now),
                        false => add_on.report(health, now),
                    }
                }
            }
            Event::PickedUp(_) | Event::Lingers | Event::TakesTurn(_) => return,
        }
        self.changed.insert(target);
    }

    fn is_past_deadline(&self, target: TargetId, now: Timestamp) -> bool {
        self.status(target, now) == TargetStatus::TimeOut
    }

    fn revision(&self) -> Option<Revision> {
        Some(self.setup.revision)
    }

    fn is_deleting(&self) -> bool {
        self.setup.mode == Mode::Deleting
    }
}

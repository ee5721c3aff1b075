//! A deployment's sets and machines, and the budget that selection goes by.

use serde::Deserialize;

use super::machine::{Machine, SetId};
use crate::engine::Revision;

#[derive(Clone)]
pub struct Pool {
    pub limits: Limits,
    pub is_paused: bool,
    /// The part of the deployment's template that tells the new set from the old ones.
    pub template: Revision,
    /// Oldest first.
    pub sets: Vec<Set>,
    pub machines: Vec<Machine>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Orchestration {
    Auto,
    Manual,
    #[default]
    #[serde(other)]
    Invalid,
}

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub orchestration: Orchestration,
    pub replicas: i64,
    pub surge: i64,
    pub unavailable: i64,
}

#[derive(Clone, Copy, Default)]
pub struct Set {
    pub template: Revision,
    pub replicas: i64,
    /// `status.replicas`.
    pub observed: i64,
    /// The deployment's replicas when the set was last resized.
    pub desired: Option<i64>,
    pub is_new: bool,
    pub is_scale_up_disabled: bool,
    pub is_frozen: bool,
}

/// The numbers that selection goes by.
#[derive(Clone, Copy)]
pub struct Tally {
    pub new: i64,
    pub old: i64,
    pub available: i64,
    pub new_available: i64,
    pub updating: i64,
}

impl Pool {
    pub fn set_ids(&self) -> impl DoubleEndedIterator<Item = SetId> + use<> {
        (0..self.sets.len()).map(SetId)
    }

    pub fn new_set(&self) -> Option<SetId> {
        self.set_ids().find(|set| self.sets[*set].is_new)
    }

    pub fn count(&self, wanted: impl Fn(&Machine) -> bool) -> i64 {
        self.machines
            .iter()
            .filter(|machine| wanted(machine))
            .count() as i64
    }

    pub fn size_of(&self, set: SetId) -> i64 {
        self.count(|machine| machine.set == set)
    }

    pub fn is_active_old(&self, set: SetId) -> bool {
        !self.sets[set].is_new && self.sets[set].replicas > 0
    }

    pub fn tally(&self) -> Tally {
        let replicas = |is_new: bool| {
            self.sets
                .iter()
                .filter(|set| set.is_new == is_new)
                .map(|set| set.replicas)
                .sum()
        };
        Tally {
            new: replicas(true),
            old: replicas(false),
            available: self.count(Machine::is_available),
            new_available: self
                .count(|machine| machine.is_available() && self.sets[machine.set].is_new),
            updating: self
                .count(|machine| machine.is_selected() && self.is_active_old(machine.set)),
        }
    }

    /// How many more machines may be selected.
    pub fn budget(&self) -> i64 {
        let (tally, replicas) = (self.tally(), self.limits.replicas);
        let must_stay_up = replicas - self.limits.unavailable;
        let new_unavailable = (tally.new - tally.new_available).max(0);
        let may_go_down = tally.old + tally.new - must_stay_up - new_unavailable - tally.updating;
        if tally.updating + tally.new >= replicas || may_go_down <= 0 {
            return 0;
        }
        // A machine that is being updated counts twice: it is selected, and it is not available.
        (tally.available - tally.updating - must_stay_up)
            .min(replicas - tally.new)
            .max(0)
    }
}

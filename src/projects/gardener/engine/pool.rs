//! A deployment's sets and machines, and the budget that selection goes by.

use std::rc::Rc;

use jiff::Timestamp;

use super::machine::{Machine, SetId};
use crate::engine::{Revision, Subject, TargetId};
use crate::projects::gardener::api::deployment::Limits;
use crate::projects::gardener::api::machine::{MachinePhase, Timeouts};

#[derive(Clone)]
pub struct Pool {
    pub limits: Limits,
    pub is_paused: bool,
    /// The part of the deployment's template that tells the new set from the old ones.
    pub template: Revision,
    /// Oldest first.
    pub sets: Vec<Set>,
    /// The machines are sorted by id.
    pub machines: Vec<Machine>,
    /// How many machines were loaded. The names of later ones will be random.
    pub named: usize,
    /// How many the engine has created.
    pub created: usize,
    /// The template's timeouts, which new machines get.
    pub timeouts: Timeouts,
    /// The machines that were due for replacement together, of which any could go first.
    pub due_together: Option<Rc<[TargetId]>>,
}

#[derive(Clone, Default)]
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
    /// When a frozen set that has few enough machines will have thawed.
    pub thaws: Option<Timestamp>,
    /// When the autoscaler last changed the replicas. What it had marked by then is deleted.
    pub scaled: Option<Timestamp>,
    /// The candidates when the controller first had a choice. Which of them it picked is not known.
    pub picked_from: Option<Rc<[TargetId]>>,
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

    pub fn machine(&self, id: TargetId) -> Option<&Machine> {
        self.machines.get(self.place(id)?)
    }

    pub fn machine_mut(&mut self, id: TargetId) -> Option<&mut Machine> {
        let place = self.place(id)?;
        self.machines.get_mut(place)
    }

    fn place(&self, id: TargetId) -> Option<usize> {
        self.machines.binary_search_by_key(&id, |it| it.id).ok()
    }

    pub fn subject(&self, id: TargetId) -> Subject {
        match id.0 < self.named {
            true => Subject::One(id),
            false => Subject::Unnamed,
        }
    }

    pub fn add_machine(&mut self, set: SetId, now: Timestamp) -> TargetId {
        let id = TargetId(self.named + self.created);
        self.created += 1;
        self.machines.push(Machine {
            timeouts: self.timeouts,
            ..Machine::fresh(id, set, now)
        });
        id
    }

    /// How many machines the set lacks. One that is Terminating does not count.
    pub fn shortfall(&self, set: SetId) -> i64 {
        let living = self.count(|it| it.set == set && it.phase != MachinePhase::Terminating);
        (self.sets[set].replicas - living).max(0)
    }

    /// Whether the set lacks machines, and has too many that are Terminating to thaw.
    pub fn stays_frozen(&self, set: SetId) -> bool {
        self.sets[set].is_frozen
            && self.size_of(set) >= self.limits.overshoot
            && self.shortfall(set) > 0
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

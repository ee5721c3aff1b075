//! The deployment, set and health controllers' passes, as of machine-controller-manager v0.62.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::deployment::{Limits, Orchestration, Set};
use super::machine::{Machine, Node, Phase, Stage, UpdateResult};
use crate::k8s::Labels;
use crate::report::{Action, Verb};

/// Far more than any state needs to settle.
const MOST_PASSES: usize = 100;

#[derive(Clone)]
pub struct Engine {
    pub limits: Limits,
    pub is_paused: bool,
    /// Oldest first.
    pub sets: Vec<Set>,
    pub machines: Vec<Machine>,
    pub now: Timestamp,
    pub wave: Wave,
}

#[derive(Clone, Default)]
pub struct Wave {
    pub actions: Vec<Action>,
    pub transferred: Vec<String>,
    /// How the last pass ended.
    pub end: End,
    /// For each set, the names among which its selection fell.
    candidates: BTreeMap<usize, Vec<String>>,
    selected: BTreeMap<usize, usize>,
    writes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Done,
    /// Step 2: paused, or the replicas have changed.
    ResizeOnly,
    /// The index of a Machine that has no Node.
    NoNode(usize),
    Manual,
    BudgetSpent,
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

impl Engine {
    pub fn new_set(&self) -> Option<usize> {
        self.sets.iter().position(|set| set.is_new)
    }

    fn members(&self, set: usize) -> impl Iterator<Item = &Machine> {
        self.machines
            .iter()
            .filter(move |machine| machine.set == set)
    }

    fn is_active_old(&self, set: usize) -> bool {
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
        let count = |wanted: &dyn Fn(&Machine) -> bool| {
            self.machines
                .iter()
                .filter(|machine| wanted(machine))
                .count() as i64
        };
        Tally {
            new: replicas(true),
            old: replicas(false),
            available: count(&Machine::is_available),
            new_available: count(&|machine| {
                machine.is_available() && self.sets[machine.set].is_new
            }),
            updating: count(&|machine| machine.is_selected() && self.is_active_old(machine.set)),
        }
    }

    /// How many more machines may be selected.
    pub fn budget(&self) -> i64 {
        let (
            Tally {
                new,
                old,
                available,
                new_available,
                updating,
            },
            replicas,
        ) = (self.tally(), self.limits.replicas);
        let least = replicas - self.limits.unavailable;
        if updating + new >= replicas
            || old + new - least - (new - new_available).max(0) - updating <= 0
        {
            return 0;
        }
        // A machine that is being updated counts twice: it is selected, and it is not available.
        (available - updating - least).min(replicas - new).max(0)
    }

    pub fn settle(&mut self) {
        for _ in 0..MOST_PASSES {
            let writes = self.wave.writes;
            self.check_health();
            self.wave.end = self.pass();
            (0..self.sets.len()).for_each(|set| self.manage_replicas(set));
            if self.wave.writes == writes {
                break;
            }
        }
        // Upstream picks in the order of a hash map, so names are certain only if it takes all.
        for (set, candidates) in &self.wave.candidates {
            let count = self.wave.selected.get(set).copied().unwrap_or(0);
            if count >= candidates.len() {
                self.wave.actions.extend(
                    candidates
                        .iter()
                        .map(|name| Action::new(Verb::Update, name)),
                );
            } else {
                let any = Action {
                    any_of: Some(candidates.clone()),
                    ..Action::unnamed(Verb::Update)
                };
                self.wave.actions.extend(std::iter::repeat_n(any, count));
            }
        }
    }

    fn check_health(&mut self) {
        for index in 0..self.machines.len() {
            let is_calm = |machine: &Machine| {
                matches!(machine.phase, Phase::Running | Phase::Unknown) || machine.is_preserved
            };
            let may_replace =
                self.machines[index].phase == Phase::Unknown && self.machines.iter().all(is_calm);
            let machine = &mut self.machines[index];
            while let Some(phase) = machine.next_phase(self.now, may_replace) {
                (machine.phase, machine.deadline) = (phase, None);
                self.wave.writes += 1;
            }
        }
    }

    fn resize(&mut self, set: usize, replicas: i64) {
        if self.sets[set].replicas != replicas {
            (self.sets[set].replicas, self.sets[set].desired) =
                (replicas, Some(self.limits.replicas));
            self.wave.writes += 1;
        }
    }

    fn retire_old_sets(&mut self) {
        for set in 0..self.sets.len() {
            if !self.sets[set].is_new {
                self.resize(set, 0);
            }
        }
    }

    fn pass(&mut self) -> End {
        let replicas = self.limits.replicas;
        let active: Vec<usize> = (0..self.sets.len())
            .filter(|set| self.sets[*set].replicas > 0)
            .collect();
        let is_rescaled = active.iter().any(|set| {
            self.sets[*set]
                .desired
                .is_some_and(|desired| desired != replicas)
        });
        if self.is_paused
            || (self.new_set().is_some() && (is_rescaled || (active.is_empty() && replicas > 0)))
        {
            self.resize_only(&active);
            return End::ResizeOnly;
        }
        let new = self.new_set().unwrap_or_else(|| self.create_new_set());
        let has_old = self.tally().old > 0;
        self.sets
            .iter_mut()
            .filter(|set| !set.is_new)
            .for_each(|set| set.is_scale_up_disabled |= has_old);
        if let Err(machine) = self.tidy(new) {
            return End::NoNode(machine);
        }
        let Tally { new: size, old, .. } = self.tally();
        match size {
            _ if size == replicas => self.retire_old_sets(),
            _ if size > replicas || old == 0 => self.resize(new, replicas),
            _ if old + size < replicas => self.resize(new, replicas - old),
            _ if self.transfer(new) => {}
            _ if self.limits.orchestration == Orchestration::Manual => return End::Manual,
            _ => return self.select(),
        }
        End::Done
    }

    fn resize_only(&mut self, active: &[usize]) {
        let (replicas, new) = (self.limits.replicas, self.new_set());
        let is_saturated = |set: &usize| {
            self.sets[*set].replicas == replicas && self.sets[*set].desired == Some(replicas)
        };
        if active.len() <= 1 {
            let only = active
                .first()
                .copied()
                .or(new)
                .or(self.sets.len().checked_sub(1));
            only.into_iter().for_each(|set| self.resize(set, replicas));
        } else if new.as_ref().is_some_and(is_saturated) && self.tally().new_available == replicas {
            self.retire_old_sets();
        }
    }

    /// The only time that surge machines are added.
    fn create_new_set(&mut self) -> usize {
        let Limits {
            orchestration,
            replicas,
            surge,
            ..
        } = self.limits;
        let room = replicas + surge - self.sets.iter().map(|set| set.observed).sum::<i64>();
        self.sets.push(Set {
            name: "the new set".into(),
            replicas: if orchestration == Orchestration::Manual {
                0
            } else {
                room.clamp(0, replicas)
            },
            observed: 0,
            desired: Some(replicas),
            is_new: true,
            is_scale_up_disabled: false,
            is_frozen: false,
            match_labels: Labels::new(),
        });
        self.wave.writes += 1;
        self.sets.len() - 1
    }

    /// Fails with a Machine of the new set that has no Node.
    fn tidy(&mut self, new: usize) -> Result<(), usize> {
        let in_transfer = self
            .members(new)
            .filter(|machine| machine.is_in_transfer)
            .count() as i64;
        let surplus = self.members(new).count() as i64 - self.sets[new].replicas;
        self.resize(
            new,
            self.sets[new].replicas + in_transfer.min(surplus.max(0)),
        );
        self.machines
            .iter_mut()
            .filter(|machine| machine.set == new)
            .for_each(|machine| machine.is_in_transfer = false);
        if let Some(index) = self
            .machines
            .iter()
            .position(|machine| machine.set == new && !matches!(machine.node, Node::Present { .. }))
        {
            return Err(index);
        }
        for set in (0..self.sets.len()).filter(|set| *set != new) {
            self.resize(
                set,
                self.sets[set]
                    .replicas
                    .min(self.members(set).count() as i64),
            );
        }
        Ok(())
    }

    fn transfer(&mut self, new: usize) -> bool {
        let before = self.wave.transferred.len();
        for index in 0..self.machines.len() {
            let machine = &self.machines[index];
            let is_updated = machine.result() == Some(UpdateResult::Successful)
                && machine.stage == Stage::Successful;
            if machine.set != new && is_updated && machine.phase != Phase::InPlaceUpdating {
                let old = std::mem::replace(&mut self.machines[index].set, new);
                self.wave
                    .transferred
                    .extend(self.machines[index].name.clone());
                self.resize(old, (self.sets[old].replicas - 1).max(0));
                self.resize(new, self.sets[new].replicas + 1);
            }
        }
        self.wave.transferred.len() > before
    }

    fn select(&mut self) -> End {
        if let Some(index) = self
            .machines
            .iter()
            .position(|machine| self.is_active_old(machine.set) && machine.node == Node::Missing)
        {
            return End::NoNode(index);
        }
        let mut budget = self.budget();
        for set in (0..self.sets.len())
            .filter(|set| self.is_active_old(*set))
            .collect::<Vec<_>>()
        {
            let is_candidate = |machine: &&mut Machine| {
                machine.set == set
                    && matches!(
                        machine.node,
                        Node::Present {
                            is_selected: false,
                            ..
                        }
                    )
            };
            let candidates: Vec<&mut Machine> =
                self.machines.iter_mut().filter(is_candidate).collect();
            let count = candidates
                .len()
                .min(usize::try_from(budget.min(self.sets[set].replicas)).unwrap_or(0));
            if count > 0 {
                self.wave.candidates.entry(set).or_insert_with(|| {
                    candidates
                        .iter()
                        .filter_map(|machine| machine.name.clone())
                        .collect()
                });
                *self.wave.selected.entry(set).or_default() += count;
                self.wave.writes += 1;
                budget -= count as i64;
            }
            for machine in candidates.into_iter().take(count) {
                if let Node::Present { is_selected, .. } = &mut machine.node {
                    *is_selected = true;
                }
            }
        }
        End::BudgetSpent
    }

    /// The set controller: it creates what is missing, and deletes the surplus and the failed.
    fn manage_replicas(&mut self, set: usize) {
        let living: Vec<usize> = (0..self.machines.len())
            .filter(|i| {
                self.machines[*i].set == set && self.machines[*i].phase != Phase::Terminating
            })
            .collect();
        let Set {
            replicas,
            is_frozen,
            is_scale_up_disabled,
            is_new,
            ..
        } = self.sets[set];
        let replicas = usize::try_from(replicas).unwrap_or(0);
        if living.len() < replicas {
            for _ in (living.len()..replicas).filter(|_| !is_frozen && !is_scale_up_disabled) {
                self.machines.push(Machine::fresh(set, self.now));
                self.wave.actions.push(Action::unnamed(Verb::Create));
                self.wave.writes += 1;
            }
            return;
        }
        let mut order: Vec<usize> = living
            .into_iter()
            .filter(|index| !self.machines[*index].is_in_transfer)
            .collect();
        order.sort_by_key(|index| self.machines[*index].deletion_order());
        let surplus = order.len().saturating_sub(replicas);
        for (place, index) in order.into_iter().enumerate() {
            let machine = &mut self.machines[index];
            let cause = match machine.phase {
                _ if machine.is_deleting => continue,
                Phase::Failed if !machine.is_preserved => "it has failed",
                _ if place >= surplus => continue,
                _ if replicas == 0 && !is_new => "left over in a retired set: deleted, not updated",
                _ => "surplus",
            };
            (machine.is_deleting, machine.phase) = (true, Phase::Terminating);
            self.wave.actions.push(
                Action {
                    target: machine.name.clone(),
                    ..Action::unnamed(Verb::Delete)
                }
                .because(cause),
            );
            self.wave.writes += 1;
        }
    }
}

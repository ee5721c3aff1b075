//! The controllers' passes, and what they write.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::Timestamp;

use super::machine::{Machine, MachinePhase, NodeState, SetId};
use super::pool::{Orchestration, Pool, Set, Tally};
use crate::engine::{Subject, TargetId, Verb, Write};

/// Far more than any state needs to settle.
const MOST_PASSES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Selected,
    Missing,
    Failed,
    /// It is left over in an old set that is scaled to zero.
    Retired,
    Surplus,
}

/// How the passes of one moment ended.
#[derive(Clone, Default)]
pub struct Settled {
    pub end: End,
    /// The updated machines that moved to the new set.
    pub transferred: Vec<TargetId>,
}

/// How the deployment controller's last pass ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Done,
    /// It is paused, or the replicas have changed.
    ResizeOnly,
    /// A Machine has no Node. One that is yet to be created has no id.
    NoNode(Option<TargetId>),
    Manual,
    BudgetSpent,
}

/// The machines of one set that are selected for update.
struct Selection {
    candidates: Rc<[TargetId]>,
    count: usize,
}

struct Passes<'p> {
    pool: &'p mut Pool,
    now: Timestamp,
    writes: Vec<Write<Cause>>,
    selections: BTreeMap<SetId, Selection>,
    settled: Settled,
    /// Whether the present pass has changed anything.
    has_changed: bool,
}

pub fn settle(pool: &mut Pool, now: Timestamp) -> (Vec<Write<Cause>>, Settled) {
    let mut passes = Passes {
        pool,
        now,
        writes: Vec::new(),
        selections: BTreeMap::new(),
        settled: Settled::default(),
        has_changed: false,
    };
    for _ in 0..MOST_PASSES {
        passes.has_changed = false;
        passes.check_health();
        passes.settled.end = passes.deployment();
        passes
            .pool
            .set_ids()
            .for_each(|set| passes.manage_replicas(set));
        if !passes.has_changed {
            break;
        }
    }
    let update = |subject| Write::put(Verb::Update, subject, Cause::Selected, passes.pool.template);
    for Selection { candidates, count } in passes.selections.into_values() {
        // Upstream picks in the order of a hash map, so names are certain only if it takes all.
        if count >= candidates.len() {
            passes
                .writes
                .extend(candidates.iter().map(|id| update(Subject::One(*id))));
        } else {
            passes.writes.extend(std::iter::repeat_n(
                update(Subject::AnyOf(candidates)),
                count,
            ));
        }
    }
    (passes.writes, passes.settled)
}

impl Passes<'_> {
    /// The machine controller replaces an unhealthy machine only while all others are calm.
    fn check_health(&mut self) {
        let mut restless = self.pool.count(|machine| !machine.is_calm());
        for machine in &mut self.pool.machines {
            let may_replace = machine.phase == MachinePhase::Unknown && restless == 0;
            restless -= i64::from(!machine.is_calm());
            while let Some(phase) = machine.next_phase(self.now, may_replace) {
                (machine.phase, machine.deadline) = (phase, None);
                self.has_changed = true;
            }
            restless += i64::from(!machine.is_calm());
        }
    }

    fn resize(&mut self, id: SetId, replicas: i64) {
        let set = &mut self.pool.sets[id];
        if set.replicas != replicas {
            (set.replicas, set.desired) = (replicas, Some(self.pool.limits.replicas));
            self.has_changed = true;
        }
    }

    fn grow(&mut self, id: SetId, by: i64) {
        self.resize(id, (self.pool.sets[id].replicas + by).max(0));
    }

    fn retire_old_sets(&mut self) {
        for set in self.pool.set_ids() {
            if !self.pool.sets[set].is_new {
                self.resize(set, 0);
            }
        }
    }

    fn deployment(&mut self) -> End {
        let (pool, replicas) = (&*self.pool, self.pool.limits.replicas);
        let active: Vec<SetId> = pool
            .set_ids()
            .filter(|set| pool.sets[*set].replicas > 0)
            .collect();
        let is_rescaled = active.iter().any(|set| {
            pool.sets[*set]
                .desired
                .is_some_and(|desired| desired != replicas)
        });
        let is_scaling =
            pool.new_set().is_some() && (is_rescaled || (active.is_empty() && replicas > 0));
        if pool.is_paused || is_scaling {
            self.resize_only(&active);
            return End::ResizeOnly;
        }
        let new = pool.new_set().unwrap_or_else(|| self.create_new_set());
        let has_old = self.pool.tally().old > 0;
        for set in self.pool.sets.iter_mut().filter(|set| !set.is_new) {
            set.is_scale_up_disabled |= has_old;
        }
        if let Err(end) = self.tidy(new) {
            return end;
        }
        let Tally { new: size, old, .. } = self.pool.tally();
        match size {
            _ if size == replicas => self.retire_old_sets(),
            _ if size > replicas || old == 0 => self.resize(new, replicas),
            _ if old + size < replicas => self.resize(new, replicas - old),
            _ if self.transfer(new) => {}
            _ if self.pool.limits.orchestration == Orchestration::Manual => return End::Manual,
            _ => return self.select(),
        }
        End::Done
    }

    fn resize_only(&mut self, active: &[SetId]) {
        let (pool, replicas) = (&*self.pool, self.pool.limits.replicas);
        let is_saturated = |set: SetId| {
            pool.sets[set].replicas == replicas && pool.sets[set].desired == Some(replicas)
        };
        if active.len() > 1 {
            if pool.new_set().is_some_and(is_saturated) && pool.tally().new_available == replicas {
                self.retire_old_sets();
            }
        } else if let Some(only) = active
            .first()
            .copied()
            .or(pool.new_set())
            .or(pool.set_ids().next_back())
        {
            self.resize(only, replicas);
        }
    }

    /// The only time that surge machines are added.
    fn create_new_set(&mut self) -> SetId {
        let limits = self.pool.limits;
        let room = limits.replicas + limits.surge
            - self.pool.sets.iter().map(|set| set.observed).sum::<i64>();
        self.pool.sets.push(Set {
            template: self.pool.template,
            replicas: if limits.orchestration == Orchestration::Manual {
                0
            } else {
                room.clamp(0, limits.replicas)
            },
            desired: Some(limits.replicas),
            is_new: true,
            ..Set::default()
        });
        self.has_changed = true;
        SetId(self.pool.sets.len() - 1)
    }

    /// Makes the sets' sizes agree with the transfers so far.
    fn tidy(&mut self, new: SetId) -> Result<(), End> {
        let in_transfer = self
            .pool
            .count(|machine| machine.set == new && machine.is_in_transfer);
        let surplus = self.pool.size_of(new) - self.pool.sets[new].replicas;
        self.grow(new, in_transfer.min(surplus.max(0)));
        for machine in self
            .pool
            .machines
            .iter_mut()
            .filter(|machine| machine.set == new)
        {
            machine.is_in_transfer = false;
        }
        let lacks_node = |machine: &&Machine| {
            machine.set == new && !matches!(machine.node, NodeState::Present { .. })
        };
        if let Some(machine) = self.pool.machines.iter().find(lacks_node) {
            return Err(End::NoNode(machine.id));
        }
        for set in self.pool.set_ids().filter(|set| *set != new) {
            self.resize(
                set,
                self.pool.sets[set].replicas.min(self.pool.size_of(set)),
            );
        }
        Ok(())
    }

    /// Moves the updated machines to the new set, and tells whether there were any.
    fn transfer(&mut self, new: SetId) -> bool {
        let mut sources = Vec::new();
        for machine in &mut self.pool.machines {
            if machine.set != new
                && machine.is_updated()
                && machine.phase != MachinePhase::InPlaceUpdating
            {
                sources.push(std::mem::replace(&mut machine.set, new));
                self.settled.transferred.extend(machine.id);
            }
        }
        for &old in &sources {
            self.grow(old, -1);
            self.grow(new, 1);
        }
        !sources.is_empty()
    }

    fn select(&mut self) -> End {
        let has_lost_node = |machine: &&Machine| {
            self.pool.is_active_old(machine.set) && machine.node == NodeState::Missing
        };
        if let Some(machine) = self.pool.machines.iter().find(has_lost_node) {
            return End::NoNode(machine.id);
        }
        let mut budget = self.pool.budget();
        for set in self.pool.set_ids() {
            if self.pool.is_active_old(set) {
                budget -= self.select_in(set, budget.min(self.pool.sets[set].replicas));
            }
        }
        End::BudgetSpent
    }

    /// Returns how many it selects.
    fn select_in(&mut self, set: SetId, most: i64) -> i64 {
        let is_candidate = |machine: &&mut Machine| {
            machine.set == set
                && matches!(
                    machine.node,
                    NodeState::Present {
                        is_selected: false,
                        ..
                    }
                )
        };
        let candidates: Vec<&mut Machine> =
            self.pool.machines.iter_mut().filter(is_candidate).collect();
        let count = candidates.len().min(usize::try_from(most).unwrap_or(0));
        if count > 0 {
            let first = || Selection {
                candidates: candidates.iter().filter_map(|machine| machine.id).collect(),
                count: 0,
            };
            self.selections.entry(set).or_insert_with(first).count += count;
            self.has_changed = true;
        }
        candidates.into_iter().take(count).for_each(Machine::select);
        count as i64
    }

    /// The set controller: it creates what is missing, and deletes the surplus and the failed.
    fn manage_replicas(&mut self, id: SetId) {
        let set = self.pool.sets[id];
        let replicas = usize::try_from(set.replicas).unwrap_or(0);
        let is_living = |machine: &&mut Machine| {
            machine.set == id && machine.phase != MachinePhase::Terminating
        };
        let mut living: Vec<&mut Machine> =
            self.pool.machines.iter_mut().filter(is_living).collect();
        if living.len() < replicas {
            let may_grow = !set.is_frozen && !set.is_scale_up_disabled;
            for _ in (living.len()..replicas).filter(|_| may_grow) {
                self.pool.machines.push(Machine::fresh(id, self.now));
                self.writes.push(Write::put(
                    Verb::Create,
                    Subject::Unnamed,
                    Cause::Missing,
                    set.template,
                ));
                self.has_changed = true;
            }
            return;
        }
        living.retain(|machine| !machine.is_in_transfer);
        living.sort_by_key(|machine| machine.deletion_order());
        let surplus = living.len().saturating_sub(replicas);
        for (place, machine) in living.into_iter().enumerate() {
            let cause = match machine.phase {
                _ if machine.is_deleting => continue,
                MachinePhase::Failed if !machine.is_preserved => Cause::Failed,
                _ if place >= surplus => continue,
                _ if replicas == 0 && !set.is_new => Cause::Retired,
                _ => Cause::Surplus,
            };
            (machine.is_deleting, machine.phase) = (true, MachinePhase::Terminating);
            self.writes.push(Write::delete(
                machine.id.map_or(Subject::Unnamed, Subject::One),
                cause,
            ));
            self.has_changed = true;
        }
    }
}

//! The controllers' passes until they settle, and the deployment controller's part in them.

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::Timestamp;

use super::machine::{Machine, NodeState, SetId};
use super::pool::{Pool, Set, Tally};
use super::reasons::Cause;
use super::{health, replicas};
use crate::engine::{Subject, TargetId, Verb, Wave, Write};
use crate::projects::gardener::api::deployment::Orchestration;
use crate::projects::gardener::api::machine::MachinePhase;

/// Far more than any state needs to settle.
const MOST_PASSES: usize = 100;

/// How the passes of one moment ended.
#[derive(Clone, Default)]
pub struct Settled {
    /// The time of the passes, if there have been any.
    pub at: Option<Timestamp>,
    pub end: End,
    /// The updated machines that moved to the new set.
    pub transferred: Vec<TargetId>,
}

/// How the deployment controller's last pass ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Done,
    /// The deployment is paused, or its replicas have changed.
    ResizeOnly,
    /// A Machine has no Node.
    NoNode(TargetId),
    Manual,
}

/// The machines of one set that are selected for update.
struct Selection {
    candidates: Vec<TargetId>,
    picked: Vec<TargetId>,
}

struct Passes<'p> {
    pool: &'p mut Pool,
    selections: BTreeMap<SetId, Selection>,
    settled: Settled,
    /// Whether the present pass has changed anything.
    has_changed: bool,
}

pub fn settle(pool: &mut Pool, now: Timestamp) -> (Wave<Cause>, Settled) {
    pool.machines
        .retain(|machine| machine.simulated.gone_at.is_none_or(|gone| gone > now));
    let mut passes = Passes {
        pool,
        selections: BTreeMap::new(),
        settled: Settled {
            at: Some(now),
            ..Settled::default()
        },
        has_changed: false,
    };
    let mut wave = Wave::of(Vec::new());
    for _ in 0..MOST_PASSES {
        passes.has_changed = health::check(passes.pool, now);
        passes.settled.end = passes.deployment();
        let written = wave.writes.len();
        for set in passes.pool.set_ids() {
            replicas::manage(passes.pool, set, now, &mut wave);
        }
        if !passes.has_changed && wave.writes.len() == written {
            break;
        }
    }
    for (set, selection) in passes.selections {
        wave.writes.extend(selection.writes(passes.pool, set));
    }
    wave.has_bookkeeping = !passes.settled.transferred.is_empty();
    (wave, passes.settled)
}

impl Selection {
    /// Upstream picks in the order of a hash map, so names are certain only if it takes all at once.
    fn writes(mut self, pool: &mut Pool, set: SetId) -> Vec<Write<Cause>> {
        let picked_from = &mut pool.sets[set].picked_from;
        if picked_from.is_some() || self.picked.len() < self.candidates.len() {
            let earlier = picked_from.as_deref().unwrap_or_default();
            self.candidates
                .retain(|id| earlier.binary_search(id).is_err());
            if !self.candidates.is_empty() {
                self.candidates.extend(earlier);
                self.candidates.sort_unstable();
                *picked_from = Some(Rc::from(self.candidates));
            }
        }
        let among = picked_from.clone();
        let write = |id| {
            if let Some(machine) = pool.machine_mut(id) {
                machine.simulated.is_arbitrary_pick = among.is_some();
            }
            let subject = among
                .clone()
                .map_or_else(|| pool.subject(id), Subject::AnyOf);
            Write::put(Verb::Update, subject, Cause::Selected, pool.template).assuming(id)
        };
        self.picked.into_iter().map(write).collect()
    }
}

impl Passes<'_> {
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
                self.settled.transferred.push(machine.id);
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
        End::Done
    }

    /// Selects up to `most` machines of the set, and returns how many.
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
        let mut candidates: Vec<&mut Machine> =
            self.pool.machines.iter_mut().filter(is_candidate).collect();
        let count = candidates.len().min(usize::try_from(most).unwrap_or(0));
        if count == 0 {
            return 0;
        }
        let selection = self.selections.entry(set).or_insert_with(|| Selection {
            candidates: candidates.iter().map(|machine| machine.id).collect(),
            picked: Vec::new(),
        });
        candidates.sort_by_key(|machine| machine.picking_order());
        for machine in candidates.into_iter().take(count) {
            machine.select();
            selection.picked.push(machine.id);
        }
        self.has_changed = true;
        count as i64
    }
}

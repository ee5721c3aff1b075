//! The hub's controller as a state machine. `plan`, `diff`, `simulate` and `wait` all run this.

mod choose;
mod hub_status;
mod setup;

use std::collections::HashSet;
use std::rc::Rc;

use jiff::Timestamp;
use smallvec::SmallVec;

pub use choose::{Choice, Halt, Timers};
pub use setup::{Mode, Ref, Setup, build};

use self::choose::Current;
use super::Release;
use super::work::{Extras, Reports, Work};
use crate::k8s::duration;
use crate::report::{Status, Verb, Workload};

/// Passes that only repeat earlier writes, before the rollout counts as never settling.
const IDLE_PASSES: usize = 3;

/// The works on one cluster: nearly always one, or none.
pub type Slot = SmallVec<[Work; 1]>;

#[derive(Clone)]
pub struct Engine {
    pub setup: Rc<Setup>,
    pub release: Release,
    /// By cluster.
    pub works: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    RolloutDeleted,
    RefRemoved,
    LeftPlacement,
    /// The work gets the template.
    Template,
    /// Only its labels change.
    Labels,
}

#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub verb: Verb,
    pub cluster: usize,
    pub reference: Option<usize>,
    pub cause: Cause,
    pub fate: Workload,
}

/// What a pass did with one placementRef.
#[derive(Clone, Debug)]
pub enum Turn {
    /// Its Placement is missing, which ends the pass.
    Missing,
    /// A bad value made the hub skip it.
    Skipped,
    Ran(Choice),
}

/// All that the passes write until they stop, with no cluster reporting back.
#[derive(Clone, Debug, Default)]
pub struct Wave {
    pub writes: Vec<Write>,
    pub never_settles: bool,
    /// Of the last pass. Refs that it did not reach have none.
    pub turns: Vec<Turn>,
}

impl Wave {
    pub fn choice(&self, reference: usize) -> Option<&Choice> {
        match self.turns.get(reference) {
            Some(Turn::Ran(choice)) => Some(choice),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Log {
    writes: Vec<Write>,
    seen: HashSet<(Verb, usize)>,
    /// Repeats included.
    count: usize,
}

impl Log {
    fn add(&mut self, write: Write) {
        self.count += 1;
        if self.seen.insert((write.verb, write.cluster)) {
            self.writes.push(write);
        }
    }
}

impl Engine {
    pub fn settle(&mut self, now: Timestamp) -> Wave {
        self.settle_up_to(now, usize::MAX)
    }

    /// Gives up once there are more than `most` writes.
    pub fn settle_up_to(&mut self, now: Timestamp, most: usize) -> Wave {
        let mut log = Log::default();
        let mut idle = 0;
        loop {
            let (count, distinct) = (log.count, log.writes.len());
            let turns = self.pass(now, &mut log);
            idle = if log.writes.len() == distinct {
                idle + 1
            } else {
                0
            };
            if log.count == count || idle == IDLE_PASSES || log.writes.len() > most {
                return Wave {
                    never_settles: log.count != count,
                    writes: log.writes,
                    turns,
                };
            }
        }
    }

    fn pass(&mut self, now: Timestamp, log: &mut Log) -> Vec<Turn> {
        let setup = self.setup.clone();
        let mut turns = Vec::new();
        let everywhere = 0..self.works.len();
        match setup.mode {
            Mode::Poisoned | Mode::OwnerLabelTooLong => return turns,
            Mode::Deleting => {
                everywhere.for_each(|cluster| {
                    self.delete(cluster, |_| true, Cause::RolloutDeleted, now, log)
                });
                return turns;
            }
            Mode::Running if setup.has_strays && self.release.deletes_works_of_removed_refs() => {
                everywhere.for_each(|cluster| {
                    self.delete(
                        cluster,
                        |work| work.reference.is_none(),
                        Cause::RefRemoved,
                        now,
                        log,
                    )
                });
            }
            Mode::Running => {}
        }
        for (index, reference) in setup.refs.iter().enumerate() {
            let Some(selection) = &reference.selection else {
                turns.push(Turn::Missing);
                break;
            };
            let (current, departed) = self.current(reference, now);
            let Some(choice) =
                choose::choose(reference, &current).filter(|_| selection.bad_index.is_none())
            else {
                turns.push(Turn::Skipped);
                continue;
            };
            for entry in choice
                .list
                .iter()
                .filter(|entry| entry.status == Status::ToApply)
            {
                self.apply(entry.cluster, index, now, log);
            }
            for cluster in departed {
                self.delete(
                    cluster,
                    |work| work.reference == Some(reference.label),
                    Cause::LeftPlacement,
                    now,
                    log,
                );
            }
            turns.push(Turn::Ran(choice));
        }
        turns
    }

    /// The ref's up-to-date works, and the clusters that have one without being selected.
    fn current(&self, reference: &Ref, now: Timestamp) -> (Current, Vec<usize>) {
        let timers = Timers::new(&reference.strategy, now);
        let mut current = Current {
            entries: Vec::new(),
            statuses: vec![None; self.works.len()],
        };
        let mut departed = Vec::new();
        for (cluster, slot) in self.works.iter().enumerate() {
            for work in slot.iter().filter(|work| reference.sees(work)) {
                if reference.group_of[cluster].is_none() {
                    departed.push(cluster);
                    continue;
                }
                let entry = timers.entry(cluster, work.status(self.release));
                if entry.is_active || entry.is_failure() {
                    current.entries.push(entry);
                }
                if current.statuses[cluster].is_none() || entry.status != Status::ToApply {
                    current.statuses[cluster] = Some(entry.status);
                }
            }
        }
        (current, departed)
    }

    fn apply(&mut self, cluster: usize, index: usize, now: Timestamp, log: &mut Log) {
        let (setup, release) = (&self.setup, self.release);
        let label = Some(setup.refs[index].label);
        let write = |verb, cause| Write {
            verb,
            cluster,
            reference: Some(index),
            cause,
            fate: setup.fate,
        };
        let extras = Extras {
            none: !(release.copies_labels() && setup.has_labels),
            same_as_replica_set: release.copies_labels() || !setup.has_labels,
        };
        let slot = &mut self.works[cluster];
        let is_target = |work: &Work| {
            if release.generates_names() {
                !work.is_foreign && work.reference == label
            } else {
                work.has_set_name
            }
        };
        // With generated names the hub remembers one work a cluster. Where that is another ref's,
        // it creates yet another, pass after pass.
        let is_rival = |work: &Work| {
            !work.is_foreign
                && work.deleted.is_none()
                && work.reference.is_some()
                && work.reference != label
        };
        let is_contested = release.generates_names() && slot.iter().any(is_rival);
        let Some(work) = slot
            .iter_mut()
            .filter(|work| is_target(work))
            .max_by_key(|work| work.is_up_to_date)
        else {
            slot.push(Work {
                object: None,
                is_foreign: false,
                has_set_name: !release.generates_names(),
                reference: label,
                is_up_to_date: true,
                extras,
                fate: setup.fate,
                generation: 1,
                created: now,
                written: Some(now),
                deleted: None,
                has_finalizer: false,
                reports: Reports::default(),
            });
            return log.add(write(Verb::Create, Cause::Template));
        };
        if is_contested {
            log.add(write(Verb::Create, Cause::Template));
        }
        let has_wanted_extras = if release.copies_labels() {
            work.extras.same_as_replica_set
        } else {
            work.extras.none
        };
        let cause = match work.is_up_to_date {
            true if has_wanted_extras && !work.is_foreign && work.reference == label => return,
            true => Cause::Labels,
            false => Cause::Template,
        };
        if cause == Cause::Template {
            (work.is_up_to_date, work.fate, work.written) =
                (!setup.has_null, setup.fate, Some(now));
            work.generation = work.generation.saturating_add(1);
        }
        (work.is_foreign, work.reference, work.extras) = (false, label, extras);
        if work.deleted.is_some() && log.seen.contains(&(Verb::Delete, cluster)) {
            log.count += 1;
        } else {
            log.add(write(Verb::Update, cause));
        }
    }

    fn delete(
        &mut self,
        cluster: usize,
        is_doomed: impl Fn(&Work) -> bool,
        cause: Cause,
        now: Timestamp,
        log: &mut Log,
    ) {
        self.works[cluster].retain(|work| {
            if work.is_foreign || work.deleted.is_some() || !is_doomed(work) {
                return true;
            }
            log.add(Write {
                verb: Verb::Delete,
                cluster,
                reference: work.reference,
                cause,
                fate: work.fate,
            });
            (work.deleted, work.generation) = (Some(now), work.generation.saturating_add(1));
            work.has_finalizer
        });
    }

    /// When each soak ends and each deadline passes, with the status that it ends.
    pub fn timers(&self, now: Timestamp) -> impl Iterator<Item = (Timestamp, Status)> {
        // A success that an agent's fast clock dates in the future holds its slot until then.
        let is_skewed = self.setup.last_report > Some(now);
        let timed = self.setup.refs.iter().filter(move |r| {
            is_skewed || r.strategy.soak.is_positive() || r.strategy.deadline.is_some()
        });
        timed.flat_map(move |reference| {
            let selected = self
                .works
                .iter()
                .zip(&reference.group_of)
                .filter(|(_, group)| group.is_some());
            selected
                .flat_map(|(slot, _)| slot)
                .filter(|work| reference.sees(work))
                .filter_map(|work| {
                    let (status, clock) = work.status(self.release);
                    let wait = match status {
                        Status::Succeeded => Some(reference.strategy.soak),
                        Status::Progressing | Status::Failed => reference.strategy.deadline,
                        _ => None,
                    };
                    Some((duration::after(clock, wait?), status))
                })
        })
    }

    /// The same rollout, before it has any work.
    pub fn fresh(&self) -> Self {
        Self {
            works: vec![Slot::new(); self.works.len()],
            setup: self.setup.clone(),
            release: self.release,
        }
    }
}

impl Ref {
    /// The engine does not see an outdated work at all.
    #[inline]
    pub fn sees(&self, work: &Work) -> bool {
        work.is_up_to_date && !work.is_foreign && work.reference == Some(self.label)
    }
}

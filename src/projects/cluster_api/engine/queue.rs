//! The workers that wait for a slot.
//!
//! A pass looks at every worker, and a run has a wave for each. But while some wait for a slot and
//! the same versions are in use, the plan stands and a pass only fills slots.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::steps::Steps;
use super::topology::{Hold, Lifecycle, Topology, WorkerId};
use crate::engine::TargetId;
use crate::projects::cluster_api::api::kinds::WorkerKind;
use crate::projects::cluster_api::api::version::Version;

#[derive(Clone)]
pub struct Queue {
    pub step: Version,
    pub is_guess: bool,
    /// Each `WorkerKind` has its own line.
    lines: [Line; 2],
    workers_at: HashMap<Version, usize>,
}

#[derive(Clone)]
struct Line {
    waiting: VecDeque<WorkerId>,
    slots_in_use: usize,
}

impl Queue {
    /// The queue as it stands after a pass that wrote nothing.
    pub fn new(
        topology: &Topology,
        holds: &BTreeMap<TargetId, Hold>,
        steps: &Steps,
    ) -> Option<Self> {
        // A worker that is being deleted takes a slot by another rule.
        if !holds.values().any(|hold| *hold == Hold::NoSlot)
            || topology
                .workers
                .iter()
                .any(|it| it.lifecycle == Lifecycle::Deleting)
        {
            return None;
        }
        let line = |kind| Line {
            waiting: (topology.entries.iter())
                .filter(|entry| entry.kind == kind && holds.get(&entry.id) == Some(&Hold::NoSlot))
                .filter_map(|entry| entry.worker)
                .collect(),
            slots_in_use: topology.slots_in_use(kind),
        };
        let mut workers_at = HashMap::new();
        for worker in topology.existing_workers() {
            *workers_at.entry(worker.version.clone()).or_default() += 1;
        }
        Some(Self {
            step: steps.workers.first()?.clone(),
            is_guess: steps.is_guess,
            lines: WorkerKind::ALL.map(line),
            workers_at,
        })
    }

    pub fn recount(&mut self, kind: WorkerKind, was_upgrading: bool, is_upgrading: bool) {
        let in_use = &mut self.lines[kind as usize].slots_in_use;
        *in_use = (*in_use + usize::from(is_upgrading)).saturating_sub(was_upgrading.into());
    }

    /// The workers that the next pass updates, unless that pass may do more, or change the plan.
    pub fn take_turns(&mut self, topology: &Topology) -> Option<Vec<WorkerId>> {
        self.lines.iter().find(|line| !line.waiting.is_empty())?;
        let mut next = Vec::new();
        for line in &mut self.lines {
            let free = topology.concurrency.saturating_sub(line.slots_in_use);
            next.extend(line.waiting.drain(..free.min(line.waiting.len())));
        }
        for id in &next {
            *self.workers_at.get_mut(&self.step)? += 1;
            let left = self.workers_at.get_mut(&topology.workers[*id].version)?;
            *left = left.checked_sub(1).filter(|left| *left > 0)?;
        }
        Some(next)
    }
}

//! The workers that wait for a slot.
//!
//! A pass looks at every worker, and a run has a wave for each. But while some wait for a slot and
//! the same versions are in use, the plan stands and a pass only fills slots, which is done here.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::pass::{Cause, Hold, Settled, add_scale, put};
use super::steps::Steps;
use super::topology::{Life, Topology, WorkerId, WorkerKind};
use crate::engine::{TargetId, Verb, Write};
use crate::projects::cluster_api::api::version::Version;

#[derive(Clone)]
pub struct Queue {
    step: Version,
    is_guess: bool,
    /// By `WorkerKind`.
    lines: [Line; 2],
    workers_at: HashMap<Version, usize>,
}

#[derive(Clone)]
struct Line {
    waiting: VecDeque<WorkerId>,
    slots_in_use: usize,
}

impl Queue {
    /// After a pass that wrote nothing.
    pub fn new(
        topology: &Topology,
        holds: &BTreeMap<TargetId, Hold>,
        steps: &Steps,
    ) -> Option<Self> {
        // One that is being deleted takes a slot by another rule.
        if !holds.values().any(|hold| *hold == Hold::NoSlot)
            || topology.workers.iter().any(|it| it.life == Life::Deleting)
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

    /// The workers that the next pass updates. `None` if it may do more, or change the plan.
    fn take_turns(&mut self, topology: &Topology) -> Option<Vec<WorkerId>> {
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

/// Adds the writes that fill the free slots. The queue is gone if whole passes must follow.
pub fn advance(topology: &mut Topology, settled: &mut Settled, writes: &mut Vec<Write<Cause>>) {
    while let Some(queue) = &mut settled.queue {
        let Some(next) = queue.take_turns(topology) else {
            settled.queue = None;
            return;
        };
        if next.is_empty() {
            return;
        }
        for id in next {
            let worker = &mut topology.workers[id];
            let was_upgrading = worker.is_upgrading();
            worker.version = queue.step.clone();
            queue.recount(worker.kind, was_upgrading, worker.is_upgrading());
            let mut write = put(Verb::Update, worker.id, &queue.step, queue.is_guess);
            if let Some(scale) = settled.held_scales.remove(&worker.id) {
                worker.replicas = Some(scale.to);
                add_scale(&mut write, scale);
            }
            writes.push(write);
            if queue.step == topology.target {
                settled.holds.remove(&worker.id);
            } else {
                settled.holds.insert(worker.id, Hold::ForControlPlane);
            }
        }
    }
}

//! The topology controller's passes: what they write, and what they hold back.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::queue::Queue;
use super::steps::{self, PlanError, Steps};
use super::topology::{
    Activity, CONTROL_PLANE, ControlPlane, Entry, Hold, Lifecycle, Topology, Worker, WorkerId,
};
use super::writes::{Cause, Scale, add_scale, put, scales};
use crate::engine::{Revision, TargetId, Verb, Write};
use crate::projects::cluster_api::api::kinds::WorkerKind;
use crate::projects::cluster_api::api::version::Version;

/// Each pass that writes moves a target on by a step, and no upgrade has this many.
const MOST_STEPS: usize = 100;

/// How the passes of one moment ended.
#[derive(Clone, Default)]
pub struct Settled {
    /// What holds each target once the writes are done.
    pub holds: BTreeMap<TargetId, Hold>,
    /// The changes of replicas that wait with their target.
    pub held_scales: BTreeMap<TargetId, Scale>,
    /// The plan of the first pass.
    pub steps: Steps,
    pub error: Option<PlanError>,
    /// There is a queue while workers wait for nothing but a slot.
    pub queue: Option<Queue>,
}

/// What the control plane lets the workers do in one pass.
#[derive(Clone, Copy)]
struct Gate {
    /// The control plane has reached the topology's version.
    is_stable: bool,
    /// The control plane has stopped at a step, for the workers to catch up.
    awaits_workers: bool,
}

struct Passes<'t> {
    topology: &'t mut Topology,
    writes: Vec<Write<Cause>>,
    settled: Settled,
}

/// Every write starts another pass. `is_edited` says that an overlay has changed the Cluster.
pub fn settle(topology: &mut Topology, is_edited: bool) -> (Vec<Write<Cause>>, Settled) {
    let most_passes = MOST_STEPS * (topology.entries.len() + 1);
    let mut passes = Passes {
        topology,
        writes: Vec::new(),
        settled: Settled::default(),
    };
    if passes.topology.is_unmanaged {
        passes.without_order();
        return (passes.writes, passes.settled);
    }
    for pass in 0..most_passes {
        let steps = match passes.plan() {
            Ok(steps) => steps,
            Err(error) => {
                passes.settled.error = Some(error);
                return (passes.writes, passes.settled);
            }
        };
        let written = passes.writes.len();
        passes.pass(&steps);
        let is_last = passes.writes.len() == written;
        if is_last {
            passes.settled.queue = Queue::new(passes.topology, &passes.settled.holds, &steps);
        }
        if pass == 0 {
            passes.settled.steps = steps;
        }
        if is_last {
            break;
        }
    }
    passes.scale(is_edited);
    (passes.writes, passes.settled)
}

/// Adds the writes that fill the free slots. The queue is gone if whole passes must follow.
pub fn fill_slots(topology: &mut Topology, settled: &mut Settled, writes: &mut Vec<Write<Cause>>) {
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

impl Passes<'_> {
    fn without_order(&mut self) {
        let open = Gate {
            is_stable: true,
            awaits_workers: false,
        };
        for place in 0..self.topology.entries.len() {
            if self.topology.entries[place].worker.is_none() {
                self.create(place, open);
            }
        }
        self.delete_unlisted();
        self.scale(true);
        // A new worker has a version of its own.
        self.writes
            .iter_mut()
            .for_each(|write| write.cause.version = None);
    }

    fn plan(&self) -> Result<Steps, PlanError> {
        let topology = &*self.topology;
        let Some(plane) = &topology.control_plane else {
            return Ok(Steps::default());
        };
        let workers: Vec<&Version> = topology
            .existing_workers()
            .map(|worker| &worker.version)
            .collect();
        steps::plan(&topology.source, &plane.version, &workers, &topology.target)
    }

    fn pass(&mut self, steps: &Steps) {
        self.settled.holds.clear();
        if let (None, Some(hook)) = (
            &self.topology.control_plane,
            self.topology.hooks.before_creation,
        ) {
            let ids = self.topology.entries.iter().map(|entry| entry.id);
            let held = ids.chain([CONTROL_PLANE]).map(|id| (id, Hold::Hook(hook)));
            return self.settled.holds.extend(held);
        }
        let gate = self.control_plane(steps);
        for kind in WorkerKind::ALL {
            let mut free_slots = self
                .topology
                .concurrency
                .saturating_sub(self.topology.slots_in_use(kind));
            for place in 0..self.topology.entries.len() {
                let entry = self.topology.entries[place];
                let hold = match entry.worker {
                    _ if entry.kind != kind => continue,
                    Some(worker) => self.upgrade(&entry, worker, (steps, gate), &mut free_slots),
                    None => self.create(place, gate),
                };
                self.settled.holds.extend(hold.map(|hold| (entry.id, hold)));
            }
        }
        self.delete_unlisted();
    }

    fn write(&mut self, verb: Verb, id: TargetId, version: &Version, is_guess: bool) {
        self.writes.push(put(verb, id, version, is_guess));
    }

    fn control_plane(&mut self, steps: &Steps) -> Gate {
        let (target, hooks) = (self.topology.target.clone(), self.topology.hooks);
        let is_any_upgrading = self.topology.existing_workers().any(Worker::is_upgrading);
        let Some(plane) = &mut self.topology.control_plane else {
            self.write(Verb::Create, CONTROL_PLANE, &target, false);
            let replicas = self.topology.replicas;
            self.topology.control_plane = Some(ControlPlane {
                version: target,
                reported: Vec::new(),
                replicas,
                machines: Rc::default(),
                activity: Activity::default(),
            });
            return Gate {
                is_stable: true,
                awaits_workers: false,
            };
        };
        let lets_workers_go = !plane.is_busy() && hooks.before_workers.is_none();
        let gate = Gate {
            is_stable: plane.version == target && !plane.is_busy(),
            awaits_workers: lets_workers_go && steps.workers.first() == Some(&plane.version),
        };
        let hold = if plane.is_busy() {
            Some(Hold::Busy)
        } else if gate.awaits_workers || (lets_workers_go && is_any_upgrading) {
            Some(Hold::ForWorkers)
        } else {
            hooks
                .before_workers
                .or(hooks.before_control_plane)
                .map(Hold::Hook)
        };
        if let Some(step) = steps.control_plane.first() {
            if let Some(hold) = hold {
                self.settled.holds.insert(CONTROL_PLANE, hold);
            } else {
                plane.version = step.clone();
                self.write(Verb::Update, CONTROL_PLANE, step, steps.is_guess);
            }
        }
        gate
    }

    /// `place` is that of the entry, which has no worker yet.
    fn create(&mut self, place: usize, gate: Gate) -> Option<Hold> {
        if let Some(hook) = self.topology.hooks.before_workers {
            return Some(Hold::Hook(hook));
        }
        if !gate.is_stable {
            return Some(Hold::ForControlPlane);
        }
        let (entry, target) = (self.topology.entries[place], self.topology.target.clone());
        self.topology.entries[place].worker = Some(WorkerId(self.topology.workers.len()));
        self.topology.workers.push(Worker::created(&entry, &target));
        self.write(Verb::Create, entry.id, &target, false);
        None
    }

    fn upgrade(
        &mut self,
        entry: &Entry,
        id: WorkerId,
        (steps, gate): (&Steps, Gate),
        free_slots: &mut usize,
    ) -> Option<Hold> {
        let worker = &mut self.topology.workers[id];
        if worker.version == self.topology.target {
            return None;
        }
        let hook = self.topology.hooks.before_workers;
        if let Some(hold) = entry.deferral.map(Hold::Deferred).or(hook.map(Hold::Hook)) {
            return Some(hold);
        }
        let may_go = gate.is_stable || gate.awaits_workers;
        let Some(step) = steps
            .workers
            .first()
            .filter(|step| may_go && worker.version != **step)
        else {
            return Some(Hold::ForControlPlane);
        };
        if *free_slots == 0 {
            return Some(Hold::NoSlot);
        }
        // A worker that is being deleted takes a slot, but is not written to.
        *free_slots -= 1;
        if worker.lifecycle == Lifecycle::Live {
            worker.version = step.clone();
            self.write(Verb::Update, entry.id, step, steps.is_guess);
        }
        None
    }

    fn delete_unlisted(&mut self) {
        for worker in &mut self.topology.workers {
            if worker.lifecycle == Lifecycle::Live && !worker.is_listed {
                worker.lifecycle = if worker.has_finalizer {
                    Lifecycle::Deleting
                } else {
                    Lifecycle::Gone
                };
                self.writes.push(Write::delete(worker.id, Cause::default()));
            }
        }
    }

    /// A change of replicas lands with its target's next write, and is held while that is.
    fn scale(&mut self, is_edited: bool) {
        let mut first_write = HashMap::new();
        for (place, write) in self.writes.iter().enumerate() {
            first_write.entry(write.target()).or_insert(place);
        }
        for (id, scale) in scales(self.topology) {
            if let Some(place) = first_write.get(&Some(id)) {
                add_scale(&mut self.writes[*place], scale);
            } else if self.settled.holds.contains_key(&id) {
                self.settled.held_scales.insert(id, scale);
                continue;
            } else if is_edited {
                // On a hub that is only observed, such a difference is just being written.
                let cause = Cause {
                    scale: Some(scale),
                    is_only_scale: true,
                    ..Cause::default()
                };
                self.writes
                    .push(Write::put(Verb::Update, id, cause, Revision::of(&scale)));
            }
            match (
                self.topology.worker_of(id),
                &mut self.topology.control_plane,
            ) {
                (Some(worker), _) => self.topology.workers[worker].replicas = Some(scale.to),
                (None, Some(plane)) => plane.replicas = Some(scale.to),
                (None, None) => {}
            }
        }
    }
}

//! How a control plane and a worker answer a write, in a simulation.

use std::rc::Rc;

use jiff::Timestamp;

use super::pass::Settled;
use super::topology::{
    CONTROL_PLANE, ControlPlane, Lifecycle, Machine, Replacement, Stage, Topology, Worker,
};
use crate::engine::{Event, Health, TargetId};
use crate::projects::cluster_api::api::version::Version;

/// Marks a target that has just been created or updated.
pub fn expect(topology: &mut Topology, target: TargetId) {
    if let Some(id) = topology.worker_of(target) {
        let worker = &mut topology.workers[id];
        worker.activity.is_awaited = !worker.is_empty();
    } else if let Some(plane) = &mut topology.control_plane {
        plane.activity.is_awaited = true;
    }
}

pub fn observe(
    topology: &mut Topology,
    settled: &mut Settled,
    target: TargetId,
    event: Event,
    now: Timestamp,
) {
    if let (CONTROL_PLANE, Some(plane)) = (target, &mut topology.control_plane) {
        settled.queue = None;
        match event {
            Event::Reconnected => plane.activity.has_failed = false,
            Event::Reported(health) => control_plane(plane, health, now),
            Event::PickedUp(_) | Event::Lingers | Event::TakesTurn(_) | Event::CleanedUp => {}
        }
        return;
    }
    let Some(id) = topology.worker_of(target) else {
        return;
    };
    let worker = &mut topology.workers[id];
    match event {
        Event::Reconnected => worker.activity.has_failed = false,
        Event::CleanedUp if worker.lifecycle == Lifecycle::Deleting => {
            worker.lifecycle = Lifecycle::Gone;
            // A worker that is still in the topology is created again.
            if let Some(place) = topology.place_of(target) {
                topology.entries[place].worker = None;
            }
        }
        Event::Reported(health) => {
            let was_upgrading = worker.is_upgrading();
            roll(worker, health, now);
            if let Some(queue) = &mut settled.queue {
                queue.recount(worker.kind, was_upgrading, worker.is_upgrading());
            }
        }
        Event::PickedUp(_) | Event::Lingers | Event::TakesTurn(_) | Event::CleanedUp => {}
    }
}

/// One machine stands for all the new machines of a target.
fn new_machine(version: &Version, health: Health, now: Timestamp) -> Machine {
    let joins = health == Health::Healthy;
    Machine {
        name: None,
        version: Some(version.text.clone()),
        kubelet: joins.then(|| version.text.clone()),
        stage: if joins {
            Stage::Running
        } else {
            Stage::Joining
        },
        changed: Some(now),
    }
}

fn control_plane(plane: &mut ControlPlane, health: Health, now: Timestamp) {
    plane.activity.is_awaited = false;
    plane.machines = Rc::new([new_machine(&plane.version, health, now)]);
    if health == Health::Healthy {
        plane.reported = vec![plane.version.clone()];
    }
}

fn roll(worker: &mut Worker, health: Health, now: Timestamp) {
    if worker.replacement == Replacement::Paused {
        return;
    }
    worker.activity.is_awaited = false;
    // Of machines that were not loaded nothing is promised.
    if worker.machines.is_none() || worker.is_empty() {
        return;
    }
    let is_emptied = worker.replicas == Some(0);
    let (old_ones_stay, adds_one) = match worker.replacement {
        _ if is_emptied => (false, false),
        Replacement::OnDelete if worker.has_old_machines() => (true, false),
        Replacement::AllAtOnce => (false, true),
        _ => (health != Health::Healthy, true),
    };
    let stays = |machine: &&Machine| old_ones_stay && machine.stage == Stage::Running;
    let mut machines: Vec<Machine> = worker.machines().iter().filter(stays).cloned().collect();
    machines.extend(adds_one.then(|| new_machine(&worker.version, health, now)));
    worker.machines = Some(machines.into());
}

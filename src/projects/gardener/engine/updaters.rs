//! Stand-ins for the drain, the updater on each Node and the cloud provider.

use jiff::{SignedDuration, Timestamp};

use super::machine::{Machine, NodeState, Stage, UpdateResult};
use crate::engine::{Event, Health};
use crate::k8s::duration;
use crate::projects::gardener::api::machine::MachinePhase;

/// The drain of a Node that has been NotReady for this long turns forceful.
const DEAD_NODE_DRAIN: SignedDuration = SignedDuration::from_mins(5);

pub fn observe(machine: &mut Machine, event: Event, now: Timestamp) {
    match event {
        Event::PickedUp(health) => {
            let is_sound = machine.phase != MachinePhase::Unknown;
            machine.simulated.recovers.get_or_insert(is_sound);
            start(machine, Some(health), now);
        }
        Event::TakesTurn(turn) => machine.simulated.turn = Some(turn),
        Event::CleanedUp if machine.is_deleting => machine.simulated.gone_at = Some(now),
        Event::Reported(health) if !machine.is_deleting => finish(machine, health, now),
        Event::Reconnected | Event::Lingers | Event::CleanedUp | Event::Reported(_) => {}
    }
}

/// Tells whether the machine has changed.
pub fn carry_on(machine: &mut Machine, health: Option<Health>, now: Timestamp) -> bool {
    let before = machine.phase;
    machine.simulated.recovers = Some(true);
    if health.is_some() || !machine.is_deleting {
        start(machine, health, now);
    } else {
        // A deletion needs no word from the machine.
        machine.simulated.gone_at = Some(duration::after(now, DEAD_NODE_DRAIN));
    }
    machine.phase != before
}

/// A bad release gets furthest if new machines join while the first drains last, as a draining
/// machine counts only once. In any other run a drain ends at once.
fn start(machine: &mut Machine, health: Option<Health>, now: Timestamp) {
    let is_bad_release = health == Some(Health::Broken);
    match machine.phase {
        _ if machine.is_deleting => {}
        MachinePhase::Creating | MachinePhase::Pending if is_bad_release => join(machine, now),
        MachinePhase::Creating => machine.enter(MachinePhase::Pending, now),
        _ if is_draining(machine) && !is_bad_release => end_drain(machine, now),
        _ => {}
    }
}

fn finish(machine: &mut Machine, health: Health, now: Timestamp) {
    if is_draining(machine) {
        end_drain(machine, now);
    }
    let recovers = health == Health::Healthy && machine.simulated.recovers != Some(false);
    match machine.phase {
        MachinePhase::InPlaceUpdating | MachinePhase::InPlaceUpdateFailed => {
            let (stage, outcome) = match health {
                Health::Healthy => (Stage::Successful, UpdateResult::Successful),
                Health::Failing | Health::Broken => (Stage::Failed, UpdateResult::Failed),
            };
            (machine.stage, machine.stage_since) = (stage, Some(now));
            if let NodeState::Present {
                result, is_healthy, ..
            } = &mut machine.node
            {
                *result = Some(outcome);
                *is_healthy = Some(recovers);
            }
        }
        MachinePhase::InPlaceUpdateSuccessful if !recovers => {}
        _ if health == Health::Failing => {}
        _ => join(machine, now),
    }
}

fn is_draining(machine: &Machine) -> bool {
    machine.is_selected()
        && machine.result().is_none()
        && (machine.is_available() || machine.phase == MachinePhase::Unknown)
}

fn end_drain(machine: &mut Machine, now: Timestamp) {
    (machine.stage, machine.stage_since) = (Stage::Updating, Some(now));
    machine.enter(MachinePhase::InPlaceUpdating, now);
}

/// Makes the machine Running, with a healthy Node.
fn join(machine: &mut Machine, now: Timestamp) {
    if machine.result() == Some(UpdateResult::Successful) {
        machine.stage = Stage::Successful;
    }
    machine.node = NodeState::Present {
        is_selected: machine.is_selected(),
        result: machine.result(),
        is_healthy: Some(true),
    };
    machine.enter(MachinePhase::Running, now);
}

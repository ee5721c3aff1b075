//! The machine controller's health check and the safety controller's thaw, with their timers.

use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

use super::machine::{Machine, SetId};
use super::pool::Pool;
use crate::k8s::duration;
use crate::projects::gardener::api::machine::MachinePhase;

/// How often the safety controller counts each set's machines.
const SAFETY_PERIOD: SignedDuration = SignedDuration::from_mins(1);
/// A timeout must be exceeded, and times are stored in whole seconds.
const JUST_AFTER: SignedDuration = SignedDuration::from_secs(1);

/// Tells whether a machine's phase has changed.
pub fn check(pool: &mut Pool, now: Timestamp) -> bool {
    thaw(pool, now);
    let mut has_changed = false;
    for machine in &mut pool.machines {
        while let Some(phase) = machine.next_phase(now, false) {
            machine.enter(phase, now);
            has_changed = true;
        }
    }
    has_changed | give_up_on_one(pool, now)
}

/// An unhealthy machine is replaced only while no other is coming or going, and so one at a time.
fn give_up_on_one(pool: &mut Pool, now: Timestamp) -> bool {
    if !pool.machines.iter().all(Machine::allows_replacement) {
        return false;
    }
    let is_due = |machine: &&mut Machine| machine.next_phase(now, true).is_some();
    let mut due: Vec<&mut Machine> = pool.machines.iter_mut().filter(is_due).collect();
    if due.len() > 1 {
        let mut due_together = pool.due_together.as_deref().unwrap_or_default().to_vec();
        due_together.extend(due.iter().map(|machine| machine.id));
        due_together.sort_unstable();
        due_together.dedup();
        pool.due_together = Some(Rc::from(due_together));
    }
    let first = due.first_mut();
    first
        .map(|machine| machine.enter(MachinePhase::Failed, now))
        .is_some()
}

fn thaw(pool: &mut Pool, now: Timestamp) {
    for id in pool.set_ids() {
        if pool.sets[id].is_frozen && pool.size_of(id) < pool.limits.overshoot {
            let set = &mut pool.sets[id];
            let thaws = *set.thaws.get_or_insert(duration::after(now, SAFETY_PERIOD));
            set.is_frozen = now < thaws;
        }
    }
}

/// The first time after `now` at which a phase times out, a deletion ends or a short set thaws.
pub fn next_timer(pool: &Pool, now: Timestamp) -> Option<Timestamp> {
    let of_machine = |machine: &Machine| {
        let timeout = machine.deadline().map(|at| duration::after(at, JUST_AFTER));
        timeout.or(machine.simulated.gone_at)
    };
    let of_set = |set: SetId| pool.sets[set].thaws.filter(|_| pool.shortfall(set) > 0);
    let machines = pool.machines.iter().filter_map(of_machine);
    let all = machines.chain(pool.set_ids().filter_map(of_set));
    all.filter(|time| *time > now).min()
}

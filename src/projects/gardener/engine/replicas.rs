//! The set controller: it creates what is missing, and deletes the surplus and the failed.

use std::rc::Rc;

use jiff::Timestamp;

use super::machine::{MARKED_PRIORITY, Machine, SetId};
use super::pool::Pool;
use super::reasons::Cause;
use crate::engine::{Subject, TargetId, Verb, Wave, Write};
use crate::projects::gardener::api::machine::MachinePhase;

pub fn manage(pool: &mut Pool, id: SetId, now: Timestamp, wave: &mut Wave<Cause>) {
    let (set, missing) = (pool.sets[id].clone(), pool.shortfall(id));
    if missing > 0 {
        for _ in (0..missing).filter(|_| !set.is_frozen && !set.is_scale_up_disabled) {
            let write = Write::put(Verb::Create, Subject::Unnamed, Cause::Missing, set.template);
            wave.writes.push(write.assuming(pool.add_machine(id, now)));
        }
        return;
    }
    for write in deletions(pool, id, now) {
        let is_unnamed = write.subject == Subject::Unnamed;
        // All new machines of a run behave alike, so the next one will fail too.
        wave.never_settles |= is_unnamed && write.cause == Cause::Failed;
        if let Some(machine) = write.recipient().and_then(|id| pool.machine_mut(id)) {
            machine.is_deleting = true;
            machine.enter(MachinePhase::Terminating, now);
        }
        wave.writes.push(write);
    }
}

fn deletions(pool: &Pool, id: SetId, now: Timestamp) -> Vec<Write<Cause>> {
    let set = &pool.sets[id];
    let counts =
        |it: &&Machine| it.set == id && it.phase != MachinePhase::Terminating && !it.is_in_transfer;
    let mut living: Vec<&Machine> = pool.machines.iter().filter(counts).collect();
    let surplus = living
        .len()
        .saturating_sub(usize::try_from(set.replicas).unwrap_or(0));
    if surplus > 0 {
        living.sort_by_cached_key(|machine| machine.deletion_order(now));
    }
    let tied = tied(&living, surplus, now);
    let write = |(place, machine): (usize, &&Machine)| {
        let is_marked = machine.priority == MARKED_PRIORITY
            && machine.marked.is_some()
            && machine.marked <= set.scaled;
        let (cause, rivals) = match machine.phase {
            _ if machine.is_deleting => return None,
            MachinePhase::Failed if !machine.is_preserved_failure(now) => {
                (Cause::Failed, [&pool.due_together, &None])
            }
            _ if is_marked => (Cause::Marked, [&None, &None]),
            _ if place >= surplus => return None,
            _ if set.replicas == 0 && !set.is_new => (Cause::Retired, [&set.picked_from, &None]),
            _ => (Cause::Surplus, [&set.picked_from, &tied]),
        };
        let mut rivals = rivals.into_iter().flatten();
        let among = rivals.find(|among| among.binary_search(&machine.id).is_ok());
        let subject = among
            .cloned()
            .map_or_else(|| pool.subject(machine.id), Subject::AnyOf);
        Some(Write::delete(subject, cause).assuming(machine.id))
    };
    living.iter().enumerate().filter_map(write).collect()
}

/// The machines that rank alike, if some of them are among the first `surplus` and some are not.
fn tied(sorted: &[&Machine], surplus: usize, now: Timestamp) -> Option<Rc<[TargetId]>> {
    let last = sorted.get(surplus.checked_sub(1)?)?.deletion_order(now);
    let is_alike = |machine: &&&Machine| machine.deletion_order(now) == last;
    sorted.get(surplus).filter(is_alike)?;
    Some(sorted.iter().filter(is_alike).map(|it| it.id).collect())
}

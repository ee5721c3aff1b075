//! The true state of each cluster, which the MultiClusterService's own status does not show.

use jiff::Timestamp;

use super::member::{Applied, Content, Freshness, Member, Work};
use super::reason::Reason;
use super::{ClusterState, Mode, PassEnd, ServiceEngine};
use crate::engine::TargetStatus::{Failed, Progressing, Removing, Succeeded, ToApply};
use crate::engine::{Progress, State, Step, TargetId, TargetStatus, Verb};

/// A row for each cluster that stays, then a row for each Service Work that goes.
pub fn targets(step: &Step<'_, ServiceEngine>) -> Vec<ClusterState> {
    let members = &step.before.members;
    let setup = step.before.setup;
    if setup.mode != Mode::CrossCluster && !setup.is_service_deleted {
        return Vec::new();
    }
    let (mut is_due, mut loses_service) = (vec![false; members.len()], vec![false; members.len()]);
    for (write, id) in step
        .wave
        .writes
        .iter()
        .filter_map(|write| Some((write, write.target()?)))
    {
        is_due[id] |= write.verb != Verb::Delete;
        loses_service[id] |= write.verb == Verb::Delete && write.cause == Content::Service;
    }
    let (mut rows, mut leaving_rows) = (Vec::new(), Vec::new());
    for (id, member) in TargetId::each(members) {
        let is_being_purged = step.after.end == PassEnd::AwaitsPurge && member.is_being_purged();
        let stays = setup.mode == Mode::CrossCluster && member.is_target() && !loses_service[id];
        if stays && !member.is_owed() && member.named(Content::Service).is_none() {
            let released = Progress::Released { since: None };
            rows.push(State::new(id, (ToApply, Reason::NotOwed, released), ()));
        } else if stays {
            let mut row = staying(id, member, is_due[id], step.after.end != PassEnd::Done);
            if is_being_purged {
                let since = member
                    .labelled(Content::Service)
                    .filter(|work| work.deleted.is_some())
                    .filter_map(|work| member.could_act_since(work))
                    .max();
                row.progress = Progress::Leaving { since };
            }
            rows.push(row);
        } else {
            let goes =
                |work: &&Work| loses_service[id] || is_being_purged || work.deleted.is_some();
            leaving_rows.extend(
                member
                    .labelled(Content::Service)
                    .filter(goes)
                    .map(|work| leaving(id, member, work)),
            );
        }
    }
    rows.append(&mut leaving_rows);
    for row in &mut rows {
        row.is_unreachable = members[row.id].is_down() && row.reason != Reason::NotOwed;
    }
    rows
}

fn leaving(id: TargetId, member: &Member, work: &Work) -> ClusterState {
    let since = work.deleted.and(member.could_act_since(work));
    State::new(
        id,
        (Removing, Reason::Leaving, Progress::Leaving { since }),
        (),
    )
}

/// `is_blocked` says that the pass does not get as far as writing Service Works.
fn staying(id: TargetId, member: &Member, is_due: bool, is_blocked: bool) -> ClusterState {
    let work = member.named(Content::Service);
    let (status, reason, progress) = match (member.in_binding.applied, work) {
        (Some(applied), _) => by_report(applied, None),
        (None, Some(_)) if is_due => (ToApply, Reason::Outdated, Progress::Queued),
        // The Work is created again once it has gone.
        (None, Some(work)) if work.deleted.is_some() => (
            Progressing,
            Reason::Progressing,
            Progress::Leaving {
                since: member.could_act_since(work),
            },
        ),
        (None, Some(_)) if member.is_suspended() => (ToApply, Reason::Suspended, Progress::Stopped),
        (None, Some(work))
            if member.is_evicted_gracefully() && work.freshness == Freshness::Outdated =>
        {
            evicted(member)
        }
        (None, Some(work)) => by_report(work.applied, member.could_act_since(work)),
        (None, None) => match member.unscheduled() {
            Some(Reason::Evicted) => evicted(member),
            Some(reason) => (ToApply, reason, Progress::Queued),
            None if is_blocked => (ToApply, Reason::Blocked, Progress::Queued),
            None => (ToApply, Reason::Queued, Progress::Queued),
        },
    };
    let mut row = State::new(id, (status, reason, progress), ());
    row.since = work
        .filter(|_| status != ToApply)
        .and_then(|work| work.applied_since);
    // Nothing reaches a cluster that is not ready, so its conditions may be old.
    if member.is_down() {
        row.since = member.cluster.and_then(|cluster| cluster.ready_since);
        if reason != Reason::ApplyFailed {
            row.reason = Reason::NotReady;
        }
        if row.is_in_flight() {
            row.progress = Progress::Stopped;
        }
    }
    row
}

/// A cluster gets nothing until its eviction task has ended.
fn evicted(member: &Member) -> (TargetStatus, Reason, Progress) {
    let progress = match member.in_binding.eviction.and_then(|task| task.ends) {
        Some(_) => Progress::Working { since: None },
        None => Progress::Queued,
    };
    (ToApply, Reason::Evicted, progress)
}

fn by_report(applied: Applied, since: Option<Timestamp>) -> (TargetStatus, Reason, Progress) {
    match applied {
        Applied::NotYet => (
            Progressing,
            Reason::Progressing,
            Progress::Awaited { since },
        ),
        Applied::Unhealthy => (
            Progressing,
            Reason::Progressing,
            Progress::Working { since },
        ),
        Applied::Failed => (Failed, Reason::ApplyFailed, Progress::Failed),
        Applied::Healthy => (Succeeded, Reason::Healthy, Progress::Succeeded),
    }
}

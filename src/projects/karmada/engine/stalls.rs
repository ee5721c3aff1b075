//! What stands in the way of a MultiClusterService.

use jiff::Timestamp;

use super::member::{Content, Freshness, Member};
use super::reason::Reason;
use super::{ClusterState, Mode, PassEnd, ServiceEngine};
use crate::engine::{Effect, Progress, RowId, Stall, Step, TargetId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// These providers' markers are being deleted.
    MarkerTerminating(Vec<TargetId>),
    ServiceMissing,
    BindingOwnedByOther,
    ApplyFailed,
    NotRegistered,
    NotReady,
    Unschedulable,
    NoEndpointSliceApi,
    Suspended,
    EvictionNeverEnds,
    /// Clusters that nobody named, and that cannot get the Service.
    NotOwed,
    /// A ready cluster has not applied its Work.
    Silent {
        since: Option<Timestamp>,
    },
    /// A Work has been in deletion for too long.
    RemovalOverdue {
        since: Option<Timestamp>,
        is_ready: bool,
    },
    /// An override hides whether an update is due on these clusters.
    Overridden(Vec<TargetId>),
}

pub fn stalls(step: &Step<'_, ServiceEngine>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
    let ServiceEngine { setup, members, .. } = step.before;
    if setup.mode != Mode::CrossCluster || setup.is_uncertain {
        return Vec::new();
    }
    let with = |reason| RowId::select(targets, |target| target.reason == reason);
    let owed_where = |holds: &dyn Fn(&Member) -> bool| {
        RowId::select(targets, |target| {
            let member = &members[target.id];
            target.is_selected() && member.is_owed() && holds(member)
        })
    };
    let lacks_slices = |it: &Member| it.cluster.is_some_and(|it| it.lacks_endpoint_slice);
    let is_suspended = |it: &Member| it.is_suspended() && setup.places(it);
    let stays_evicted = |it: &Member| it.in_binding.eviction.is_some_and(|it| it.ends.is_none());
    let blocks = |rows, obstacle| Stall::on(rows, obstacle, Effect::Blocks);
    let failure = match &step.after.end {
        PassEnd::Fails(obstacle) => Some(Stall::new(obstacle.clone(), Effect::Blocks)),
        PassEnd::Done | PassEnd::AwaitsPurge => None,
    };
    let stalls = [
        failure,
        blocks(with(Reason::ApplyFailed), Obstacle::ApplyFailed),
        blocks(with(Reason::NotRegistered), Obstacle::NotRegistered),
        blocks(with(Reason::NotReady), Obstacle::NotReady),
        blocks(with(Reason::Unschedulable), Obstacle::Unschedulable),
        blocks(owed_where(&lacks_slices), Obstacle::NoEndpointSliceApi),
        blocks(owed_where(&is_suspended), Obstacle::Suspended),
        blocks(owed_where(&stays_evicted), Obstacle::EvictionNeverEnds),
        removal_overdue(members, targets, false),
        silent(members, targets),
        removal_overdue(members, targets, true),
        overridden(step),
        Stall::on(with(Reason::NotOwed), Obstacle::NotOwed, Effect::None),
    ];
    stalls.into_iter().flatten().collect()
}

/// Since when the cluster's Service Work has been in deletion.
fn deleted(member: &Member) -> Option<Timestamp> {
    let works = member
        .works
        .iter()
        .filter(|work| work.content == Content::Service);
    works.filter_map(|work| work.deleted).min()
}

fn silent(members: &[Member], targets: &[ClusterState]) -> Option<Stall<Obstacle>> {
    let rows = RowId::select(targets, |target| {
        target.reason == Reason::AgentSilent && deleted(&members[target.id]).is_none()
    });
    let could_act_since = |member: &Member| member.could_act_since(member.named(Content::Service)?);
    let since = rows
        .iter()
        .filter_map(|row| could_act_since(&members[targets[*row].id]))
        .min();
    Stall::on(rows, Obstacle::Silent { since }, Effect::Delays)
}

fn removal_overdue(
    members: &[Member],
    targets: &[ClusterState],
    is_ready: bool,
) -> Option<Stall<Obstacle>> {
    let rows = RowId::select(targets, |target| {
        target.progress == Progress::Silent
            && deleted(&members[target.id]).is_some()
            && members[target.id].is_ready() == is_ready
    });
    let since = rows
        .iter()
        .filter_map(|row| deleted(&members[targets[*row].id]))
        .min();
    Stall::on(
        rows,
        Obstacle::RemovalOverdue { since, is_ready },
        Effect::Delays,
    )
}

fn overridden(step: &Step<'_, ServiceEngine>) -> Option<Stall<Obstacle>> {
    let is_overridden = |member: &Member| {
        let work = member.named(Content::Service);
        step.before.setup.places(member)
            && work.is_some_and(|work| {
                work.freshness == Freshness::Overridden && work.deleted.is_none()
            })
    };
    let members = TargetId::each(&step.before.members).filter(|(_, member)| is_overridden(member));
    let clusters: Vec<TargetId> = members.map(|(id, _)| id).collect();
    (step.after.end == PassEnd::Done && !clusters.is_empty())
        .then(|| Stall::new(Obstacle::Overridden(clusters), Effect::None))
}

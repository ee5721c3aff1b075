//! What stands in the way of a MultiClusterService.

use jiff::Timestamp;

use super::member::{Content, Freshness, Member};
use super::{ClusterState, End, Mode, ServiceEngine};
use crate::controllers::karmada::vocabulary::Reason;
use crate::engine::{Effect, Progress, RowId, Stall, Step, TargetId, TargetStatus};

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    MarkerTerminating(Vec<TargetId>),
    ServiceMissing,
    BindingOwnedByOther,
    ApplyFailed,
    NotRegistered,
    NotReady,
    Unschedulable,
    NoEndpointSliceApi,
    Suspended,
    /// A ready cluster has not applied its Work.
    Silent {
        since: Option<Timestamp>,
    },
    /// A Work has been in deletion for too long.
    RemovalOverdue {
        since: Option<Timestamp>,
        is_ready: bool,
    },
    /// It is not known whether an update is due on these.
    Overridden(Vec<TargetId>),
}

pub fn stalls(step: &Step<'_, ServiceEngine>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
    let ServiceEngine { setup, members, .. } = step.before;
    if setup.mode != Mode::CrossCluster || setup.is_uncertain {
        return Vec::new();
    }
    let with = |reason| RowId::select(targets, |target| target.reason == reason);
    let lacks_slices = |target: &ClusterState| {
        target.is_selected()
            && members[target.id]
                .cluster
                .is_some_and(|cluster| cluster.lacks_endpoint_slice)
    };
    let not_ready = with(Reason::NotReady);
    let has_work_left = not_ready
        .iter()
        .any(|row| targets[*row].status != TargetStatus::Succeeded);
    let stalls = [
        failed_pass(&step.after.end).map(|obstacle| Stall::new(obstacle, Effect::Blocks)),
        Stall::on(
            with(Reason::ApplyFailed),
            Obstacle::ApplyFailed,
            Effect::Blocks,
        ),
        Stall::on(
            with(Reason::NotRegistered),
            Obstacle::NotRegistered,
            Effect::Blocks,
        ),
        Stall::on(
            not_ready,
            Obstacle::NotReady,
            Effect::Blocks.only_if(has_work_left),
        ),
        Stall::on(
            with(Reason::Unschedulable),
            Obstacle::Unschedulable,
            Effect::Blocks,
        ),
        Stall::on(
            RowId::select(targets, lacks_slices),
            Obstacle::NoEndpointSliceApi,
            Effect::Blocks,
        ),
        Stall::on(with(Reason::Suspended), Obstacle::Suspended, Effect::Blocks),
        removal_overdue(members, targets, false),
        silent(members, targets),
        removal_overdue(members, targets, true),
        overridden(step),
    ];
    stalls.into_iter().flatten().collect()
}

fn failed_pass(end: &End) -> Option<Obstacle> {
    match end {
        End::Done | End::AwaitsPurge => None,
        End::MarkerTerminating(providers) => Some(Obstacle::MarkerTerminating(providers.clone())),
        End::ServiceMissing => Some(Obstacle::ServiceMissing),
        End::BindingOwnedByOther => Some(Obstacle::BindingOwnedByOther),
    }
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
    let owes_since = |member: &Member| member.owes_since(member.named(Content::Service)?);
    let since = rows
        .iter()
        .filter_map(|row| owes_since(&members[targets[*row].id]))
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
    (step.after.end == End::Done && !clusters.is_empty())
        .then(|| Stall::new(Obstacle::Overridden(clusters), Effect::None))
}

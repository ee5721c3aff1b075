//! One pass of the MultiClusterService controller, then the scheduler and the binding controller.
//! It follows karmada-io/karmada just after v1.19.0-rc.0:
//! <https://github.com/karmada-io/karmada/blob/f8fdd02df3760fd9521624f284877fa84e7be6ef/pkg/controllers/multiclusterservice/mcs_controller.go>

mod agents;
mod member;
mod reason;
mod stalls;
mod targets;
#[cfg(test)]
mod tests;

use jiff::Timestamp;

pub use member::{Applied, ClusterHealth, Content, Eviction, Freshness, Member, Work};
pub use reason::Reason;
pub use stalls::Obstacle;

use crate::engine::{
    Deletion, Engine, Event, Revision, Stall, State, Step, TargetId, Timer, TimerKind, Verb, Wave,
    Write,
};

pub type ClusterState = State<Reason, ()>;

#[derive(Clone)]
pub struct ServiceEngine {
    pub setup: Setup,
    /// A `TargetId` is an index into this list.
    pub members: Vec<Member>,
    /// How the last pass ended.
    pub end: PassEnd,
}

/// What no pass changes.
#[derive(Clone, Copy)]
pub struct Setup {
    pub mode: Mode,
    pub marker: Revision,
    /// The Service's revision, if there is a Service.
    pub service: Option<Revision>,
    /// Whether a merge deletes the Service, which takes its binding and Works with it.
    pub is_service_deleted: bool,
    pub is_binding_owned_by_other: bool,
    pub is_scheduling_suspended: bool,
    /// Whether the input has gaps, so that a stall would be a guess.
    pub is_uncertain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    CrossCluster,
    /// This controller creates nothing for a type other than CrossCluster.
    OtherType,
    Deleting,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PassEnd {
    #[default]
    Done,
    Fails(Obstacle),
    /// Creates and updates wait for a Work that is being purged.
    AwaitsPurge,
}

impl Engine for ServiceEngine {
    type Cause = Content;
    type Reason = Reason;
    type Detail = ();
    type Stall = Obstacle;

    /// Deleting a MultiClusterService removes only its markers.
    const DELETION: Deletion = Deletion::Reconciled;
    const WHEN_SILENT: &'static [(Reason, Reason)] = &[(Reason::Progressing, Reason::AgentSilent)];

    fn reconcile(&mut self, now: Timestamp) -> Wave<Content> {
        for member in &mut self.members {
            let eviction = &mut member.in_binding.eviction;
            eviction.take_if(|task| task.ends.is_some_and(|end| end <= now));
        }
        let mut pass = Pass {
            setup: self.setup,
            members: &mut self.members,
            now,
            writes: Vec::new(),
        };
        self.end = pass.run();
        for write in &mut pass.writes {
            // A marker never reaches its cluster.
            write.is_answered = write.cause == Content::Service;
        }
        Wave::of(pass.writes)
    }

    fn targets(step: &Step<'_, Self>) -> Vec<ClusterState> {
        targets::targets(step)
    }

    fn stalls(step: &Step<'_, Self>, targets: &[ClusterState]) -> Vec<Stall<Obstacle>> {
        stalls::stalls(step, targets)
    }

    fn next_timer(&self) -> Option<Timer> {
        let members = self.members.iter();
        let ends = members.filter_map(|member| member.in_binding.eviction?.ends);
        let kind = TimerKind::Decides;
        ends.min().map(|at| Timer { at, kind })
    }

    fn observe(&mut self, cluster: TargetId, event: Event, now: Timestamp) {
        agents::observe(&mut self.members[cluster], event, now);
    }

    /// Karmada has no waves to start again.
    fn revision(&self) -> Option<Revision> {
        None
    }

    fn is_deleting(&self) -> bool {
        self.setup.mode == Mode::Deleting
    }
}

impl Setup {
    /// Whether the binding controller wants the Service on the cluster.
    pub fn places(&self, member: &Member) -> bool {
        let is_scheduled = match self.is_scheduling_suspended {
            true => member.in_binding.is_scheduled,
            false => member.is_target() && member.unscheduled().is_none(),
        };
        is_scheduled || member.in_binding.is_required
    }
}

struct Pass<'e> {
    setup: Setup,
    members: &'e mut Vec<Member>,
    now: Timestamp,
    writes: Vec<Write<Content>>,
}

impl Pass<'_> {
    fn run(&mut self) -> PassEnd {
        let setup = self.setup;
        let loses_marker = |member: &Member| setup.mode == Mode::Deleting || !member.is_provider;
        if setup.is_service_deleted {
            self.delete(Content::Service, |_| true);
        }
        if setup.mode != Mode::CrossCluster {
            self.delete(Content::Marker, loses_marker);
            return PassEnd::Done;
        }
        let terminating = self.write(Content::Marker, setup.marker, Member::gets_marker);
        if !terminating.is_empty() {
            return PassEnd::Fails(Obstacle::MarkerTerminating(terminating));
        }
        self.delete(Content::Marker, loses_marker);
        let Some(service) = setup.service else {
            return PassEnd::Fails(Obstacle::ServiceMissing);
        };
        if setup.is_binding_owned_by_other {
            return PassEnd::Fails(Obstacle::BindingOwnedByOther);
        }
        self.delete(Content::Service, |member| {
            !setup.places(member) && !member.is_evicted_gracefully()
        });
        if self.members.iter().any(Member::is_being_purged) {
            return PassEnd::AwaitsPurge;
        }
        self.write(Content::Service, service, |member| setup.places(member));
        PassEnd::Done
    }

    /// Returns the clusters whose Work cannot be written, as it is being deleted.
    fn write(
        &mut self,
        content: Content,
        revision: Revision,
        is_wanted: impl Fn(&Member) -> bool,
    ) -> Vec<TargetId> {
        let mut terminating = Vec::new();
        for (id, member) in (0..)
            .map(TargetId)
            .zip(self.members.iter_mut())
            .filter(|(_, member)| is_wanted(member))
        {
            match member
                .works
                .iter_mut()
                .find(|work| work.content == content && work.is_named)
            {
                None => {
                    member.works.push(Work::created(content, self.now));
                    self.writes
                        .push(Write::put(Verb::Create, id, content, revision));
                }
                Some(work) if work.deleted.is_some() => terminating.push(id),
                Some(work) if work.freshness == Freshness::Outdated => {
                    (work.freshness, work.written) = (Freshness::Current, Some(self.now));
                    // The condition stays on the hub, but it is no longer about this content.
                    work.applied = Applied::NotYet;
                    self.writes
                        .push(Write::put(Verb::Update, id, content, revision));
                }
                Some(_) => {}
            }
        }
        terminating
    }

    fn delete(&mut self, content: Content, is_unwanted: impl Fn(&Member) -> bool) {
        for (id, member) in (0..)
            .map(TargetId)
            .zip(self.members.iter_mut())
            .filter(|(_, member)| is_unwanted(member))
        {
            for work in &mut member.works {
                if work.content == content && work.is_labelled && work.deleted.is_none() {
                    work.deleted = Some(self.now);
                    self.writes.push(Write::delete(id, content));
                }
            }
        }
    }
}

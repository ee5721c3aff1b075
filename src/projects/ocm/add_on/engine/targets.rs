//! Each cluster's status, and how far it really is.

use jiff::{SignedDuration, Timestamp};

use super::{
    AddOn, AddOnEngine, Agent, ByHand, ClusterState, Mode, NEVER, Presence, Readiness, Verdict,
};
use crate::engine::{Progress, State, Step, TargetId, TargetStatus};
use crate::projects::ocm::add_on::vocabulary::Reason;

/// An agent that is not available for less than this, after its objects were applied, is starting.
const START_UP: SignedDuration = SignedDuration::from_mins(5);

type Standing = (TargetStatus, Reason, Progress);

pub fn all(step: &Step<'_, AddOnEngine>) -> Vec<ClusterState> {
    let mut is_written = vec![false; step.before.add_ons.len()];
    for cluster in step.wave.writes.iter().filter_map(|write| write.target()) {
        is_written[cluster] = true;
    }
    let state = |(cluster, is_written): (TargetId, &bool)| {
        // The hub takes in a report before it acts, so that much of the pass is shown.
        let engine = if *is_written {
            step.before
        } else {
            &step.after
        };
        let now = step.now;
        Row {
            engine,
            cluster,
            now,
        }
        .state()
    };
    TargetId::each(&is_written).filter_map(state).collect()
}

struct Row<'e> {
    engine: &'e AddOnEngine,
    cluster: TargetId,
    now: Timestamp,
}

impl Row<'_> {
    /// A cluster that has no add-on, and is to get none, has no row.
    fn state(&self) -> Option<ClusterState> {
        let setup = &self.engine.setup;
        let add_on = self.engine.add_ons[self.cluster].as_ref();
        let is_required = setup.mode != Mode::Deleting
            && matches!(
                setup.clusters[self.cluster].presence,
                Presence::Required | Presence::Impossible
            );
        let standing = match add_on {
            Some(add_on) => {
                (self.leaving(add_on, is_required)).unwrap_or_else(|| self.staying(add_on))
            }
            None if is_required => (
                TargetStatus::ToApply,
                Reason::NotInstalled,
                Progress::Queued,
            ),
            None => return None,
        };
        let mut state = State::new(self.cluster, standing, self.timer());
        state.is_unreachable = self.engine.unreachable[self.cluster];
        state.since = add_on.and_then(|it| since(it, standing));
        Some(state)
    }

    fn timer(&self) -> Option<Timestamp> {
        let strategy = self.engine.setup.strategy_of(self.cluster)?;
        let timer = strategy.timer(self.engine.observed(self.cluster)?)?;
        (self.now < timer.at && timer.at < NEVER).then_some(timer.at)
    }

    fn leaving(&self, add_on: &AddOn, is_required: bool) -> Option<Standing> {
        let setup = &self.engine.setup;
        let is_deleted = add_on.deleted.is_some() || add_on.by_hand == Some(ByHand::Delete);
        let (status, reason) = match setup.clusters[self.cluster].presence {
            _ if setup.mode == Mode::Deleting => (TargetStatus::Removing, Reason::RolloutDeleted),
            Presence::Unwanted => (TargetStatus::Removing, Reason::LeftPlacement),
            _ if !is_deleted => return None,
            _ if is_required => (
                self.engine.status(self.cluster, self.now),
                Reason::Terminating,
            ),
            _ => (TargetStatus::Removing, Reason::Removed),
        };
        let progress = match add_on.deleted {
            None => Progress::Queued,
            since if is_required => Progress::Leaving { since },
            since => Progress::Released { since },
        };
        Some((status, reason, progress))
    }

    fn staying(&self, add_on: &AddOn) -> Standing {
        let status = self.engine.status(self.cluster, self.now);
        let (reason, progress) = match status {
            TargetStatus::ToApply if add_on.references.is_empty() => {
                (Reason::Queued, Progress::Queued)
            }
            TargetStatus::ToApply => (Reason::Outdated, Progress::Queued),
            TargetStatus::TimeOut => (Reason::TimedOut, Progress::Failed),
            TargetStatus::Failed => (Reason::Failed, Progress::Failed),
            TargetStatus::Succeeded => self.succeeded(add_on),
            TargetStatus::Progressing | TargetStatus::Removing => self.under_way(add_on),
        };
        (status, reason, progress)
    }

    fn under_way(&self, add_on: &AddOn) -> (Reason, Progress) {
        let since = match add_on.works.as_ref().map(|works| works.readiness) {
            _ if add_on.has_unsupported_config => {
                return (Reason::ConfigUnsupported, Progress::Stopped);
            }
            _ if add_on.has_empty_hash() => return (Reason::ConfigMissing, Progress::Stopped),
            Some(Readiness::Failed { .. }) => return (Reason::ApplyFailed, Progress::Stopped),
            _ if self.engine.unreachable[self.cluster] => {
                return (Reason::ClusterUnavailable, Progress::Stopped);
            }
            Some(Readiness::Pending { since }) => since,
            Some(Readiness::Ready) | None => {
                add_on.progressing.map(|it| it.since).or(add_on.created)
            }
        };
        (Reason::WaitingForAgent, Progress::Awaited { since })
    }

    /// The hub counts the add-on as done, whatever its works and its agent say.
    fn succeeded(&self, add_on: &AddOn) -> (Reason, Progress) {
        let has_endless_soak =
            (self.engine.observed(self.cluster)).is_some_and(|it| it.since == NEVER);
        let completed = (add_on.progressing).filter(|it| it.verdict == Verdict::Completed);
        // Some add-ons are deployed by other means, and have no works.
        let is_applied =
            completed.is_some() || (add_on.works.is_none() && add_on.agent != Agent::Unknown);
        if !is_applied {
            return match self.under_way(add_on) {
                (Reason::ApplyFailed, _) if !has_endless_soak => {
                    (Reason::ApplyFailed, Progress::Failed)
                }
                standing => standing,
            };
        }
        match add_on.agent {
            _ if has_endless_soak => (Reason::SoakNeverEnds, Progress::Stopped),
            Agent::Unavailable { since } => {
                let since = since.map(|it| completed.map_or(it, |done| it.max(done.since)));
                match since.is_some_and(|it| self.now.duration_since(it) < START_UP) {
                    true => (Reason::AgentStarting, Progress::Awaited { since }),
                    false => (Reason::AgentUnavailable, Progress::Failed),
                }
            }
            _ if self.timer().is_some() => (Reason::Soaking, Progress::Soaking),
            Agent::Available | Agent::Unknown => (Reason::Applied, Progress::Succeeded),
        }
    }
}

fn since(add_on: &AddOn, (_, reason, progress): Standing) -> Option<Timestamp> {
    match (progress, reason, add_on.agent) {
        (Progress::Queued, ..) => None,
        (
            Progress::Awaited { since }
            | Progress::Leaving { since }
            | Progress::Released { since },
            ..,
        ) => since,
        (_, Reason::AgentUnavailable, Agent::Unavailable { since }) => since,
        _ => add_on.progressing.map(|it| it.since),
    }
}

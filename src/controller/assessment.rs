//! What `analysis` concludes of one engine. It is handed back to the controller only to be worded.

use jiff::{SignedDuration, Timestamp};

use crate::engine::{Effect, Engine, Stall, Step, TargetState};
use crate::report::Phase;

pub struct Assessment<'e, E: Engine> {
    pub step: Step<'e, E>,
    pub targets: Vec<TargetState<E>>,
    pub stalls: Vec<Stall<E::Stall>>,
    /// Going by the objects that were loaded. A gap in them makes the reported phase Unknown.
    pub phase: Phase,
    pub has_gaps: bool,
    /// Whether the API server would not store one of its objects, so that no wave follows.
    pub is_refused: bool,
    /// Whether the targets look done, and the hub does not agree.
    pub is_disputed: bool,
    /// The first timer that moves it on.
    pub wake: Option<Timestamp>,
    pub patience: Patience,
}

/// How long a target that says nothing still counts as in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    StuckAfter(SignedDuration),
    /// At the end of a simulation, no report is still to come.
    RunEnded,
}

impl Patience {
    /// A wait that began at an unknown time may have begun just now.
    pub fn has_run_out(self, since: Option<Timestamp>, now: Timestamp) -> bool {
        match self {
            Self::StuckAfter(limit) => {
                since.is_some_and(|since| now.duration_since(since) >= limit)
            }
            Self::RunEnded => true,
        }
    }
}

impl<E: Engine> Assessment<'_, E> {
    pub fn reported_phase(&self) -> Phase {
        match self.phase {
            phase if phase == Phase::Deleting || !self.has_gaps => phase,
            _ => Phase::Unknown,
        }
    }

    /// Whether the rollout will not finish because of the stall, unless someone acts.
    pub fn is_held_by(&self, stall: &Stall<E::Stall>) -> bool {
        match stall.effect {
            Effect::Halts | Effect::Blocks => true,
            Effect::Delays => matches!(self.phase, Phase::Stuck | Phase::CompleteWithFailures),
            Effect::None => false,
        }
    }

    /// Whether the stall says no more than that some targets have failed.
    pub fn is_about_failures(&self, stall: &Stall<E::Stall>) -> bool {
        stall.rows.iter().all(|row| self.targets[*row].has_failed())
    }

    pub fn cause(&self) -> Option<&Stall<E::Stall>> {
        let holding = || self.stalls.iter().filter(|stall| self.is_held_by(stall));
        // Failures that keep no target waiting would end the rollout, not make it stuck.
        let has_queue = self.targets.iter().any(|target| target.is_queued());
        let can_be_cause = |stall: &&Stall<E::Stall>| {
            has_queue || stall.rows.is_empty() || !self.is_about_failures(stall)
        };
        holding().find(can_be_cause).or_else(|| holding().next())
    }
}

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

    pub fn cause(&self) -> Option<&Stall<E::Stall>> {
        self.stalls.iter().find(|stall| self.is_held_by(stall))
    }
}

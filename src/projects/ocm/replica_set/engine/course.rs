//! What an agent reports once its work has the template. Loading works that out from the rules.

use crate::engine::{Health, TargetStatus, index};
use crate::projects::ocm::api::release::Release;

index!(
    /// One way to come by the template: an install, or an update from one older spec.
    CourseId
);

impl CourseId {
    pub const INSTALL: Self = Self(0);
    /// From a spec that is no longer known.
    pub const UPDATE: Self = Self(1);
}

#[derive(Clone, Copy)]
pub struct Course {
    pub apply: Apply,
    /// Whether a work that is Complete stays so, and is then not applied.
    pub stays_complete: bool,
    /// By release: while the objects stay as they were.
    pub at_rest: [Reading; 4],
    /// By release.
    pub passages: [Passages; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Apply {
    Succeeds,
    Fails,
    /// The first apply succeeds, and the one that follows in a few minutes does not.
    FailsLater,
}

#[derive(Clone, Copy)]
pub struct Passages {
    pub good: Passage,
    pub bad: Passage,
}

#[derive(Clone, Copy)]
pub struct Passage {
    pub starting: Reading,
    pub end: Reading,
}

/// The conditions that rules set on a work. `None` where it has no rule for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub progressing: Option<bool>,
    pub degraded: Option<bool>,
    /// Whether a Progressing rule fails.
    pub has_error: bool,
}

impl Course {
    pub fn passage(&self, release: Release, health: Health) -> Passage {
        let Passages { good, bad } = self.passages[release as usize];
        if health == Health::Broken { bad } else { good }
    }
}

impl Passage {
    /// Whether the hub sees a success from the agent's first look on.
    pub fn is_instant(self) -> bool {
        self.starting.is_success() && self.end.is_success()
    }
}

impl Reading {
    /// For a hub that reads Progressing, of a work that is applied.
    pub fn status(self) -> TargetStatus {
        match (self.progressing, self.degraded) {
            (None, _) => TargetStatus::ToApply,
            (Some(false), _) => TargetStatus::Succeeded,
            (Some(true), Some(true)) => TargetStatus::Failed,
            (Some(true), _) => TargetStatus::Progressing,
        }
    }

    pub fn is_success(self) -> bool {
        self.status() == TargetStatus::Succeeded
    }
}

//! How `analysis` asks a project's rules for findings. They are asked last, and decide nothing.

use std::sync::Arc;

use super::delivery::{MergeFiles, Unstaged};
use super::{Assessment, Context, Lapse, LoadedRollout, Loader, Part};
use crate::engine::{Engine, Stall};
use crate::k8s::{Edits, Object};
use crate::problem::Problem;
use crate::report::{Finding, Target};

/// The rules on one rollout.
pub trait Rules: LoadedRollout {
    /// The finding has the severity of a stall that holds nothing. `about` are the stall's rows.
    fn stall(
        &self,
        stall: &Stall<<Self::Engine as Engine>::Stall>,
        about: &[Target],
        state: &Assessment<'_, Self::Engine>,
    ) -> Finding;

    fn observation(&self, seen: &Self::Seen, state: &Assessment<'_, Self::Engine>) -> Finding;

    /// What is wrong or risky, but has no bearing on the phase.
    fn hazards(&self, _state: &Assessment<'_, Self::Engine>) -> Vec<Finding> {
        Vec::new()
    }
}

/// The rules on objects that are no rollouts.
pub trait Reviews<'a>: Loader<'a> {
    /// What is wrong with one object that people write.
    fn review(&self, _object: &'a Arc<Object>) -> Result<Review, Problem> {
        Ok(Review::default())
    }

    /// Findings that belong to no rollout and no reviewed object.
    fn findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// What the merge since `before` does outside any rollout: to Placements, and through deliveries.
    fn unstaged(&self, _before: &Self, _files: &MergeFiles<'_>) -> Result<Unstaged, Problem> {
        Ok(Unstaged::default())
    }

    /// The edits since `before`, in at most `MOST_PARTS` parts. None, if no order is judged.
    fn parts(&self, _before: &Self, _edits: &Edits) -> Vec<Part> {
        Vec::new()
    }

    /// What a hub between `before` and this one does outside any rollout, in these namespaces.
    fn lapses(&self, _before: &Self, _mix: Context<'_>, _namespaces: &[&str]) -> Vec<Lapse> {
        Vec::new()
    }
}

#[derive(Default)]
pub struct Review {
    pub findings: Vec<Finding>,
    /// A value that cannot be read at all, so that a plan would rest on a guess.
    pub unreadable: Option<Problem>,
}

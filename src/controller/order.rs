//! What a project tells of a merge that has landed in part.

use std::collections::HashSet;
use std::sync::Arc;

use crate::k8s::Object;

/// Each mix of the parts is judged, so their number is bounded whatever the size of the merge.
pub const MOST_PARTS: usize = 5;

/// Edited objects that are taken to reach the hub together.
pub struct Part {
    pub objects: Vec<Arc<Object>>,
    /// Whether it holds what the rollouts ship, and not what selects their targets.
    pub is_release: bool,
    /// Where it can change what is selected. Other namespaces are spared its mixes.
    pub namespaces: HashSet<String>,
}

/// What a half-applied merge does to an object that selects targets, and the whole merge does not.
pub struct Lapse {
    pub selector: Arc<Object>,
    pub slip: Slip,
    pub targets: Vec<String>,
    /// Whether it is still so once the whole merge is in.
    pub is_lasting: bool,
    /// A sentence on what that leads to.
    pub consequence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// Targets lose what they have.
    Deletes,
    /// Targets get what the whole merge keeps from them.
    Spreads,
    /// Targets are written to over and over, until the rest lands.
    Repeats,
    /// Targets are written to in another wave, or lose only what is orphaned.
    Reorders,
}

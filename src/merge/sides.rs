//! The input of a merge.

use super::{Incomplete, Template};
use crate::controller::Context;
use crate::controller::delivery::Commits;
use crate::k8s::Store;

#[derive(Default)]
pub struct Merge {
    pub before: Store,
    /// The base with the merge's files laid over it, less the objects that the merge removes.
    pub after: Store,
    /// The merge's own files.
    pub incoming: Store,
    /// The same files before the merge. Empty if they were not given.
    pub previous: Store,
    /// With `--since`: each feed by itself, at the earlier commit and now.
    pub feeds: Option<[Vec<Store>; 2]>,
    /// The files that are not read as manifests, before the merge and after it.
    pub templates: [Vec<Template>; 2],
    /// With `--since`: the rest of the repository, which a delivery may deploy from.
    pub commits: Option<Box<dyn Commits>>,
    /// Whether the base is a hub's state, and not merely the earlier manifests.
    pub has_hub: bool,
    /// Whether the base may have been taken before the earlier commit reached the hub.
    pub may_be_stale: bool,
    /// Signs that the feeds leave out a part of the merge.
    pub doubts: Vec<Incomplete>,
    /// What this run did not look at.
    pub notes: Vec<String>,
}

/// A merge, with the hub as a controller sees it on each side.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub merge: &'a Merge,
    pub before: Context<'a>,
    pub after: Context<'a>,
}

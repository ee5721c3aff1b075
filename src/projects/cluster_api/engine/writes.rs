//! What the topology controller writes to a target.

use std::fmt;

use super::topology::{CONTROL_PLANE, Rework, Topology};
use crate::engine::{Revision, TargetId, Verb, Write};
use crate::projects::cluster_api::api::version::Version;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cause {
    /// The new version, unless the version stays or is only a guess.
    pub version: Option<Version>,
    pub scale: Option<Scale>,
    pub is_only_scale: bool,
    pub rework: Option<Rework>,
    /// No machine comes or goes, so the target has nothing to answer.
    pub is_in_place: bool,
    /// The target is deleted because the Cluster is.
    pub goes_with_cluster: bool,
}

/// A change of replicas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scale {
    pub from: i64,
    pub to: i64,
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "replicas {} → {}", self.from, self.to)
    }
}

/// A create or an update. `is_guess` says that the real version of the step is not known.
pub fn put(verb: Verb, id: TargetId, version: &Version, is_guess: bool) -> Write<Cause> {
    let cause = Cause {
        version: (!is_guess).then(|| version.clone()),
        ..Cause::default()
    };
    Write::put(verb, id, cause, Revision::of(&version.text))
}

pub fn add_scale(write: &mut Write<Cause>, scale: Scale) {
    write.cause.scale = Some(scale);
    write.revision = Some(Revision::of(&(write.revision, scale)));
}

/// An edit lands with its target's next write, so that its machines are replaced only once.
pub fn add_reworks(
    topology: &mut Topology,
    is_held: impl Fn(TargetId) -> bool,
    writes: &mut Vec<Write<Cause>>,
) {
    for write in writes.iter_mut() {
        if let Some(rework) = write.target().and_then(|id| topology.reworks.remove(&id)) {
            write.cause.rework = Some(rework).filter(|_| write.verb == Verb::Update);
        }
    }
    for (id, rework) in topology.reworks.extract_if(.., |id, _| !is_held(*id)) {
        let cause = Cause {
            rework: Some(rework),
            is_in_place: rework == Rework::InPlace,
            ..Cause::default()
        };
        writes.push(Write::put(Verb::Update, id, cause, Revision::of(&rework)));
    }
}

/// The changes of replicas that have yet to be written.
pub fn scales(topology: &Topology) -> Vec<(TargetId, Scale)> {
    let of_plane = (topology.control_plane.iter())
        .map(|plane| (CONTROL_PLANE, plane.replicas, topology.replicas));
    let of_workers = topology.entries.iter().filter_map(|entry| {
        Some((
            entry.id,
            topology.workers[entry.worker?].replicas,
            entry.replicas,
        ))
    });
    let scale = |(id, from, to): (_, Option<i64>, Option<i64>)| {
        let (from, to) = from.zip(to)?;
        (from != to).then_some((id, Scale { from, to }))
    };
    of_plane.chain(of_workers).filter_map(scale).collect()
}

/// Every target goes with a Cluster that is deleted.
pub fn delete_all(topology: &Topology) -> Vec<Write<Cause>> {
    let cause = Cause {
        goes_with_cluster: true,
        ..Cause::default()
    };
    let listed = topology.entries.iter().map(|entry| entry.id);
    let unlisted = topology.unlisted().map(|worker| worker.id);
    let all = [CONTROL_PLANE].into_iter().chain(listed).chain(unlisted);
    all.map(|id| Write::delete(id, cause.clone())).collect()
}

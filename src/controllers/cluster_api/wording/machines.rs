//! Machines that go without a `delete` in the next wave.

use crate::controllers::cluster_api::engine::{CONTROL_PLANE, Topology};
use crate::controllers::cluster_api::rollout::LoadedCluster;
use crate::controllers::cluster_api::vocabulary::Code;
use crate::engine::TargetId;
use crate::report::{Finding, SideEffect};
use crate::words;

pub fn removed(rollout: &LoadedCluster<'_>) -> Option<Finding> {
    let (topology, is_paused) = (
        rollout.engine.topology.as_ref()?,
        rollout.engine.setup.is_paused,
    );
    // A pause only puts off the deletion of a worker that has left the topology.
    let unlisted = topology
        .workers
        .iter()
        .filter(|worker| is_paused && !worker.is_listed);
    let ids = scaled_down(topology).chain(unlisted.map(|worker| worker.id));
    let names: Vec<&String> = ids.map(|id| &rollout.names[id]).collect();
    names.first()?;
    let when = if is_paused {
        " once the Cluster is no longer paused"
    } else {
        ""
    };
    let message = format!(
        "The topology asks for fewer machines in {}, so some are drained and deleted{when}.",
        words::few(&names)
    );
    let fix = "If that is meant, --waive machines-removed lets the gate on deletions pass.";
    let finding = Finding::note(Code::MachinesRemoved, message, fix).with(SideEffect::MayDelete);
    Some(finding.targets(names).at(rollout.object, "spec.topology"))
}

fn scaled_down(topology: &Topology) -> impl Iterator<Item = TargetId> {
    let planes = topology.control_plane.iter();
    let plane = planes.map(|plane| (CONTROL_PLANE, topology.replicas, plane.replicas));
    let workers = topology.entries.iter().filter_map(|entry| {
        Some((
            entry.id,
            entry.replicas,
            topology.workers[entry.worker?].replicas,
        ))
    });
    (plane.chain(workers)).filter_map(|(id, wanted, has)| (wanted? < has?).then_some(id))
}

//! What every finding on a worker that does not finish says of it.

use jiff::Timestamp;

use crate::controller::Patience;
use crate::projects::cluster_api::engine::{Machine, Worker, WorkerId};
use crate::projects::cluster_api::rollout::{Assessment, LoadedCluster, Part};
use crate::report::Finding;

pub struct StalledWorker<'r> {
    pub worker: &'r Worker,
    pub part: &'r Part<'r>,
    /// The worker's name in the topology.
    pub name: &'r str,
    /// The title of its object, or its name if a simulation has created it.
    pub title: String,
    since: Option<Timestamp>,
}

impl<'r> StalledWorker<'r> {
    pub fn new(loaded: &'r LoadedCluster<'_>, id: WorkerId, state: &'r Assessment<'_>) -> Self {
        let topology = &state.step.before.topology;
        let worker = &topology.workers[id];
        let (name, part) = (&loaded.names[worker.id], &loaded.parts[worker.id]);
        let since = topology.last_change(worker.machines(), worker.activity);
        Self {
            worker,
            part,
            name,
            title: part.object.map_or_else(|| name.clone(), |it| it.title()),
            since: since.filter(|_| state.patience != Patience::RunEnded),
        }
    }

    /// Adds the worker's conditions, and the versions of the machines that are to blame.
    pub fn describe(
        &self,
        finding: Finding,
        to_blame: impl Iterator<Item = &'r Machine>,
    ) -> Finding {
        let machines =
            to_blame.filter_map(|it| Some(format!("{} ({})", it.name.as_ref()?, it.versions())));
        finding
            .targets([self.name])
            .since(self.since)
            .evidence(self.part.complaints())
            .evidence(machines.take(Finding::MOST_EVIDENCE))
    }
}

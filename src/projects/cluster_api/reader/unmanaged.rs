//! Reads a Cluster that has no topology. Each of its targets follows its own spec.

use serde_json::Value;

use super::{Reader, link};
use crate::engine::TargetId;
use crate::k8s::{Edit, Object};
use crate::problem::Problem;
use crate::projects::cluster_api::api::kinds::{self, WorkerKind};
use crate::projects::cluster_api::edits;
use crate::projects::cluster_api::engine::{CONTROL_PLANE, Entry, Rework, Topology};
use crate::projects::cluster_api::rollout::{Breakage, Gap};

impl Reader<'_, '_> {
    pub fn unmanaged(&mut self) -> Result<Option<Topology>, Problem> {
        let store = self.cx.store;
        let mut topology = Topology {
            is_unmanaged: true,
            concurrency: 1,
            ..Topology::default()
        };
        topology.control_plane = self.control_plane()?;
        if let (Some(plane), Some(object)) = (
            &mut topology.control_plane,
            self.parts[CONTROL_PLANE].object,
        ) {
            let (present, wanted) = self.edit(object, CONTROL_PLANE, &mut topology.reworks)?;
            (plane.replicas, topology.replicas) = (present, wanted);
            topology.target = plane.version.clone();
        }
        for kind in WorkerKind::ALL {
            for object in kinds::workers_of(store, kind, self.object) {
                let id = self.id(kind, &object.name);
                let edit = store.edits.of_object(object).last();
                let (present, replicas) = self.edit(object, id, &mut topology.reworks)?;
                if !matches!(edit, Some(Edit::Removed(_))) {
                    topology.entries.push(Entry {
                        id,
                        kind,
                        worker: None,
                        deferral: None,
                        replicas,
                    });
                }
                if !matches!(edit, Some(Edit::Added(_))) {
                    let worker = self.worker(object, kind, &object.name)?;
                    topology.workers.extend(worker.map(|mut worker| {
                        worker.replicas = present;
                        worker
                    }));
                }
            }
        }
        topology.began = (!topology.reworks.is_empty()).then_some(self.cx.now);
        link(&mut topology.entries, &mut topology.workers);
        if topology.workers.is_empty() && !store.is_loaded(&kinds::DEPLOYMENT) {
            self.gaps.push(Gap::Workers(WorkerKind::Deployment));
        }
        // Only the topology controller needs versions and labels, so their lack is no fault here.
        let unread = self.breakages.drain(..).find_map(|it| match it {
            Breakage::Object(what) => Some(what),
            _ => None,
        });
        let no_plane = topology.control_plane.is_none() && self.gaps.is_empty();
        let unread = unread.or(no_plane.then(|| "The Cluster names no control plane".into()));
        self.gaps.extend(unread.map(Gap::Unread));
        self.check_size(&topology);
        Ok(topology.control_plane.is_some().then_some(topology))
    }

    /// Notes what a merge does to a target. Returns its replicas on the hub, and those that it is to have.
    fn edit(
        &self,
        object: &Object,
        id: TargetId,
        reworks: &mut impl Extend<(TargetId, Rework)>,
    ) -> Result<(Option<i64>, Option<i64>), Problem> {
        let (old, new): (Value, Value) =
            (self.cx.store.as_on_hub(object).decode()?, object.decode()?);
        reworks.extend(edits::of_spec(&old["spec"], &new["spec"]).map(|it| (id, it)));
        let present = old["spec"]["replicas"].as_i64();
        let default =
            present.map(|it| kinds::default_replicas(&new["metadata"]["annotations"], it));
        Ok((present, new["spec"]["replicas"].as_i64().or(default)))
    }
}

//! Lays what a merge does to each target over the topology that was read.

use serde_json::Value;

use super::Reader;
use crate::projects::cluster_api::api::fields::class_of;
use crate::projects::cluster_api::api::kinds::{EXTERNAL_ETCD, KUBEADM};
use crate::projects::cluster_api::edits::Edited;
use crate::projects::cluster_api::engine::{CONTROL_PLANE, Topology};
use crate::projects::cluster_api::rollout::{Breakage, Gap};
use crate::projects::cluster_api::side::Part;

impl Reader<'_, '_> {
    pub(super) fn add_edits(&mut self, topology: &mut Topology) {
        let class = class_of(self.cluster, &self.object.namespace);
        let Some(edited) = Edited::new(self.cx.store, self.object, class) else {
            return;
        };
        let mut parts = Vec::new();
        if let Some(plane) = &topology.control_plane {
            parts.push((CONTROL_PLANE, Part::ControlPlane));
            let handed_over = plane
                .replicas
                .and_then(|it| edited.handed_over(Part::ControlPlane, it));
            topology.replicas = topology.replicas.or(handed_over);
        }
        for entry in &mut topology.entries {
            let Some(worker) = entry.worker else { continue };
            let part = Part::Worker(entry.kind, &self.names[entry.id]);
            let present = topology.workers[worker].replicas;
            entry.replicas = entry
                .replicas
                .or(present.and_then(|it| edited.handed_over(part, it)));
            parts.push((entry.id, part));
        }
        let mut unpredicted = edited.rest().filter(|_| topology.control_plane.is_some());
        for (id, part) in parts {
            match edited.rework(part) {
                Ok(rework) => topology.reworks.extend(rework.map(|it| (id, it))),
                Err(why) => unpredicted = Some(why),
            }
        }
        self.gaps.extend(unpredicted.map(|it| Gap::Edit {
            is_of_class: it.is_of_class,
        }));
    }

    /// The control plane's own webhook refuses some sizes, but only when the controller writes them.
    pub(super) fn check_size(&mut self, topology: &Topology) {
        let object = self.parts[CONTROL_PLANE]
            .object
            .filter(|it| it.kind_name() == KUBEADM);
        let (Some(object), Some(plane), Some(wanted)) =
            (object, &topology.control_plane, topology.replicas)
        else {
            return;
        };
        if wanted % 2 != 0 || plane.replicas == Some(wanted) {
            return;
        }
        let stored: Value = object.decode().unwrap_or_default();
        let is_external =
            stored.pointer(EXTERNAL_ETCD).is_some() || plane.replicas.is_some_and(|it| it % 2 == 0);
        let why = match wanted {
            0 => "",
            _ if is_external => return,
            _ if stored["spec"].get("kubeadmConfigSpec").is_none() => {
                return self.gaps.push(Gap::Etcd);
            }
            _ => ", an even number, while etcd runs on its machines",
        };
        let so = match topology.is_unmanaged {
            true => "applying its manifest fails",
            false => "every reconcile ends in an error",
        };
        self.breakages.push(Breakage::Size(format!(
            "{} refuses {wanted} replicas{why}, so {so}.",
            object.title()
        )));
    }
}

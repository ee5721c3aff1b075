//! Builds a Cluster's engine from loaded objects.

use std::sync::Arc;

use serde_json::Value;

use super::admission;
use super::api::fields::{class_of, condition, control_plane_of};
use super::api::hooks::HookStatus;
use super::api::{defaults, kinds};
use super::engine::{ClusterState, Settled, TopologyEngine};
use super::reader::Reader;
use super::rollout::LoadedCluster;
use crate::controller::observation::is_outdated;
use crate::controller::{Admission, Context, Inputs, Loader};
use crate::k8s::{Edit, Object};
use crate::problem::Problem;

pub struct ClusterApiLoader<'a> {
    pub cx: Context<'a>,
}

impl<'a> Loader<'a> for ClusterApiLoader<'a> {
    type Rollout = LoadedCluster<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.cx.in_scope(&kinds::CLUSTER).collect()
    }

    fn load(&self, object: &'a Arc<Object>) -> Result<LoadedCluster<'a>, Problem> {
        let (meta, all_edits) = (object.meta()?, &self.cx.store.edits);
        let mut cluster: Value = object.decode()?;
        if let Some(spec) = cluster.get_mut("spec").filter(|_| !object.stored) {
            defaults::of_cluster(spec);
        }
        let is_edited = all_edits.of_object(object).next().is_some();
        let stored = condition(&cluster, &["TopologyReconciled"]);
        let reconciled = stored.clone().unwrap_or_default();
        let hooks = HookStatus {
            annotations: meta.annotations.clone(),
            message: reconciled.message.clone(),
        };
        let mut reader = Reader::new(self.cx, object, &cluster);
        let topology = match cluster["spec"].get("topology") {
            Some(_) => reader.topology(&meta, &reconciled, hooks.blocking())?,
            None => reader.unmanaged()?,
        };
        let state = ClusterState {
            lacks_version: topology.is_none(),
            is_deleting: meta.is_deleting(),
            is_paused: cluster["spec"]["paused"] == true
                || meta.annotations.contains_key(kinds::PAUSED),
            breakages: reader.breakages.len(),
            lacks_input: reader.lacks_input(),
            is_edited,
            is_refused: is_edited && admission::admit(&self.cx, object).refused.is_some(),
            is_removed: all_edits
                .of_object(object)
                .any(|edit| matches!(edit, Edit::Removed(_))),
            is_failing: reconciled.is_false()
                && reconciled.reason.ends_with("ReconcileFailed")
                && !is_outdated(self.cx.store, object, &reconciled),
        };
        Ok(LoadedCluster {
            cx: self.cx,
            object,
            engine: TopologyEngine {
                cluster: state,
                topology: topology.unwrap_or_default(),
                settled: Settled::default(),
            },
            names: reader.names,
            parts: reader.parts,
            breakages: reader.breakages,
            gaps: reader.gaps,
            hooks,
            reconciled: stored,
            refused_class: admission::class::refusal(&self.cx, object)
                .and_then(|(class, admission)| Some((class, admission.refused?))),
        })
    }

    fn admit(&self, object: &Object) -> Admission {
        admission::admit(&self.cx, object)
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let (store, cluster) = (self.cx.store, rollout.decode().unwrap_or_default());
        let (namespace, class) = class_of(&cluster, &rollout.namespace);
        let label = (kinds::CLUSTER_NAME, rollout.name.as_str());
        let parts = kinds::ALL
            .iter()
            .flat_map(|kind| store.labelled_in(kind, &rollout.namespace, label));
        let workers = kinds::WorkerKind::ALL.map(|kind| kinds::workers_of(store, kind, rollout));
        let plane = control_plane_of(&cluster)
            .and_then(|(.., name)| store.get(&kinds::CONTROL_PLANE, &rollout.namespace, name));
        let unlabelled = (workers.into_iter().flatten().chain(plane))
            .filter(|it| it.label(kinds::CLUSTER_NAME).is_none());
        Inputs {
            objects: parts
                .chain(unlabelled)
                .chain(store.get(&kinds::CLASS, namespace, class))
                .collect(),
            ..Inputs::default()
        }
    }
}

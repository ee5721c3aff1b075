//! Builds a Cluster's engine from loaded objects.

use std::sync::Arc;

use super::engine::{Settled, Setup, TopologyEngine};
use super::fields::{class_of, condition, with_topology};
use super::hooks::HookSigns;
use super::reader::Reader;
use super::rollout::LoadedCluster;
use super::{edits, kinds};
use crate::controllers::{Context, Inputs, Loader};
use crate::k8s::Object;
use crate::problem::Problem;

pub struct ClusterApiLoader<'a> {
    cx: Context<'a>,
    clusters_in_scope: usize,
}

impl<'a> ClusterApiLoader<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self {
            cx,
            clusters_in_scope: cx.in_scope(&kinds::CLUSTER).count(),
        }
    }
}

impl<'a> Loader<'a> for ClusterApiLoader<'a> {
    type Rollout = LoadedCluster<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.cx
            .in_scope(&kinds::CLUSTER)
            .filter(|object| with_topology(object).is_some())
            .collect()
    }

    fn load(&self, object: &'a Arc<Object>) -> Result<LoadedCluster<'a>, Problem> {
        let (meta, cluster, all_edits) = (object.meta()?, object.decode()?, &self.cx.store.edits);
        let stored = condition(&cluster, &["TopologyReconciled"]);
        let reconciled = stored.clone().unwrap_or_default();
        let hook_signs = HookSigns {
            annotations: meta.annotations.clone(),
            message: reconciled.message.clone(),
        };
        let mut reader = Reader::new(self.cx, object, &cluster, self.clusters_in_scope);
        let topology = reader.topology(&meta, &reconciled, hook_signs.hooks())?;
        let setup = Setup {
            is_deleting: meta.is_deleting(),
            is_paused: cluster["spec"]["paused"] == true
                || meta.annotations.contains_key(kinds::PAUSED),
            breakages: reader.breakages.len(),
            is_blind: reader.is_blind(),
            is_edited: all_edits.of_object(object).next().is_some(),
        };
        Ok(LoadedCluster {
            cx: self.cx,
            object,
            engine: TopologyEngine {
                setup,
                topology,
                settled: Settled::default(),
            },
            names: reader.names,
            parts: reader.parts,
            breakages: reader.breakages,
            gaps: reader.gaps,
            hook_signs,
            reconciled: stored,
            edit: edits::of_templates(all_edits, object, class_of(&cluster, &object.namespace))?,
        })
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let (store, cluster) = (self.cx.store, with_topology(rollout).unwrap_or_default());
        let (namespace, class) = class_of(&cluster, &rollout.namespace);
        let label = (kinds::CLUSTER_NAME, rollout.name.as_str());
        let parts = kinds::ALL
            .iter()
            .flat_map(|kind| store.labelled_in(kind, &rollout.namespace, label));
        Inputs {
            objects: parts
                .chain(store.get(&kinds::CLASS, namespace, class))
                .collect(),
            ..Inputs::default()
        }
    }
}

//! Which objects a ManifestWorkReplicaSet is read from.

use std::rc::Rc;
use std::sync::Arc;

use super::inventory::Inventory;
use super::load;
use super::rollout::LoadedReplicaSet;
use crate::controller::{Admission, Inputs, Loader, Pool};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::projects::ocm::api::admission;
use crate::projects::ocm::api::kinds::{
    BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, REPLICA_SET, SCORE, WORK,
};
use crate::projects::ocm::api::replica_set;

impl<'a> Loader<'a> for Rc<Inventory<'a>> {
    type Rollout = LoadedReplicaSet<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.cx.in_scope(&REPLICA_SET).collect()
    }

    fn load(&self, rollout: &'a Arc<Object>) -> Result<LoadedReplicaSet<'a>, Problem> {
        load::rollout(self, rollout)
    }

    fn admit(&self, object: &Object) -> Admission {
        admission::admit(&self.cx, self.crds, object)
    }

    fn inputs(&self, rollout: &'a Object) -> Inputs<'a> {
        let names = replica_set::placement_names(rollout);
        let placements = names
            .iter()
            .filter_map(|name| self.cx.store.get(&PLACEMENT, &rollout.namespace, name));
        let anywhere = [&CLUSTER, &CLUSTER_SET, &SCORE, &WORK].map(|kind| Pool {
            kind,
            namespace: None,
        });
        let here = [&BINDING, &DECISION].map(|kind| Pool {
            kind,
            namespace: Some(&rollout.namespace),
        });
        Inputs {
            objects: placements.chain(self.stopped_by).collect(),
            kinds: Vec::new(),
            pools: anywhere.into_iter().chain(here).collect(),
        }
    }
}

//! What of Cluster API is not modelled, and what a base needs to show an edit's effect.

use serde_json::Value;

use super::ClusterApi;
use super::api::fields::with_topology;
use super::api::kinds;
use super::api::kinds::{CLUSTER, CONTROL_PLANE, DEPLOYMENT, MACHINE, POOL};
use crate::controller::{Reach, Surroundings, reach};
use crate::k8s::{Edit, Kind, Object, Store, Unmodelled};

const DOMAIN: &str = "cluster.x-k8s.io";

impl Reach for ClusterApi {
    fn decides(&self, _: &Unmodelled) -> bool {
        false
    }

    fn carries(&self, _: Surroundings<'_>, other: &Unmodelled) -> Option<String> {
        let makes_machines = other.kind.ends_with("Template") || other.kind == "MachineSet";
        let is_add_on = other.group.starts_with("addons.");
        (other.group.ends_with(DOMAIN) && (makes_machines || is_add_on))
            .then(|| "it can change machines or clusters, and its kind is not modelled".into())
    }

    fn selects_from(&self, other: &Unmodelled) -> Option<&'static Kind> {
        (other.group == format!("addons.{DOMAIN}")).then_some(&CLUSTER)
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        if *object.kind == CLUSTER {
            return with_topology(object)
                .is_none()
                .then_some("it has no spec.topology, and only a topology's upgrade is modelled");
        }
        let is_part = [&DEPLOYMENT, &POOL].contains(&object.kind) || is_control_plane(object);
        (is_part && object.label(kinds::OWNED).is_none())
            .then_some("no Cluster's topology owns it, and only a topology's upgrade is modelled")
    }

    fn unforeseen(&self, _: &Store, edit: &Edit) -> Option<&'static str> {
        reach::removes_state(self, edit).or_else(|| {
            (is_managed(edit.object()) && reach::writes_spec(edit)).then_some(
                "the merge writes its spec directly, which can replace or delete machines, and only edits of the Cluster are modelled",
            )
        })
    }

    fn unseen(&self, object: &Object) -> Option<&'static str> {
        is_managed(object).then_some(
            "a part of its spec that mwrs does not read can replace machines, and no manifest from --previous or --since shows that this part is unchanged",
        )
    }

    fn lacks(&self, store: &Store, object: &Object) -> Option<String> {
        match object.label(kinds::CLUSTER_NAME) {
            Some(name) if !store.is_listed(&CLUSTER) => store
                .get(&CLUSTER, &object.namespace, name)
                .is_none()
                .then(|| format!("Cluster {}/{name}", object.namespace)),
            _ => reach::unless_loaded(store, &CLUSTER),
        }
    }
}

/// The engine takes its spec for what a controller has written.
fn is_managed(object: &Object) -> bool {
    [&DEPLOYMENT, &POOL, &MACHINE].contains(&object.kind)
        || is_control_plane(object)
        || (*object.kind == CONTROL_PLANE && object.label(kinds::OWNED).is_some())
}

/// Other projects, service meshes among them, have kinds that end in ControlPlane too.
fn is_control_plane(object: &Object) -> bool {
    let has_group = |head: Value| {
        head["apiVersion"]
            .as_str()
            .is_some_and(|v| v.contains(DOMAIN))
    };
    *object.kind == CONTROL_PLANE && object.decode_head().is_ok_and(has_group)
}

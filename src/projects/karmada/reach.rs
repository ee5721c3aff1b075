//! What of Karmada is not modelled, and what a base needs to show an edit's effect.

use super::Karmada;
use super::api::MultiClusterService;
use super::api::kinds::{BINDING, CLUSTER, MULTI_CLUSTER_SERVICE, SERVICE, WORK};
use crate::controller::{Reach, Surroundings, reach};
use crate::k8s::{Edit, Kind, Object, Store, Unmodelled};

impl Reach for Karmada {
    fn decides(&self, other: &Unmodelled) -> bool {
        match other.group.as_str() {
            "policy.karmada.io" | "apps.karmada.io" | "work.karmada.io" => true,
            "networking.karmada.io" => other.kind == "MultiClusterIngress",
            _ => false,
        }
    }

    fn carries(&self, around: Surroundings<'_>, other: &Unmodelled) -> Option<String> {
        let names = |(kind, name): &(String, String)| {
            *kind == other.kind && (name.is_empty() || *name == other.name)
        };
        let policy = around.policies.iter().find(|policy| {
            self.decides(policy)
                && (policy.namespace.is_empty()
                    || policy.is_anywhere
                    || other.may_be_in(&policy.namespace))
                && policy.selected.iter().any(names)
        })?;
        Some(format!(
            "{} may select it, and what that propagates is not modelled",
            policy.title()
        ))
    }

    fn selects_from(&self, other: &Unmodelled) -> Option<&'static Kind> {
        (other.group == "policy.karmada.io").then_some(&CLUSTER)
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        ([&WORK, &BINDING].contains(&object.kind) && !object.stored)
            .then_some("only what Karmada writes for a MultiClusterService is modelled")
    }

    /// What goes with the Service of a MultiClusterService is in the report.
    fn unforeseen(&self, store: &Store, edit: &Edit) -> Option<&'static str> {
        let object = edit.object();
        let owner = store.get(&MULTI_CLUSTER_SERVICE, &object.namespace, &object.name);
        let owner = owner.and_then(|owner| owner.decode::<MultiClusterService>().ok());
        let is_followed =
            *object.kind == SERVICE && owner.is_some_and(|it| it.spec.is_cross_cluster());
        reach::removes_state(self, edit).filter(|_| !is_followed)
    }

    fn lacks(&self, store: &Store, _: &Object) -> Option<String> {
        reach::unless_loaded(store, &MULTI_CLUSTER_SERVICE)
    }
}

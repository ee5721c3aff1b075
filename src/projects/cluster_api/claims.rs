//! Which changes of Cluster API's objects the model predicts, and what a base needs to show them.

use super::ClusterApi;
use super::api::fields::with_topology;
use super::api::kinds::{self, CLASS, CLUSTER, CONTROL_PLANE, DEPLOYMENT, MACHINE, POOL};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Object, Store};
use crate::merge::{CREATION, Claimant, DELETION, Ledger};

const PAUSED: &str = "metadata.annotations.cluster.x-k8s.io/paused";

pub static CLAIMS: Claims = Claims {
    domains: &["cluster.x-k8s.io"],
    // What the topology controller writes has no spec here, since the engine takes that for its own work.
    kinds: &[
        Claim::new(
            &CLUSTER,
            &[
                CREATION,
                DELETION,
                "spec.topology",
                "spec.paused",
                PAUSED,
                "metadata.annotations.topology.cluster.x-k8s.io/upgrade-concurrency",
                "metadata.annotations.unsafe.topology.cluster.x-k8s.io/disable-update-version-check",
                "metadata.annotations.before-upgrade.hook.cluster.cluster.x-k8s.io",
            ],
        ),
        Claim::new(&CLASS, &[CREATION, "spec"]),
        Claim::new(&DEPLOYMENT, &[PAUSED]),
        Claim::new(&POOL, &[PAUSED]),
        Claim::new(&MACHINE, &[]),
        Claim::new(&CONTROL_PLANE, &[]),
    ],
    hub_wide: &[&crate::projects::nodes::NODE],
    lacks,
};

impl Claimant for ClusterApi {
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        let others = cx.store.unmodelled.iter().chain(cx.store.consumers());
        let add_ons = others.filter(|it| it.group() == kinds::RESOURCE_SET.group);
        ledger.follow_selectors(&CLUSTER, &Vec::from_iter(add_ons));
    }
}

fn lacks(store: &Store, object: &Object) -> Option<String> {
    match object.label(kinds::CLUSTER_NAME) {
        Some(name) if !store.is_listed(&CLUSTER) => store
            .get(&CLUSTER, &object.namespace, name)
            .is_none()
            .then(|| format!("Cluster {}/{name}", object.namespace)),
        _ => unless_loaded(store, &CLUSTER),
    }
}

pub fn leaves_out(object: &Object) -> Option<&'static str> {
    if *object.kind == CLUSTER {
        return with_topology(object)
            .is_none()
            .then_some("it has no spec.topology, and only a topology's upgrade is modelled");
    }
    // Other projects, service meshes among them, have kinds that end in ControlPlane too.
    let is_part = [&DEPLOYMENT, &POOL, &CONTROL_PLANE].contains(&object.kind)
        && CLAIMS.has_group(object.group());
    (is_part && object.label(kinds::OWNED).is_none())
        .then_some("no Cluster's topology owns it, and only a topology's upgrade is modelled")
}

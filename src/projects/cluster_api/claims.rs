//! Which changes of Cluster API's objects the model predicts, and what a base needs to show them.

use std::sync::Arc;

use serde_json::Value;

use super::ClusterApi;
use super::api::fields::{control_plane_of, with_topology};
use super::api::kinds::{self, CLASS, CLUSTER, CONTROL_PLANE, DEPLOYMENT, MACHINE, POOL};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Object, Store};
use crate::merge::{CREATION, Claimant, DELETION, Entry, Ledger};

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
    implicit_labels: &[],
    lacks,
};

impl Claimant for ClusterApi {
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        let knows_earlier_files = ledger.knows_earlier_files;
        for entry in ledger.changed() {
            let object = &entry.object;
            if !CLAIMS.has_group(object.group()) {
                continue;
            }
            if [&DEPLOYMENT, &POOL, &CONTROL_PLANE].contains(&object.kind)
                && object.label(kinds::OWNED).is_none()
            {
                claim_unmanaged(entry, cx.store);
            } else if object.kind_name().ends_with("Template") && knows_earlier_files {
                // A new template does nothing until something names it, and that edit is judged.
                entry.predict(CREATION);
            }
        }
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

/// A target's own spec decides only where its Cluster has no topology.
fn claim_unmanaged(entry: &mut Entry, store: &Store) {
    let object = entry.object.clone();
    let is_own = |cluster: &&Arc<Object>| match *object.kind == CONTROL_PLANE {
        true => control_plane_of(&cluster.decode().unwrap_or_default())
            .is_some_and(|(.., name)| name == object.name),
        false => kinds::cluster_of(&object).as_ref() == Some(&cluster.name),
    };
    let cluster = store.in_namespace(&CLUSTER, &object.namespace).find(is_own);
    if cluster.is_none_or(|it| with_topology(it).is_some()) {
        return entry.doubt("no topology owns it, and the input has no Cluster without a topology that it belongs to");
    }
    let spec: Value = object.decode_spec().unwrap_or_default();
    let limits = &spec["rollout"].get("strategy").unwrap_or(&spec["strategy"])["rollingUpdate"];
    if limits["maxSurge"] == 0 && limits["maxUnavailable"] == 0 {
        return entry.doubt("its webhook refuses maxSurge and maxUnavailable that are both 0");
    }
    let on_hub: Value = store
        .version_of(&object)
        .and_then(|it| store.as_on_hub(it).decode_spec().ok())
        .unwrap_or_default();
    let fields: &[&str] = match *object.kind == CONTROL_PLANE {
        // An older snapshot did not keep the machine template.
        true if on_hub.get("machineTemplate").is_none() => &["spec.version", "spec.replicas"],
        true => &["spec.version", "spec.replicas", "spec.machineTemplate"],
        false => &[
            CREATION,
            DELETION,
            "spec.replicas",
            "spec.template",
            "spec.strategy",
            "spec.rollout.strategy",
        ],
    };
    fields.iter().for_each(|field| entry.predict(field));
}

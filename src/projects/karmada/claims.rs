//! Which changes of Karmada's objects the model predicts, and what a base needs to show them.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::Karmada;
use super::api::MultiClusterService;
use super::api::kinds::{BINDING, CLUSTER, MULTI_CLUSTER_SERVICE, SERVICE, WORK};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Coverage, Object, Store};
use crate::merge::{CREATION, Change, Claimant, DECIDES, DELETION, Entry, Incomplete, Ledger};

/// A Work holds a copy of these, so the model compares them all.
const COPIED: &[&str] = &[
    CREATION,
    DELETION,
    "spec",
    "metadata.labels",
    "metadata.annotations",
];

pub static CLAIMS: Claims = Claims {
    domains: &["karmada.io"],
    kinds: &[
        Claim::new(&MULTI_CLUSTER_SERVICE, COPIED),
        Claim::new(&SERVICE, COPIED),
        Claim::new(
            &CLUSTER,
            &[CREATION, DELETION, "metadata.labels", "spec.taints"],
        ),
    ],
    hub_wide: &[&CLUSTER],
    lacks: |store, _| unless_loaded(store, &MULTI_CLUSTER_SERVICE),
};

impl Claimant for Karmada {
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        let store = cx.store;
        let is_of_service = |binding: &Object| {
            let name = binding.name.strip_suffix("-service");
            name.is_some_and(|name| {
                store
                    .get(&MULTI_CLUSTER_SERVICE, &binding.namespace, name)
                    .is_some()
            })
        };
        let bindings = || store.all(&BINDING).filter(|it| !is_of_service(it));
        ledger.follow(bindings());
        let others = store.unmodelled.iter().chain(store.consumers());
        let policies =
            others.filter(|it| ["policy.karmada.io", BINDING.group].contains(&it.group()));
        let selectors: Vec<&Arc<Object>> = policies.chain(bindings()).collect();
        let with_dependencies = Vec::from_iter(
            selectors
                .iter()
                .filter(|it| it.json().contains("\"propagateDeps\":true")),
        );
        let is_covered = |it: &&Arc<Object>| {
            with_dependencies
                .iter()
                .any(|policy| policy.namespace.is_empty() || it.may_be_in(&policy.namespace))
        };
        ledger.follow(store.unmodelled.iter().filter(is_covered));
        ledger.follow_selectors(&CLUSTER, &selectors);
        if let Some(selector) = selectors.first() {
            ledger.follow_templates(selector);
        }
        let inhabited = LazyCell::new(|| {
            let stored = store.objects().filter(|it| it.stored);
            HashSet::<_>::from_iter(stored.map(|it| it.namespace.as_str()))
        });
        let has_members = store.count(&CLUSTER) > 0;
        let are_bindings_hidden = matches!(store.coverage(&BINDING), Some(Coverage::Unreadable(_)));
        let is_listed = |namespace: &str| {
            namespace.is_empty()
                || store.covers(namespace)
                || store.coverage(&BINDING) == Some(&Coverage::Listed)
        };
        for entry in ledger.changed() {
            let object = entry.object.clone();
            let is_member = *object.kind == CLUSTER;
            if *object.kind == SERVICE
                && entry.is_read
                && store.is_loaded(&MULTI_CLUSTER_SERVICE)
                && !is_followed(store, &object)
            {
                entry.doubt("its MultiClusterService is not of the type CrossCluster, and only that is modelled");
            } else if is_member && entry.touches("spec.taints") && !selectors.is_empty() {
                entry.doubt("its taints change, and whether that evicts or attracts propagated workloads is not modelled");
            } else if has_members && is_copied_namespace(entry) {
                let effect = match entry.change {
                    Change::Removed => "deletes",
                    // A base lists no Namespaces, but what it holds in one shows that it is not new.
                    Change::Added if inhabited.contains(object.name.as_str()) => continue,
                    Change::Added => "creates",
                    Change::Edited | Change::None => "changes",
                };
                entry.doubt(format!("Karmada copies every Namespace to its members, so the merge {effect} it there too"));
            } else if (is_member || !entry.is_read)
                && (are_bindings_hidden || (has_members && !is_listed(&object.namespace)))
            {
                entry.doubt(Incomplete::BaseLacks {
                    what: "the ResourceBindings, which show what Karmada propagates".into(),
                    has_rollouts: true,
                });
            }
        }
    }
}

/// Karmada needs no policy for a Namespace. It leaves out its own, Kubernetes' and those that opt out.
fn is_copied_namespace(entry: &Entry) -> bool {
    let (object, name) = (&entry.object, entry.object.name.as_str());
    let is_reserved = ["default", "karmada-cluster", "karmada-system"].contains(&name)
        || name.starts_with("karmada-es-")
        || name.starts_with("kube-");
    // One that opted out late is on the members still, and its deletion takes it from them.
    let opts_out = || {
        let labels = &object.content()["metadata"]["labels"];
        entry.change != Change::Removed
            && labels["namespace.karmada.io/skip-auto-propagation"] == "true"
    };
    (object.group(), object.kind_name()) == ("", "Namespace") && !is_reserved && !opts_out()
}

/// Whether what becomes of the Service is in the report of its MultiClusterService.
fn is_followed(store: &Store, service: &Object) -> bool {
    let owner = store.get(&MULTI_CLUSTER_SERVICE, &service.namespace, &service.name);
    let owner = owner.and_then(|owner| owner.decode::<MultiClusterService>().ok());
    owner.is_some_and(|it| it.spec.is_cross_cluster())
}

pub fn leaves_out(object: &Object) -> Option<&'static str> {
    if [&WORK, &BINDING].contains(&object.kind) {
        return (!object.stored)
            .then_some("only what Karmada writes for a MultiClusterService is modelled");
    }
    let decides = match object.group() {
        "policy.karmada.io" | "apps.karmada.io" | "work.karmada.io" => true,
        "networking.karmada.io" => object.kind_name() == "MultiClusterIngress",
        _ => false,
    };
    decides.then_some(DECIDES)
}

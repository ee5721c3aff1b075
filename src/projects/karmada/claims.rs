//! Which changes of Karmada's objects the model predicts, and what a base needs to show them.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::Karmada;
use super::api::MultiClusterService;
use super::api::kinds::{
    BINDING, CLUSTER, CLUSTER_BINDING, CLUSTER_OVERRIDE, CLUSTER_POLICY, MULTI_CLUSTER_SERVICE,
    OVERRIDE, POLICIES, POLICY, SERVICE, WORK,
};
use super::propagation::resource::Binding;
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Coverage, Object, Store, builtin};
use crate::merge::{CREATION, Change, Claimant, DECIDES, DELETION, Entry, Incomplete, Ledger};

/// A Work holds a copy of these, so the model compares them all.
const COPIED: &[&str] = &[
    CREATION,
    DELETION,
    "spec",
    "metadata.labels",
    "metadata.annotations",
];

const OF_POLICY: &[&str] = &[
    CREATION,
    DELETION,
    "spec.resourceSelectors",
    "spec.placement",
    "spec.priority",
    "spec.preemption",
    "spec.activationPreference",
    "spec.propagateDeps",
    "spec.suspension",
    "spec.preserveResourcesOnDeletion",
];
const ONLY_LATER: &[(&str, &str)] = &[("spec.association", "no controller reads it")];

pub static CLAIMS: Claims = Claims {
    domains: &["karmada.io"],
    kinds: &[
        Claim::new(&MULTI_CLUSTER_SERVICE, COPIED),
        Claim::new(&SERVICE, COPIED),
        Claim::new(
            &CLUSTER,
            &[
                CREATION,
                DELETION,
                "metadata.labels",
                "spec.taints",
                "spec.provider",
                "spec.region",
                "spec.zone",
                "spec.zones",
            ],
        ),
        Claim::new(&POLICY, OF_POLICY).inert(ONLY_LATER),
        Claim::new(&CLUSTER_POLICY, OF_POLICY).inert(ONLY_LATER),
        Claim::new(&OVERRIDE, &[CREATION, DELETION, "spec"]),
        Claim::new(&CLUSTER_OVERRIDE, &[CREATION, DELETION, "spec"]),
    ],
    hub_wide: &[&CLUSTER],
    implicit_labels: &[],
    lacks: |store, object| match object.kind.is_consumer() {
        true if can_schedule(store) => None,
        true => Some("Karmada's Clusters and ResourceBindings, in a dump or a new snapshot".into()),
        false if *object.kind == CLUSTER && can_schedule(store) => None,
        false => unless_loaded(store, &MULTI_CLUSTER_SERVICE),
    },
};

fn has_members(store: &Store) -> bool {
    store.is_loaded(&CLUSTER) && store.shows_hub(&CLUSTER)
}

/// A dump shows that there is no binding if it has resources that no policy has claimed.
fn can_schedule(store: &Store) -> bool {
    let is_claimed =
        |it: &&Arc<Object>| it.stored && it.head.contains("propagationpolicy.karmada.io/name");
    let stored = || store.unmodelled.iter().filter(|it| it.stored);
    let is_lazy = |it: &Arc<Object>| it.json().contains("\"Lazy\"");
    let has_none = || {
        stored().next().is_some()
            && (!stored().any(|it| is_claimed(&it)) || store.all(&POLICY).any(is_lazy))
    };
    has_members(store)
        && !store.predates_deliveries
        && (store.is_loaded(&BINDING) || store.is_loaded(&CLUSTER_BINDING) || has_none())
}

/// A control plane with policies and no binding has propagated nothing yet, so a new resource only lands.
fn is_first_resource(entry: &Entry, store: &Store) -> bool {
    entry.change == Change::Added
        && entry.object.content()["spec"]["replicas"] != 0
        && has_members(store)
        && store
            .all(&POLICY)
            .chain(store.all(&CLUSTER_POLICY))
            .any(|it| it.stored)
        && !store.predates_deliveries
}

fn is_followed_reader([group, kind, ..]: &[String; 4]) -> bool {
    let mut own = POLICIES.into_iter().chain([&BINDING, &CLUSTER_BINDING]);
    own.any(|it| it.key() == (group, kind)) || builtin::scope(group, kind).is_some()
}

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
        let bindings = || Binding::objects(store).filter(|it| !is_of_service(it));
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
        let is_modelled = can_schedule(store);
        let is_unmodelled = |it: &&Arc<Object>| {
            !is_modelled || !is_followed_reader(&it.identity().map(String::from))
        };
        let unmodelled = Vec::from_iter(selectors.iter().copied().filter(is_unmodelled));
        ledger.follow_selectors(&CLUSTER, &unmodelled);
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
        let (mut may_evict, mut presumed_new) = (Vec::new(), Vec::new());
        let knows_earlier_files = ledger.knows_earlier_files;
        for entry in ledger.changed() {
            let object = entry.object.clone();
            let is_member = *object.kind == CLUSTER;
            if *object.kind == SERVICE
                && entry.is_read
                && store.is_loaded(&MULTI_CLUSTER_SERVICE)
                && !is_followed(store, &object)
            {
                entry.doubt("its MultiClusterService is not of the type CrossCluster, and only that is modelled");
            } else if is_member && entry.touches("spec.taints") && !unmodelled.is_empty() {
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
            } else if (is_modelled || is_first_resource(entry, store))
                && !entry.readers.is_empty()
                && entry.readers.iter().all(is_followed_reader)
            {
                entry.followed_by("karmada");
                presumed_new.extend((!is_modelled && !knows_earlier_files).then(|| object.title()));
            } else if is_member && !selectors.is_empty() && gains_no_execute(entry) {
                may_evict.push(object.name.clone());
            }
        }
        ledger.notes.extend((!presumed_new.is_empty()).then(|| format!(
            "The base has no ResourceBindings, so this is taken to be the first release of {}. If the dump leaves them out, take it again with them.", crate::words::few(&presumed_new)
        )));
        ledger.notes.extend(may_evict.iter().map(|name| format!(
            "The NoExecute taint on {name} is taken to evict nothing, as with Karmada's default flags. With --enable-no-execute-taint-eviction, it evicts what does not tolerate it."
        )));
    }
}

fn gains_no_execute(cluster: &Entry) -> bool {
    let count = |it: &Arc<Object>| it.json().matches("NoExecute").count();
    cluster
        .before
        .as_ref()
        .is_some_and(|old| count(old) < count(&cluster.object))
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
    if [&WORK, &BINDING, &CLUSTER_BINDING].contains(&object.kind) {
        return (!object.stored)
            .then_some("only what Karmada itself writes of this kind is modelled");
    }
    if POLICIES
        .iter()
        .any(|it| it.key() == (object.group(), object.kind_name()))
    {
        return None;
    }
    let decides = match object.group() {
        "policy.karmada.io" | "apps.karmada.io" | "work.karmada.io" => true,
        "networking.karmada.io" => object.kind_name() == "MultiClusterIngress",
        _ => false,
    };
    decides.then_some(DECIDES)
}

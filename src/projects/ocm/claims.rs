//! Which changes of OCM's objects the model predicts, and what a base needs to show them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Ocm;
use super::api::kinds::{
    BINDING, CLUSTER, CLUSTER_MANAGER, CLUSTER_SET, DECISION, ENGINE, PLACEMENT, REPLICA_SET,
    SCORE, WORK,
};
use super::api::{owner, replica_set};
use super::consumers::hub_templates::{ANY_LABEL, READS};
use super::consumers::kinds::{APPLICATION_SET, GITOPS_CLUSTER, PLACEMENT_RULE, POLICY};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Object, Store};
use crate::merge::{CREATION, Claimant, DELETION, Entry, Ledger, NotJudged};

const LABELS: &str = "metadata.labels";
const SCHEDULING_DISABLED: &str =
    "metadata.annotations.cluster.open-cluster-management.io/experimental-scheduling-disable";
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
const UNREAD: &str = "no controller reads it on this kind";

pub static CLAIMS: Claims = Claims {
    domains: &[
        "open-cluster-management.io",
        "multicluster.openshift.io",
        "ramendr.openshift.io",
    ],
    kinds: &[
        Claim::new(&REPLICA_SET, &[CREATION, DELETION, "spec", LABELS]),
        Claim::new(
            &PLACEMENT,
            &[CREATION, DELETION, "spec", SCHEDULING_DISABLED],
        )
        .inert(&[(LABELS, UNREAD)]),
        Claim::new(&DECISION, &[CREATION, DELETION, LABELS]),
        Claim::new(
            &CLUSTER,
            &[
                CREATION,
                DELETION,
                LABELS,
                "spec.taints",
                "spec.hubAcceptsClient",
            ],
        )
        .inert(&[(
            "spec.leaseDurationSeconds",
            "it only sets how often the agent reports",
        )]),
        Claim::new(&CLUSTER_SET, &[CREATION, DELETION, "spec.clusterSelector"]),
        Claim::new(&BINDING, &[CREATION, DELETION, "spec.clusterSet"]),
        Claim::new(&SCORE, &[CREATION, DELETION]),
        Claim::new(&WORK, &[CREATION, "spec", LABELS]),
    ],
    hub_wide: &[&CLUSTER, &CLUSTER_SET, &SCORE, &CLUSTER_MANAGER, &ENGINE],
    lacks,
};

impl Claimant for Ocm {
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        // A GitOpsCluster copies each cluster, with its labels, to a Secret that these generators select.
        let has_generator = |set: &&Arc<Object>| set.json().contains("\"clusters\":{");
        let mut selectors = Vec::from_iter(cx.store.all(&APPLICATION_SET).filter(has_generator));
        if let Some(set) = selectors.first() {
            let is_cluster =
                |it: &Arc<Object>| it.content()["metadata"]["labels"][SECRET_TYPE] == "cluster";
            for entry in ledger
                .changed()
                .filter(|it| it.object.kind_name() == "Secret")
            {
                if entry.before.iter().chain([&entry.object]).any(is_cluster) {
                    entry.doubt(NotJudged::ReadBy(set.title()));
                }
            }
        }
        if !ledger.changed().any(|it| *it.object.kind == CLUSTER) {
            return;
        }
        selectors.retain(|_| cx.store.count(&GITOPS_CLUSTER) > 0);
        selectors.extend(cx.store.all(&PLACEMENT_RULE));
        ledger.follow_selectors(&CLUSTER, &selectors);
        let readers = label_readers(cx.store);
        let mut specs = cx.store.all(&PLACEMENT).filter_map(|it| it.spec.as_ref());
        let has_timed_toleration = specs.any(|spec| spec.contains("\"tolerationSeconds\""));
        for entry in ledger.changed().filter(|it| *it.object.kind == CLUSTER) {
            let is_read = |label: &str| match label {
                ANY_LABEL => entry.touches("metadata"),
                key => entry.changed_labels().any(|it| it == key),
            };
            if let Some((_, policy)) = readers.iter().find(|(label, _)| is_read(label)) {
                entry.doubt(NotJudged::ReadBy(policy.title()));
            }
            if let Some(why) = unforeseen(entry, has_timed_toleration) {
                entry.doubt(why);
            }
        }
    }
}

/// Each cluster label that a hub template reads, with a Policy that does.
fn label_readers(store: &Store) -> BTreeMap<String, &Arc<Object>> {
    let mut readers = BTreeMap::new();
    for policy in store.all(&POLICY) {
        let spec: Value = policy.decode_spec().unwrap_or_default();
        let reads = spec[READS].as_array().into_iter().flatten();
        readers
            .extend(reads.filter_map(|it| Some((it["clusterLabel"].as_str()?.to_owned(), policy))));
    }
    readers
}

/// What follows later from an edit of a cluster.
fn unforeseen(cluster: &Entry, has_timed_toleration: bool) -> Option<&'static str> {
    let [old, new] = [cluster.before.as_ref()?, &cluster.object]
        .map(|it| it.decode_spec::<Value>().unwrap_or_default());
    if old["hubAcceptsClient"] == true && new["hubAcceptsClient"] != true {
        return Some(
            "the hub stops accepting its agent, so it becomes unreachable and can lose its ManifestWorks",
        );
    }
    let [old, new] =
        [&old, &new].map(|spec| spec["taints"].as_array().map_or(&[][..], Vec::as_slice));
    let mut added = new
        .iter()
        .filter(|taint| old.iter().all(|other| other["key"] != taint["key"]));
    (has_timed_toleration && added.any(|taint| taint["effect"] == "NoSelect"))
        .then_some("it gets a taint, and may leave a Placement once tolerationSeconds has passed")
}

/// An edit of a Placement itself shows in the clusters that join and leave it.
fn lacks(store: &Store, object: &Object) -> Option<String> {
    if [&PLACEMENT, &CLUSTER_MANAGER, &ENGINE].contains(&object.kind) || store.is_listed(&PLACEMENT)
    {
        return None;
    }
    let is_concerned = |namespace: &str| {
        !object.kind.namespaced || object.kind.is_per_cluster || namespace == object.namespace
    };
    let mut sets = (store.all(&REPLICA_SET)).filter(|set| is_concerned(&set.namespace));
    let missing = sets.find_map(|set| {
        let mut names = replica_set::placement_names(set).into_iter();
        let name = names.find(|name| store.get(&PLACEMENT, &set.namespace, name).is_none())?;
        Some(format!("Placement {}/{name}", set.namespace))
    });
    missing.or_else(|| unless_loaded(store, &PLACEMENT))
}

/// For [`Controller::leaves_out`](crate::controller::Controller::leaves_out).
pub fn leaves_out(object: &Object) -> Option<&'static str> {
    if *object.kind == WORK && owner::of_work(object).is_none() {
        return Some("only the ManifestWorks of a ManifestWorkReplicaSet are modelled");
    }
    let decides = ["PlacementRule", "PolicyGenerator"].contains(&object.kind_name());
    (decides && object.group().ends_with(".open-cluster-management.io"))
        .then_some(crate::merge::DECIDES)
}

//! Which changes of OCM's objects the model predicts, and what a base needs to show them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::api::kinds::{
    BINDING, CLUSTER, CLUSTER_MANAGER, CLUSTER_SET, DECISION, ENGINE, PLACEMENT, REPLICA_SET,
    SCORE, WORK,
};
use super::api::{owner, release, replica_set};
use super::consumers::kinds::{
    APPLICATION_SET, CHANNEL, GITOPS_CLUSTER, KLUSTERLET_CONFIG, PLACEMENT_BINDING, PLACEMENT_RULE,
    POLICY, POLICY_SET, RECOVERY_CONTROL, SUBSCRIPTION,
};
use super::consumers::summaries::hub_templates::{ANY_LABEL, READS};
use super::{Ocm, add_on, by_hand};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Object, Store};
use crate::merge::{CREATION, Change, Claimant, DELETION, Entry, Ledger, NotJudged};

const LABELS: &str = "metadata.labels";
const SCHEDULING_DISABLED: &str =
    "metadata.annotations.cluster.open-cluster-management.io/experimental-scheduling-disable";
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
const WHOLE: &[&str] = &[CREATION, DELETION, "spec"];
const DESCRIBES: &str = "it only describes the object";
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
        Claim::new(
            &POLICY,
            &[
                CREATION,
                DELETION,
                "spec",
                "metadata.annotations.policy.open-cluster-management.io/trigger-update",
            ],
        )
        .inert(&[
            (
                "metadata.annotations.policy.open-cluster-management.io/standards",
                DESCRIBES,
            ),
            (
                "metadata.annotations.policy.open-cluster-management.io/categories",
                DESCRIBES,
            ),
            (
                "metadata.annotations.policy.open-cluster-management.io/controls",
                DESCRIBES,
            ),
            (
                "metadata.annotations.policy.open-cluster-management.io/description",
                DESCRIBES,
            ),
        ]),
        Claim::new(
            &POLICY_SET,
            &[CREATION, DELETION, "spec.policies", "spec.exclusions"],
        )
        .inert(&[("spec.description", DESCRIBES)]),
        Claim::new(
            &PLACEMENT_BINDING,
            &[
                CREATION,
                DELETION,
                "placementRef",
                "subjects",
                "subFilter",
                "bindingOverrides",
            ],
        ),
        Claim::new(
            &PLACEMENT_RULE,
            &[
                CREATION,
                DELETION,
                "spec.clusters",
                "spec.clusterSelector",
                "spec.clusterConditions",
                "spec.clusterReplicas",
                "spec.schedulerName",
            ],
        ),
        Claim::new(
            &SUBSCRIPTION,
            &[
                CREATION,
                DELETION,
                "spec",
                "metadata.annotations.apps.open-cluster-management.io/git-path",
                "metadata.annotations.apps.open-cluster-management.io/github-path",
                "metadata.annotations.apps.open-cluster-management.io/bucket-path",
                "metadata.annotations.apps.open-cluster-management.io/git-branch",
                "metadata.annotations.apps.open-cluster-management.io/github-branch",
                "metadata.annotations.apps.open-cluster-management.io/git-tag",
                "metadata.annotations.apps.open-cluster-management.io/git-desired-commit",
                "metadata.annotations.apps.open-cluster-management.io/git-clone-depth",
                "metadata.annotations.apps.open-cluster-management.io/reconcile-rate",
                "metadata.annotations.apps.open-cluster-management.io/reconcile-option",
                "metadata.annotations.apps.open-cluster-management.io/manual-refresh-time",
                "metadata.annotations.apps.open-cluster-management.io/cluster-admin",
            ],
        ),
        Claim::new(&CHANNEL, WHOLE).inert(&[(
            "metadata.annotations.apps.open-cluster-management.io/reconcile-rate",
            "it only sets how often the source is read",
        )]),
        Claim::new(&APPLICATION_SET, WHOLE),
        Claim::new(&GITOPS_CLUSTER, WHOLE),
        Claim::new(&RECOVERY_CONTROL, WHOLE),
        Claim::new(&KLUSTERLET_CONFIG, WHOLE),
    ],
    hub_wide: &[&CLUSTER, &CLUSTER_SET, &SCORE, &CLUSTER_MANAGER, &ENGINE],
    implicit_labels: &[(
        crate::projects::ocm::api::kinds::CLUSTER_SET_LABEL,
        "default",
    )],
    lacks,
};

impl Claimant for Ocm {
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        for entry in ledger.changed() {
            if !entry.readers.is_empty()
                && (entry.readers.iter()).all(|it| follows(cx.store, it, entry))
            {
                entry.followed_by(release::CONTROLLER);
            } else if by_hand::is_one(&entry.object) {
                entry.predict(DELETION);
                entry.needs_no_hub = true;
            } else if *entry.object.kind == PLACEMENT && entry.change == Change::Added {
                // Wherever its clusters are, a new Placement takes nothing from them.
                let mut sets = cx.store.in_namespace(&REPLICA_SET, &entry.object.namespace);
                let add_ons = cx.store.count(add_on::AS_CONSUMER.kind);
                entry.needs_no_hub = sets.next().is_none() && add_ons == 0;
            }
        }
        // These generators select Argo CD's Secrets, of which only a GitOpsCluster's are modelled.
        let has_generator = |set: &&Arc<Object>| set.json().contains("\"clusters\":{");
        if let Some(set) = cx.store.all(&APPLICATION_SET).find(has_generator) {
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

/// Whether the model of the reader tells what the change of a plain object does.
fn follows(store: &Store, [group, kind, namespace, name]: &[String; 4], input: &Entry) -> bool {
    // A generator is taken to have a ConfigMap like this one, unless that is removed under it.
    let is_as_assumed = || match input.change {
        Change::Added => input.object.content()["data"]["kind"] == "placementdecisions",
        Change::Removed => store
            .get(&APPLICATION_SET, namespace, name)
            .is_none_or(|set| !set.json().contains(&format!("{:?}", input.object.name))),
        Change::Edited | Change::None => false,
    };
    let reader = (group.as_str(), kind.as_str());
    // Without the bindings, it is not known where a Policy goes.
    (reader == POLICY.key() && store.is_loaded(&PLACEMENT_BINDING))
        || (reader == APPLICATION_SET.key() && is_as_assumed())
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
    if *object.kind == WORK && owner::of_work(object).is_none() && !by_hand::is_one(object) {
        return Some("a controller that is not modelled writes this ManifestWork");
    }
    let decides = object.kind_name() == "PolicyGenerator";
    (decides && object.group().ends_with(".open-cluster-management.io"))
        .then_some(crate::merge::DECIDES)
}

//! What of OCM is not modelled, and what a base needs to show an edit's effect.

use serde_json::Value;

use super::Ocm;
use super::api::kinds;
use super::api::kinds::{CLUSTER, CLUSTER_MANAGER, ENGINE, PLACEMENT, REPLICA_SET, WORK};
use super::api::replica_set;
use super::consumers::kinds::APPLICATION_SET;
use crate::controller::{Reach, Surroundings, reach};
use crate::k8s::{Edit, Kind, Object, Store, Unmodelled};

const DOMAIN: &str = ".open-cluster-management.io";
const DECIDING: [&str; 2] = ["PlacementRule", "PolicyGenerator"];
/// These take their clusters from a Placement, or say what lands there.
const CONSUMING: [&str; 5] = [
    "PlacementBinding",
    "Policy",
    "PolicySet",
    "Subscription",
    "GitOpsCluster",
];

impl Reach for Ocm {
    fn decides(&self, other: &Unmodelled) -> bool {
        other.group.ends_with(DOMAIN) && DECIDING.contains(&other.kind.as_str())
    }

    fn carries(&self, around: Surroundings<'_>, other: &Unmodelled) -> Option<String> {
        let is_consumer = (other.group.ends_with(DOMAIN) && CONSUMING.contains(&&*other.kind))
            || (other.group == "argoproj.io" && other.kind == "ApplicationSet");
        if is_consumer {
            return Some("it deploys resources to clusters, and what an edit of it does is not modelled. If the merge does not edit it, --since or --previous shows that".into());
        }
        let is_config_map = other.group.is_empty() && other.kind == "ConfigMap";
        let reference = is_config_map.then(|| format!("\"configMapRef\":{:?}", other.name))?;
        let mut sets = around
            .store
            .in_namespace(&APPLICATION_SET, &other.namespace);
        let set = sets.find(|set| set.spec.as_ref().is_some_and(|it| it.contains(&reference)))?;
        Some(format!(
            "a generator of {} finds its clusters through it",
            set.title()
        ))
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        (*object.kind == WORK && object.label(kinds::OWNER).is_none())
            .then_some("only the ManifestWorks of a ManifestWorkReplicaSet are modelled")
    }

    fn also_checks(&self, object: &Object) -> bool {
        !object.stored && self.leaves_out(object).is_some()
    }

    fn selects_from(&self, other: &Unmodelled) -> Option<&'static Kind> {
        (self.decides(other) && other.kind == "PlacementRule").then_some(&CLUSTER)
    }

    fn unforeseen(&self, store: &Store, edit: &Edit) -> Option<&'static str> {
        let Edit::Changed { before, after } = edit else {
            return reach::removes_state(self, edit).filter(|_| *edit.object().kind == WORK);
        };
        let [old, new] = [before, after].map(|it| it.decode_spec::<Value>().unwrap_or_default());
        if *after.kind == CLUSTER_MANAGER && old != new {
            Some("it changes the hub's controllers themselves, and so every rollout")
        } else if *after.kind != CLUSTER {
            None
        } else if old["hubAcceptsClient"] == true && new["hubAcceptsClient"] != true {
            Some(
                "the hub stops accepting its agent, so it becomes unreachable and can lose its ManifestWorks",
            )
        } else {
            (gains_taint(&old, &new) && tolerates_for_a_while(store)).then_some(
                "it gets a taint, and may leave a Placement once tolerationSeconds has passed",
            )
        }
    }

    /// An edit of a Placement itself shows in the clusters that join and leave it.
    fn lacks(&self, store: &Store, object: &Object) -> Option<String> {
        if [&PLACEMENT, &CLUSTER_MANAGER, &ENGINE].contains(&object.kind)
            || store.is_listed(&PLACEMENT)
        {
            return None;
        }
        let is_concerned = |namespace: &str| {
            self.is_hub_wide(object.kind)
                || object.kind.is_per_cluster
                || namespace == object.namespace
        };
        let mut sets = store
            .all(&REPLICA_SET)
            .filter(|set| is_concerned(&set.namespace));
        let missing = sets.find_map(|set| {
            let mut names = replica_set::placement_names(set).into_iter();
            let name = names.find(|name| store.get(&PLACEMENT, &set.namespace, name).is_none())?;
            Some(format!("Placement {}/{name}", set.namespace))
        });
        missing.or_else(|| reach::unless_loaded(store, &PLACEMENT))
    }

    fn is_hub_wide(&self, kind: &Kind) -> bool {
        !kind.namespaced || *kind == kinds::SCORE
    }
}

fn gains_taint(old: &Value, new: &Value) -> bool {
    let [old, new] =
        [old, new].map(|spec| spec["taints"].as_array().map_or(&[][..], Vec::as_slice));
    let is_new = |taint: &&Value| old.iter().all(|other| other["key"] != taint["key"]);
    new.iter()
        .filter(is_new)
        .any(|taint| taint["effect"] == "NoSelect")
}

fn tolerates_for_a_while(store: &Store) -> bool {
    let mut specs = store.all(&PLACEMENT).filter_map(|it| it.spec.as_ref());
    specs.any(|spec| spec.contains("\"tolerationSeconds\""))
}

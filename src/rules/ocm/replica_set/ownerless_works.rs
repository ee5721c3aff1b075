use std::borrow::Cow;
use std::sync::Arc;

use crate::k8s::{Manifests, Object};
use crate::projects::ocm::api::{kinds, owner};
use crate::projects::ocm::replica_set::inventory;
use crate::projects::ocm::replica_set::inventory::Inventory;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("ownerless-works"),
    cause: "Works carry the label of a deleted rollout. On a live hub, use `-A` to find them",
    fix: "Create the rollout again, or delete the works",
};

pub fn findings(inventory: &Inventory<'_>) -> Vec<Finding> {
    let store = inventory.cx.store;
    if store.manifests == Manifests::Unapplied || !store.is_loaded(&kinds::REPLICA_SET) {
        return Vec::new();
    }
    let absent = match store.is_listed(&kinds::REPLICA_SET) {
        true => "does not exist. Nothing",
        false => "is not in the input. If it is gone, nothing",
    };
    let finding = |(owner, works): (Cow<'_, str>, Vec<&Arc<Object>>)| {
        let is_live = |work: &&Arc<Object>| work.meta().is_ok_and(|meta| !meta.is_deleting());
        let works: Vec<_> = works.into_iter().filter(is_live).collect();
        let clusters: Vec<&String> = works.iter().map(|work| &work.namespace).collect();
        let message = format!(
            "The ManifestWorks on {} belong to ManifestWorkReplicaSet {}, which {absent} will update or delete them.",
            words::few(&clusters),
            owner.replacen('.', "/", 1)
        );
        let fix = format!(
            "Create the ManifestWorkReplicaSet again to adopt them. Deleting them removes their workloads. To list them: `kubectl get manifestworks -A -l {}`",
            owner::selector(&owner, &works)
        );
        let finding = RULE.warning(message, fix).targets(clusters);
        Some(finding.at(works.first()?, "metadata.labels"))
    };
    inventory::ownerless(&inventory.cx)
        .into_iter()
        .filter_map(finding)
        .collect()
}

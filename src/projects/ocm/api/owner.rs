//! Which ManifestWorkReplicaSet a work belongs to. An owner is written `<namespace>.<name>`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::kinds::WORK;
use crate::k8s::{Object, Store};

/// Holds the owner. From 1.4 it is left out where that does not fit.
pub const LABEL: &str = "work.open-cluster-management.io/manifestworkreplicaset";
/// From 1.4, a digest of the owner. How it is made is not known, so it is only ever read.
pub const HASH_LABEL: &str = "work.open-cluster-management.io/ownerkey-hash";
/// From 1.4, holds `<namespace>/<name>`.
pub const ANNOTATION: &str = "work.open-cluster-management.io/manifestworkreplicaset-owner";

const LABEL_VALUE_LENGTH: usize = 63;

/// The works of each owner, in order of cluster.
pub type OwnedWorks<'a> = BTreeMap<Cow<'a, str>, Vec<&'a Arc<Object>>>;

pub fn key(replica_set: &Object) -> String {
    format!("{}.{}", replica_set.namespace, replica_set.name)
}

pub fn fits_label(owner: &str) -> bool {
    owner.len() <= LABEL_VALUE_LENGTH
}

/// The hub finds works by their labels, so the annotation alone makes no owner.
pub fn of_work(work: &Object) -> Option<Cow<'_, str>> {
    if let Some(owner) = work.label(LABEL) {
        return Some(owner.into());
    }
    work.label(HASH_LABEL)?;
    let meta = work.meta().ok()?;
    let (namespace, name) = meta.annotations.get(ANNOTATION)?.split_once('/')?;
    Some(format!("{namespace}.{name}").into())
}

pub fn works(store: &Store) -> OwnedWorks<'_> {
    let mut owned = OwnedWorks::new();
    for work in store.all(&WORK) {
        if let Some(owner) = of_work(work) {
            owned.entry(owner).or_default().push(work);
        }
    }
    owned
}

/// Selects the owner's works. For a long owner of which none is loaded, it selects others' too.
pub fn selector(owner: &str, works: &[&Arc<Object>]) -> String {
    if fits_label(owner) {
        return format!("{LABEL}={owner}");
    }
    match works.iter().find_map(|work| work.label(HASH_LABEL)) {
        Some(hash) => format!("{HASH_LABEL}={hash}"),
        None => HASH_LABEL.into(),
    }
}

//! What the agent deletes when a manifest leaves its work.

use std::collections::BTreeSet;

use crate::engine::Workload as Fate;
use crate::k8s::builtin;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};

/// A manifest that leaves the template.
#[derive(Clone)]
pub struct Pruned {
    pub title: String,
    pub fate: Fate,
    pub holds_data: bool,
    /// What else is deleted with it, in words.
    pub takes: Option<&'static str>,
    /// The other manifests, of either template, that are deleted with it.
    pub contents: BTreeSet<String>,
    /// The work's spec orphans it, but the agent has not applied that spec.
    pub is_orphaning_pending: bool,
}

/// The owner reference is set or cleared only while an object is in the template, so `held` decides.
pub fn pruned(held: &Template, is_applied: bool, template: &Template) -> Vec<Pruned> {
    let kept: BTreeSet<_> = template.manifests().map(Manifest::identity).collect();
    let gone = || held.manifests().filter(|it| !kept.contains(&it.identity()));
    let is_pending = |manifest: Manifest<'_>| {
        !is_applied
            && !held.owns(manifest)
            && held.update_strategy(manifest) != UpdateStrategy::ReadOnly
    };
    let is_deleted = |manifest: Manifest<'_>| held.owns(manifest) || is_pending(manifest);
    let containers: Vec<_> = gone()
        .filter(|it| it.is_container() && is_deleted(*it))
        .collect();
    let pruned = |manifest: Manifest<'_>| {
        let goes = is_deleted(manifest) || containers.iter().any(|it| it.contains(manifest));
        let others = held.manifests().chain(template.manifests());
        let contents =
            others.filter(|other| goes && manifest.is_container() && manifest.contains(*other));
        Pruned {
            title: manifest.title(),
            fate: if goes { Fate::Deleted } else { Fate::Orphaned },
            holds_data: builtin::holds_data(manifest.group(), manifest.kind())
                || deletes_claims(manifest, "whenDeleted"),
            takes: takes(manifest).filter(|_| goes),
            contents: contents.map(Manifest::title).collect(),
            is_orphaning_pending: is_pending(manifest),
        }
    };
    gone().map(pruned).collect()
}

pub fn containers(template: &Template) -> Vec<String> {
    template
        .owned_containers()
        .into_iter()
        .map(Manifest::title)
        .collect()
}

fn takes(manifest: Manifest<'_>) -> Option<&'static str> {
    if manifest.is_namespace() {
        Some("everything in it, no matter who created it")
    } else if manifest.is_container() {
        Some("every object of its kind, in all namespaces")
    } else {
        deletes_claims(manifest, "whenDeleted").then_some("its PersistentVolumeClaims")
    }
}

/// `when` is a key of a StatefulSet's `persistentVolumeClaimRetentionPolicy`.
pub fn deletes_claims(manifest: Manifest<'_>, when: &str) -> bool {
    let spec = &manifest.0["spec"];
    (manifest.group(), manifest.kind()) == ("apps", "StatefulSet")
        && list(&spec["volumeClaimTemplates"]).next().is_some()
        && spec["persistentVolumeClaimRetentionPolicy"][when] == "Delete"
}

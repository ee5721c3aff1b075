//! What a merge changes inside a ManifestWorkReplicaSet.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::controllers::fields::{self, without};
use crate::controllers::ocm::replica_set::ReplicaSet;
use crate::controllers::ocm::rollout::LoadedReplicaSet;
use crate::controllers::ocm::template::{Manifest, Template};
use crate::report::{Change, ChangeKind};

/// A manifest's identity, and how many before it have the same, so that a repeat is not lost.
type ManifestKey<'a> = ([&'a str; 4], usize);

pub fn of_new(set: &ReplicaSet) -> Vec<Change> {
    set.template.manifests().map(added).collect()
}

fn added(manifest: Manifest<'_>) -> Change {
    Change::new(manifest.title(), ChangeKind::Added, Vec::new())
}

pub fn between(old: &ReplicaSet, new: &ReplicaSet, show_secrets: bool) -> Vec<Change> {
    let mut changes = of_manifests(&old.template, &new.template, show_secrets);
    let mut part = |subject: &str, view: &dyn Fn(&ReplicaSet) -> Value| {
        let fields = fields::compare(&view(old), &view(new), show_secrets);
        changes.extend(
            (!fields.is_empty()).then(|| Change::new(subject, ChangeKind::Changed, fields)),
        );
    };
    part("the template's settings", &|set| {
        without(&set.template.0, &["workload"])
    });
    part(&new.object.title(), &|set| {
        let metadata = json!({"labels": set.object.labels, "annotations": set.meta.annotations});
        json!({"metadata": metadata, "spec": without(&set.spec.value, &["manifestWorkTemplate"])})
    });
    changes
}

pub fn of_outdated_works(
    rollout: &LoadedReplicaSet<'_>,
    updated: &BTreeSet<&String>,
) -> Vec<Change> {
    let (template, conform) = (&rollout.set.template, rollout.set.spec.conform);
    let wanted: BTreeSet<_> = template.manifests().map(Manifest::identity).collect();
    let works = rollout
        .works
        .iter()
        .filter(|work| updated.contains(&work.namespace));
    // Equal specs share an address, so each is read once.
    let by_spec: BTreeMap<_, _> = works
        .map(|work| (work.spec.as_ref().map(|it| it.as_ptr()), work))
        .collect();
    let mut pruned = BTreeMap::new();
    for work in by_spec.values() {
        let held = Template::new(work.decode_spec().unwrap_or_default(), conform);
        for manifest in held
            .manifests()
            .filter(|it| !wanted.contains(&it.identity()))
        {
            pruned.insert(manifest.title(), template.fate_of(manifest));
        }
    }
    let change = |(title, fate)| Change {
        workload: Some(fate),
        note: Some("it left an earlier template, and some clusters still have it".into()),
        ..Change::new(title, ChangeKind::Removed, Vec::new())
    };
    pruned.into_iter().map(change).collect()
}

fn keyed(template: &Template) -> Vec<(ManifestKey<'_>, Manifest<'_>)> {
    let mut seen: BTreeMap<[&str; 4], usize> = BTreeMap::new();
    let mut keyed = Vec::new();
    for manifest in template.manifests() {
        let earlier = seen.entry(manifest.identity()).or_default();
        keyed.push(((manifest.identity(), *earlier), manifest));
        *earlier += 1;
    }
    keyed
}

fn of_manifests(old: &Template, new: &Template, show_secrets: bool) -> Vec<Change> {
    let (before, after) = (keyed(old), keyed(new));
    let was: BTreeMap<_, _> = before.iter().copied().collect();
    let is: BTreeMap<_, _> = after.iter().copied().collect();
    let mut changes = Vec::new();
    for (_, manifest) in before.iter().filter(|(key, _)| !is.contains_key(key)) {
        // The agent prunes by the deleteOption of the updated work.
        changes.push(Change {
            workload: Some(new.fate_of(*manifest)),
            ..Change::new(manifest.title(), ChangeKind::Removed, Vec::new())
        });
    }
    for (key, manifest) in &after {
        match was.get(key) {
            None => changes.push(added(*manifest)),
            Some(earlier) if earlier.0 == manifest.0 => {}
            Some(earlier) => {
                let fields = fields::compare(earlier.0, manifest.0, show_secrets);
                changes.push(Change::new(manifest.title(), ChangeKind::Changed, fields));
            }
        }
    }
    let old_order = before
        .iter()
        .map(|(key, _)| key)
        .filter(|key| is.contains_key(key));
    let new_order = after
        .iter()
        .map(|(key, _)| key)
        .filter(|key| was.contains_key(key));
    if !old_order.eq(new_order) {
        let note = "nothing else changes, but the hub compares manifests in order, so this still restarts the rollout";
        let change = Change::new(
            "the order of the manifests",
            ChangeKind::Reordered,
            Vec::new(),
        );
        changes.push(Change {
            note: changes.is_empty().then(|| note.into()),
            ..change
        });
    }
    changes
}

//! How the manifests of two templates differ, as a report lists that.

use std::collections::BTreeMap;

use super::prune::Pruned;
use crate::controller::fields;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::Template;
use crate::report::{Change, ChangeKind};
use crate::words;

/// A manifest's identity, and how many before it have the same, so that a repeat is not lost.
type ManifestKey<'a> = ([&'a str; 4], usize);

pub fn added(manifest: Manifest<'_>) -> Change {
    Change::new(manifest.title(), ChangeKind::Added, Vec::new())
}

pub fn removal(pruned: &Pruned) -> Change {
    Change {
        workload: Some(pruned.fate),
        takes: takings(pruned),
        ..Change::new(&pruned.title, ChangeKind::Removed, Vec::new())
    }
}

/// What else is deleted with the object: `everything in it. That includes Deployment shop/web`.
pub fn takings(pruned: &Pruned) -> Option<String> {
    let contents: Vec<&String> = pruned.contents.iter().collect();
    let known =
        (!contents.is_empty()).then(|| format!(". That includes {}", words::list(&contents, 8)));
    Some(format!("{}{}", pruned.takes?, known.unwrap_or_default()))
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

pub fn of_manifests(
    old: &Template,
    new: &Template,
    pruned: &BTreeMap<&String, &Pruned>,
    show_secrets: bool,
) -> Vec<Change> {
    let (before, after) = (keyed(old), keyed(new));
    let was: BTreeMap<_, _> = before.iter().copied().collect();
    let is: BTreeMap<_, _> = after.iter().copied().collect();
    let mut changes = Vec::new();
    for (_, manifest) in before.iter().filter(|(key, _)| !is.contains_key(key)) {
        // A repeat that is dropped takes nothing from the clusters.
        changes.push(match pruned.get(&manifest.title()) {
            Some(pruned) => removal(pruned),
            None => Change::new(manifest.title(), ChangeKind::Removed, Vec::new()),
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

//! What a merge changes inside a ManifestWorkReplicaSet.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::updates;
use crate::controller::fields;
use crate::controller::fields::without;
use crate::engine::TargetId;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::replica_set::ReplicaSet;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::{Delta, Pruned};
use crate::report::{Change, ChangeKind};
use crate::words;

/// A manifest's identity, and how many before it have the same, so that a repeat is not lost.
type ManifestKey<'a> = ([&'a str; 4], usize);

pub fn of_new(set: &ReplicaSet) -> Vec<Change> {
    set.template.manifests().map(added).collect()
}

fn added(manifest: Manifest<'_>) -> Change {
    Change::new(manifest.title(), ChangeKind::Added, Vec::new())
}

pub fn between(
    old: &ReplicaSet,
    rollout: &LoadedReplicaSet<'_>,
    show_secrets: bool,
) -> Vec<Change> {
    let new = &rollout.set;
    let own = Delta::new(
        (&old.template, true),
        (&new.template, &rollout.evaluation),
        &rollout.inventory.cel,
    );
    let mut pruned = worst_fates([&own]);
    // Where works have the manifest, their own specs decide.
    pruned.extend(worst_fates(pending(rollout, |_| true)));
    let mut changes = of_manifests(&old.template, &new.template, &pruned, show_secrets);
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

/// The updates that the wanted clusters have yet to get.
fn pending<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    is_wanted: impl Fn(&String) -> bool,
) -> Vec<&'r Delta> {
    let engine = &rollout.engine;
    let is_selected = |cluster: &TargetId| {
        engine
            .setup
            .refs
            .iter()
            .any(|it| !it.is_known() || it.groups.selects(*cluster))
    };
    let clusters = engine
        .clusters()
        .filter(|it| is_selected(it) && is_wanted(&rollout.clusters[*it]));
    let outdated = clusters
        .flat_map(|it| &engine.works[it])
        .filter(|it| !it.is_up_to_date);
    let courses: BTreeSet<_> = outdated.map(|work| work.course).collect();
    courses.into_iter().map(|it| &rollout.deltas[it]).collect()
}

/// By title. What is deleted on any cluster counts as deleted.
fn worst_fates<'d>(
    deltas: impl IntoIterator<Item = &'d Delta>,
) -> BTreeMap<&'d String, &'d Pruned> {
    let mut all: Vec<&Pruned> = deltas.into_iter().flat_map(|it| &it.pruned).collect();
    all.sort_by_key(|pruned| std::cmp::Reverse(pruned.fate));
    all.into_iter().map(|it| (&it.title, it)).collect()
}

pub fn removal(pruned: &Pruned) -> Change {
    Change {
        workload: Some(pruned.fate),
        takes: updates::takings(pruned),
        ..Change::new(&pruned.title, ChangeKind::Removed, Vec::new())
    }
}

pub fn of_outdated_works(
    rollout: &LoadedReplicaSet<'_>,
    updated: &BTreeSet<&String>,
) -> Vec<Change> {
    let change = |pruned| Change {
        note: Some(
            "it was removed from an earlier template, and some clusters still have it".into(),
        ),
        ..removal(pruned)
    };
    let deltas = pending(rollout, |name| updated.contains(name));
    worst_fates(deltas).into_values().map(change).collect()
}

/// For a work that is deleted: the words on the Namespaces and CRDs that take more with them.
pub fn taken_with_work(rollout: &LoadedReplicaSet<'_>, cluster: TargetId) -> Option<String> {
    let mut works = rollout.engine.works[cluster]
        .iter()
        .filter(|it| it.is_live());
    let titles = &rollout.deltas[works.next()?.course].containers;
    titles.first()?;
    let them = if titles.len() == 1 { "it" } else { "them" };
    Some(format!(
        "; {} and everything in {them} are deleted too",
        words::few(titles)
    ))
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

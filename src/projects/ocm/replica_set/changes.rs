//! What a merge changes inside a ManifestWorkReplicaSet.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::rollout::LoadedReplicaSet;
use crate::controller::fields;
use crate::controller::fields::without;
use crate::engine::TargetId;
use crate::projects::ocm::api::replica_set::ReplicaSet;
use crate::projects::ocm::work::{Delta, Pruned, changes};
use crate::report::{Change, ChangeKind};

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
    let mut changes = changes::of_manifests(&old.template, &new.template, &pruned, show_secrets);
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
    let is_selected = |it: &TargetId| !engine.setup.is_known() || engine.setup.selects(*it);
    let clusters = engine
        .clusters()
        .filter(|it| is_selected(it) && is_wanted(&rollout.clusters[*it]));
    let outdated = clusters
        .flat_map(|it| &engine.works[it])
        .filter(|it| !it.is_up_to_date);
    let ids: BTreeSet<_> = outdated.map(|work| work.delta).collect();
    ids.into_iter().map(|it| &rollout.deltas[it]).collect()
}

/// Each pruned object by its title. What is deleted on any cluster counts as deleted.
fn worst_fates<'d>(
    deltas: impl IntoIterator<Item = &'d Delta>,
) -> BTreeMap<&'d String, &'d Pruned> {
    let mut all: Vec<&Pruned> = deltas.into_iter().flat_map(|it| &it.pruned).collect();
    all.sort_by_key(|pruned| std::cmp::Reverse(pruned.fate));
    all.into_iter().map(|it| (&it.title, it)).collect()
}

pub fn of_outdated_works(
    rollout: &LoadedReplicaSet<'_>,
    updated: &BTreeSet<&String>,
) -> Vec<Change> {
    let change = |pruned| Change {
        note: Some(
            "it was removed from an earlier template, and some clusters still have it".into(),
        ),
        ..changes::removal(pruned)
    };
    let deltas = pending(rollout, |name| updated.contains(name));
    worst_fates(deltas).into_values().map(change).collect()
}

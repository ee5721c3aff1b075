//! What a merge changes inside a ManifestWorkReplicaSet.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::rollout::LoadedReplicaSet;
use crate::controller::fields;
use crate::controller::fields::without;
use crate::engine::TargetId;
use crate::projects::ocm::api::replica_set::ReplicaSet;
use crate::projects::ocm::work::{Delta, Holding, changes};
use crate::report::{Change, ChangeKind};

pub fn between(
    old: &ReplicaSet,
    rollout: &LoadedReplicaSet<'_>,
    show_secrets: bool,
) -> Vec<Change> {
    let new = &rollout.set;
    let own = Holding::presumed(old.template.clone()).pruned(&new.template);
    let mut pruned = changes::worst_ends(&own);
    // Where works have the manifest, their own specs decide.
    let updates = pending(rollout, |_| true).into_iter();
    pruned.extend(changes::worst_ends(updates.flat_map(|it| &it.pruned)));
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
    let is_selected = |it: &TargetId| !engine.setup.is_known() || engine.selects(*it);
    let clusters = engine
        .clusters()
        .filter(|it| is_selected(it) && is_wanted(&rollout.clusters[*it]));
    let outdated = clusters
        .flat_map(|it| &engine.works[it])
        .filter(|it| !it.is_up_to_date);
    let ids: BTreeSet<_> = outdated.map(|work| work.delta).collect();
    ids.into_iter().map(|it| &rollout.deltas[it]).collect()
}

pub fn of_outdated_works(
    rollout: &LoadedReplicaSet<'_>,
    updated: &BTreeSet<&String>,
) -> Vec<Change> {
    let deltas = pending(rollout, |name| updated.contains(name));
    let shrunk: BTreeSet<&String> = deltas.iter().flat_map(|it| &it.shrunk).collect();
    let shrunk = shrunk.into_iter().map(|title| Change {
        note: Some(
            "an earlier template scaled it down, and some clusters have yet to get that".into(),
        ),
        takes: Some(changes::LOST_CLAIMS.into()),
        ..Change::new(title, ChangeKind::Changed, Vec::new())
    });
    let pruned = changes::worst_ends(deltas.iter().flat_map(|it| &it.pruned)).into_values();
    pruned
        .filter_map(changes::late_removal)
        .chain(shrunk)
        .collect()
}

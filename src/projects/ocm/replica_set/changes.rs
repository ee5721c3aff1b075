//! What a merge changes inside a ManifestWorkReplicaSet.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::rollout::LoadedReplicaSet;
use crate::controller::fields;
use crate::controller::fields::without;
use crate::engine::TargetId;
use crate::projects::ocm::api::replica_set::ReplicaSet;
use crate::projects::ocm::work::{Holding, Pruned, changes};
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
    pruned.extend(changes::worst_ends(pending(rollout, |_| true)));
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

/// What leaves with the updates that the wanted clusters have yet to get.
fn pending<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    is_wanted: impl Fn(&String) -> bool,
) -> Vec<&'r Pruned> {
    let engine = &rollout.engine;
    let is_selected = |it: &TargetId| !engine.setup.is_known() || engine.setup.selects(*it);
    let clusters = engine
        .clusters()
        .filter(|it| is_selected(it) && is_wanted(&rollout.clusters[*it]));
    let outdated = clusters
        .flat_map(|it| &engine.works[it])
        .filter(|it| !it.is_up_to_date);
    let ids: BTreeSet<_> = outdated.map(|work| work.delta).collect();
    ids.into_iter()
        .flat_map(|it| &rollout.deltas[it].pruned)
        .collect()
}

pub fn of_outdated_works(
    rollout: &LoadedReplicaSet<'_>,
    updated: &BTreeSet<&String>,
) -> Vec<Change> {
    let pruned = changes::worst_ends(pending(rollout, |name| updated.contains(name)));
    pruned
        .into_values()
        .filter_map(changes::late_removal)
        .collect()
}

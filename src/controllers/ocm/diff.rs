//! `mwrs diff`: what a merge changes in each ManifestWorkReplicaSet, and every wave that follows.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::inventory::Inventory;
use super::plan::Plan;
use super::replica_set::{self, ReplicaSet};
use super::template::{Manifest, Template};
use super::{findings, kinds, simulate};
use crate::controllers::merge::{self, Edited};
use crate::controllers::{Context, Scenario, fields};
use crate::k8s::{Edit, Object, Store};
use crate::problem::Problem;
use crate::report::{Change, ChangeKind, Outcome, Phase};

pub fn diff(
    before: &Context<'_>,
    after: &Context<'_>,
    incoming: &Store,
) -> Result<Outcome, Problem> {
    let (old_hub, new_hub) = (Inventory::new(*before), Inventory::new(*after));
    let edits = after.store.edits.after(&before.store.edits);
    let mut rollouts = Vec::new();
    for object in after.in_scope(&kinds::REPLICA_SET) {
        let own: Vec<&Edit> = edits
            .iter()
            .filter(|edit| is_own(object, edit.object()))
            .collect();
        let shared: Vec<&Edit> = edits
            .iter()
            .filter(|edit| is_shared(object, edit.object()))
            .collect();
        let is_named = incoming.version_of(object).is_some();
        if own.is_empty()
            && shared.is_empty()
            && !is_named
            && old_hub.poisoned_by.is_some() == new_hub.poisoned_by.is_some()
        {
            continue;
        }
        let mut old = before
            .store
            .version_of(object)
            .map(|object| Plan::new(&old_hub, object))
            .transpose()?;
        let mut new = Plan::new(&new_hub, object)?;
        if let Some(old) = &mut old {
            simulate::rehearse(&old_hub, old, &Scenario::default())?;
        }
        simulate::rehearse(&new_hub, &mut new, &Scenario::default())?;
        let mut changes = old
            .as_ref()
            .map(|old| of_replica_set(&old.set, &new.set, after.show_secrets))
            .unwrap_or_default();
        for edit in
            own.iter().filter(|edit| !matches!(edit, Edit::Changed { after, .. } if *after.kind == kinds::REPLICA_SET))
        {
            changes.push(merge::object_change(edit, after.show_secrets)?);
        }
        if old.is_none() {
            changes.extend(
                new.set
                    .template
                    .manifests()
                    .map(|manifest| Change::new(manifest.title(), ChangeKind::Added, Vec::new())),
            );
        }
        // A shared object is among a rollout's changes only if it moves a cluster of that rollout.
        let moved = old
            .as_ref()
            .map(|old| moved_clusters(old, &new))
            .unwrap_or_default();
        for edit in shared {
            let is_cluster = *edit.object().kind == kinds::CLUSTER;
            if new.rollout.phase == Phase::Unknown
                || if is_cluster {
                    moved.contains(&edit.object().name)
                } else {
                    !moved.is_empty()
                }
            {
                changes.push(merge::object_change(edit, after.show_secrets)?);
            }
        }
        let rewrites_targets = old
            .as_ref()
            .is_some_and(|old| old.set.template != new.set.template);
        let blast = simulate::bad_release(after, &new);
        let Plan { rollout, .. } = new;
        let compared = merge::compare(
            old.as_ref().map(|old| &old.rollout),
            rollout,
            Edited {
                changes,
                rewrites_targets,
                is_named,
            },
        );
        rollouts.extend(compared.map(|mut rollout| {
            rollout.blast_radius = Some(blast).filter(|_| rollout.phase != Phase::Unknown);
            rollout
        }));
    }
    let findings = merge::split_findings(
        findings::of_placements(&new_hub)?,
        &findings::of_placements(&old_hub)?,
    )
    .0;
    Ok(Outcome {
        rollouts,
        findings,
        notes: Vec::new(),
    })
}

/// The ManifestWorkReplicaSet itself, or one of its Placements.
fn is_own(set: &Object, object: &Object) -> bool {
    object.namespace == set.namespace
        && ((*object.kind == kinds::REPLICA_SET && object.name == set.name)
            || (*object.kind == kinds::PLACEMENT
                && replica_set::placement_names(set).contains(&object.name)))
}

/// What its Placements select from.
fn is_shared(set: &Object, object: &Object) -> bool {
    [
        &kinds::CLUSTER,
        &kinds::CLUSTER_SET,
        &kinds::SCORE,
        &kinds::WORK,
    ]
    .contains(&object.kind)
        || ([&kinds::BINDING, &kinds::DECISION].contains(&object.kind)
            && object.namespace == set.namespace)
}

fn moved_clusters(old: &Plan, new: &Plan) -> std::collections::BTreeSet<String> {
    let homes = |plan: &Plan| -> std::collections::BTreeSet<_> {
        plan.rollout
            .targets
            .iter()
            .filter_map(|target| Some((target.name.clone(), target.group.clone()?)))
            .collect()
    };
    homes(old)
        .symmetric_difference(&homes(new))
        .map(|(name, _)| name.clone())
        .collect()
}

fn of_replica_set(old: &ReplicaSet, new: &ReplicaSet, show_secrets: bool) -> Vec<Change> {
    let mut changes = of_manifests(&old.template, &new.template, show_secrets);
    let mut part = |subject: &str, view: &dyn Fn(&ReplicaSet) -> Value| {
        let fields = fields::compare(&view(old), &view(new), show_secrets);
        changes.extend(
            (!fields.is_empty()).then(|| Change::new(subject, ChangeKind::Changed, fields)),
        );
    };
    part("the template's settings", &|set| {
        without(&set.template.0, "workload")
    });
    part(&new.object.title(), &|set| {
        let metadata = json!({"labels": set.object.labels, "annotations": set.meta.annotations});
        json!({"metadata": metadata, "spec": without(&set.spec.value, "manifestWorkTemplate")})
    });
    changes
}

fn without(value: &Value, key: &str) -> Value {
    let fields = value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| *name != key);
    Value::Object(
        fields
            .map(|(name, child)| (name.clone(), child.clone()))
            .collect(),
    )
}

fn of_manifests(old: &Template, new: &Template, show_secrets: bool) -> Vec<Change> {
    type Keyed<'a> = Vec<(([&'a str; 4], usize), Manifest<'a>)>;
    // Numbered, so that a manifest which stands twice is not lost.
    fn keyed(template: &Template) -> Keyed<'_> {
        let mut seen: BTreeMap<[&str; 4], usize> = BTreeMap::new();
        let key = |manifest| {
            (
                (
                    Manifest::identity(manifest),
                    *seen
                        .entry(manifest.identity())
                        .and_modify(|n| *n += 1)
                        .or_default(),
                ),
                manifest,
            )
        };
        template.manifests().map(key).collect()
    }
    let (before, after) = (keyed(old), keyed(new));
    let (was, is): (BTreeMap<_, _>, BTreeMap<_, _>) = (
        before.iter().copied().collect(),
        after.iter().copied().collect(),
    );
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
            None => changes.push(Change::new(manifest.title(), ChangeKind::Added, Vec::new())),
            Some(earlier) if earlier.0 == manifest.0 => {}
            Some(earlier) => changes.push(Change::new(
                manifest.title(),
                ChangeKind::Changed,
                fields::compare(earlier.0, manifest.0, show_secrets),
            )),
        }
    }
    let old_order = before
        .iter()
        .map(|(key, _)| key)
        .filter(|key| is.contains_key(key));
    if !old_order.eq(after
        .iter()
        .map(|(key, _)| key)
        .filter(|key| was.contains_key(key)))
    {
        let note = changes.is_empty().then(|| {
            "nothing else changes, but the hub compares manifests in order, so this still restarts the rollout".into()
        });
        changes.push(Change {
            note,
            ..Change::new(
                "the order of the manifests",
                ChangeKind::Reordered,
                Vec::new(),
            )
        });
    }
    changes
}

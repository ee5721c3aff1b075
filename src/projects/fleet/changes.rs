//! What a merge changes for one placement, and what an update deletes from its clusters.

use std::collections::{BTreeMap, BTreeSet};

use super::api::kinds::MEMBER;
use super::loaded::LoadedPlacement;
use super::resources::{ResourceChange, ResourceId};
use crate::controller::fields;
use crate::engine::{Revision, Workload};
use crate::k8s::Edit;
use crate::report::{Change, ChangeKind};
use crate::words;

/// Gives `None` if nothing but the placement's own object is edited.
pub fn all(
    after: &LoadedPlacement<'_>,
    before: Option<&LoadedPlacement<'_>>,
    show_secrets: bool,
) -> Option<Vec<Change>> {
    let earlier = before.iter().flat_map(|it| &it.release.selected.changes);
    let earlier: BTreeSet<Revision> = earlier.map(Revision::of).collect();
    let selected = &after.release.selected;
    let resources = (selected.changes.iter()).filter(|it| !earlier.contains(&Revision::of(it)));
    let mut changes: Vec<_> = resources
        .map(|it| of_resource(after, it, show_secrets))
        .collect();
    for (id, clusters) in &after.release.deleted {
        let earlier = before.and_then(|it| it.release.deleted.get(id));
        let is_new = |name: &&String| earlier.is_none_or(|it| !it.contains(*name));
        changes.extend(overridden(after, id, clusters.iter().filter(is_new)));
    }
    let unknown = selected.unknown.iter().chain(&after.release.namesakes);
    changes.extend(unknown.map(|id| Change {
        note: Some("the base does not show whether the manifest changes it".into()),
        ..Change::new(id.title(), ChangeKind::Changed, Vec::new())
    }));
    let is_later = |edit: &&Edit| {
        let count = |it: &LoadedPlacement<'_>| it.cx.store.edits.of_object(edit.object()).count();
        before.is_none_or(|before| count(before) < count(after))
    };
    let told = changes.len();
    let overrides = after.override_edits.iter().copied().filter(is_later);
    changes.extend(overrides.map(|edit| of_edit(edit, show_secrets)));
    if changes.len() > told {
        changes.extend(after.patched.iter().map(|it| it.change(show_secrets)));
    }
    for name in before.iter().flat_map(|before| moved(before, after)) {
        let edits = after.cx.store.edits.of_name(&MEMBER, "", name);
        changes.extend(edits.filter(is_later).last().map(|edit| {
            Change {
                note: (after.scheduling.joining.contains(name))
                    .then(|| "it can be picked once its member agent has joined".into()),
                ..of_edit(edit, show_secrets)
            }
        }));
    }
    if changes.is_empty() {
        return None;
    }
    let own = before.map(|before| {
        let [old, new] =
            [before, after].map(|it| fields::authored(&it.placement.object).unwrap_or_default());
        fields::compare(&old, &new, show_secrets)
    });
    let own = own.filter(|fields| !fields.is_empty());
    let own = own.map(|it| Change::new(after.placement.object.title(), ChangeKind::Changed, it));
    changes.splice(..0, own);
    Some(changes)
}

/// The clusters whose binding is to be in another state, or to have other overrides.
fn moved<'p>(
    before: &'p LoadedPlacement<'_>,
    after: &'p LoadedPlacement<'_>,
) -> BTreeSet<&'p String> {
    let [old, new] = [before, after].map(|loaded| {
        let bindings = loaded.engine.bindings.all.iter();
        let states = bindings.map(|it| (&loaded.clusters[it.cluster], (it.state, it.wanted)));
        states.collect::<BTreeMap<_, _>>()
    });
    let names = old.keys().chain(new.keys()).copied();
    let moved = names.filter(|name| old.get(name) != new.get(name));
    // A gap lists the edited members by itself.
    let all = moved.chain(&after.scheduling.joining);
    all.filter(|_| after.gaps.is_empty()).collect()
}

/// An object that cannot be decoded is still named.
fn of_edit(edit: &Edit, show_secrets: bool) -> Change {
    let bare = |_| Change::new(edit.object().title(), ChangeKind::Changed, Vec::new());
    fields::of_edit(edit, show_secrets).unwrap_or_else(bare)
}

fn of_resource(
    loaded: &LoadedPlacement<'_>,
    change: &ResourceChange,
    show_secrets: bool,
) -> Change {
    let title = change.id.title();
    let mut told = match (&change.before, &change.after) {
        (Some(old), Some(new)) => Change::new(
            title,
            ChangeKind::Changed,
            fields::compare(old, new, show_secrets),
        ),
        (Some(_), None) => pruned(loaded, &change.id),
        (None, _) => Change::new(title, ChangeKind::Added, Vec::new()),
    };
    if loaded.placement.is_external && !loaded.release.is_pending {
        told.note = Some("no cluster gets this before the next update run".into());
    }
    told
}

fn pruned(loaded: &LoadedPlacement<'_>, id: &ResourceId) -> Change {
    let takes = match id.kind.as_str() {
        _ if id.is_namespace() => Some("everything in it"),
        "CustomResourceDefinition" => Some("every object of its kind"),
        _ => None,
    };
    let is_applied = !loaded.engine.bindings.setup.agent_view.only_diffs;
    Change {
        workload: is_applied.then_some(Workload::Deleted),
        takes: takes.map(Into::into),
        ..Change::new(id.title(), ChangeKind::Removed, Vec::new())
    }
}

/// The change of an object that an override deletes from these clusters, if there are any.
fn overridden<'c>(
    loaded: &LoadedPlacement<'_>,
    id: &ResourceId,
    clusters: impl Iterator<Item = &'c String>,
) -> Option<Change> {
    let clusters = Vec::from_iter(clusters);
    let when = match loaded.placement.is_external {
        true => ", in the next update run",
        false => "",
    };
    (!clusters.is_empty()).then(|| Change {
        note: Some(format!(
            "an override deletes it from {}{when}",
            words::few(&clusters)
        )),
        is_selective: true,
        ..pruned(loaded, id)
    })
}

/// What the clusters still hold of an older snapshot, or from before an override.
pub fn prunes(loaded: &LoadedPlacement<'_>, updated: &BTreeSet<&String>) -> Vec<Change> {
    let bindings = loaded
        .bindings
        .iter()
        .filter(|it| updated.contains(&it.cluster));
    let snapshots: BTreeSet<_> = bindings.map(|it| &it.snapshot).collect();
    let dropped = snapshots
        .into_iter()
        .filter_map(|name| loaded.release.dropped.get(name));
    let dropped: BTreeSet<_> = dropped.flatten().collect();
    let deleted = loaded.release.deleted.iter().filter_map(|(id, clusters)| {
        overridden(
            loaded,
            id,
            clusters.iter().filter(|it| updated.contains(it)),
        )
    });
    dropped
        .into_iter()
        .map(|id| pruned(loaded, id))
        .chain(deleted)
        .collect()
}

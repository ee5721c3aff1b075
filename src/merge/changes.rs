//! Which objects and fields a merge changes. This is the only place that decides it for the gates.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entry::Field;
use super::{Change, Entry, Merge};
use crate::k8s::{Digests, Edit, Edits, Identity, Object, Store};

/// An entry for each object in the merge's files, and for each that it removes from them.
pub fn entries(merge: &Merge) -> Vec<Entry> {
    let edits = merge.after.edits.since(&merge.before.edits);
    let kept = merge.incoming.objects();
    let removed = merge.previous.objects();
    let removed = removed.filter(|it| merge.incoming.version_of(it).is_none());
    let removed = removed.map(|it| merge.before.version_of(it).unwrap_or(it));
    (kept.map(|object| of_modelled(merge, &edits, object)))
        .chain(removed.map(|object| Entry::new(object, Change::Removed)))
        .chain(of_unmodelled(merge))
        .collect()
}

/// The overlay tells what changes in the part that is kept, and digests tell the rest.
fn of_modelled(merge: &Merge, edits: &Edits, object: &Arc<Object>) -> Entry {
    let previous = merge.previous.version_of(object);
    let is_untouched = previous.is_some_and(|it| it.same_document(object));
    let is_edited = edits.of_object(object).next().is_some();
    let (Some(held), Some(merged)) = (
        merge.before.version_of(object),
        merge.after.version_of(object),
    ) else {
        // A dump that brings a kind for the first time completes the base, and edits nothing.
        let is_new = !is_untouched && (is_edited || previous.is_some());
        return Entry::new(object, if is_new { Change::Added } else { Change::None });
    };
    let mut kept = Vec::new();
    for edit in edits.of_object(object) {
        if let Edit::Changed { before, after } = edit {
            kept.extend(of_kept(before).differing(&of_kept(after)));
        }
    }
    let dropped = changed_digests(previous.unwrap_or(held), object, previous.is_some());
    let mut fields = BTreeMap::from_iter(kept.into_iter().map(|path| (path, true)));
    fields.extend(dropped.into_iter().map(|path| (path, false)));
    if !is_edited && fields.is_empty() {
        return Entry::new(merged, Change::None);
    }
    Entry {
        before: Some(held.clone()),
        is_drift: is_untouched,
        fields: Vec::from_iter((fields.into_iter()).map(|(path, it)| Field::new(path, it))),
        ..Entry::new(merged, Change::Edited)
    }
}

fn of_kept(object: &Object) -> Digests {
    Digests::of(
        &object
            .with_defaults()
            .map_or_else(|_| object.content(), |it| it.content()),
    )
}

/// A hub adds fields of its own, so one that the manifest lacks is not always a removal.
fn changed_digests(old: &Object, new: &Object, is_earlier_file: bool) -> Vec<String> {
    let (was, is) = (old.digests(), new.digests());
    let mut paths = was.differing(is);
    if old.stored && !is_earlier_file && !was.is_last_applied {
        let may_be_the_hubs = |path: &str| new.is_modelled() || path.starts_with("metadata.");
        paths.retain(|path| is.has(path) || !may_be_the_hubs(path));
    }
    paths
}

/// Every version of each identity, since the overlays of two environments can share one.
fn versions(store: &Store) -> BTreeMap<Identity<'_>, Vec<&Arc<Object>>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for object in &store.unmodelled {
        all.entry(object.identity()).or_default().push(object);
    }
    all
}

fn of_unmodelled(merge: &Merge) -> Vec<Entry> {
    let (mut earlier, base) = (versions(&merge.previous), versions(&merge.before));
    let summaries = merge.previous.consumers().chain(merge.incoming.consumers());
    let summaries = BTreeMap::from_iter(summaries.map(|it| (it.identity(), it)));
    let mut entries = Vec::new();
    for (identity, now) in versions(&merge.incoming) {
        let then = earlier.remove(&identity);
        let is_earlier_file = then.is_some();
        let held = || Vec::from_iter(base.get(&identity).and_then(|all| all.last().copied()));
        let then = then.unwrap_or_else(held);
        let mut own = of_versions(&then, &now, is_earlier_file);
        if let Some(summary) = summaries
            .get(&identity)
            .filter(|_| is_one(&then) && is_one(&now))
        {
            own.retain(|it| it.change != Change::Removed);
            own.truncate(1);
            own.iter_mut()
                .for_each(|it| as_delivery(it, summary, merge));
        }
        entries.extend(own);
    }
    for (identity, all) in earlier {
        let summary = summaries.get(&identity).filter(|_| is_one(&all));
        let object = summary.or(all.last());
        entries.extend(object.map(|it| Entry::new(it, Change::Removed)));
    }
    entries
}

/// A model sees one version of an object, so an edit among several is not judged.
fn is_one(versions: &[&Arc<Object>]) -> bool {
    versions
        .windows(2)
        .all(|it| it[0].digests() == it[1].digests())
}

/// Its model reads the summary, which has a digest of each part that it does not keep.
fn as_delivery(entry: &mut Entry, summary: &Arc<Object>, merge: &Merge) {
    let held = merge.before.version_of(summary);
    // A snapshot has only the summary to compare with.
    if let Some(held) = held.filter(|_| entry.change == Change::Added) {
        let differs = held.spec != summary.spec;
        entry.change = if differs {
            Change::Edited
        } else {
            Change::None
        };
        entry.fields = Vec::from_iter(differs.then(|| Field::new("spec".into(), true)));
    }
    entry.fields.iter_mut().for_each(|it| it.is_kept = true);
    (entry.object, entry.before) = (summary.clone(), held.cloned());
}

/// Pairs the versions that have no equal on the other side, in their order.
pub fn of_versions(
    then: &[&Arc<Object>],
    now: &[&Arc<Object>],
    is_earlier_file: bool,
) -> Vec<Entry> {
    let mut unpaired = BTreeMap::<&Digests, Vec<&Arc<Object>>>::new();
    for old in then {
        unpaired.entry(old.digests()).or_default().push(old);
    }
    let mut has_equal = |new: &Object| unpaired.get_mut(new.digests()).and_then(Vec::pop).is_some();
    let (same, different): (Vec<&Arc<Object>>, Vec<_>) = now.iter().partition(|it| has_equal(it));
    let is_left = |old: &&Arc<Object>| unpaired.get_mut(old.digests()).and_then(Vec::pop).is_some();
    let mut replaced = then.iter().copied().filter(is_left);
    let mut entries = Vec::from_iter(same.iter().map(|new| Entry::new(new, Change::None)));
    for new in different {
        let Some(old) = replaced.next() else {
            entries.push(Entry::new(new, Change::Added));
            continue;
        };
        let paths = changed_digests(old, new, is_earlier_file);
        let change = if paths.is_empty() {
            Change::None
        } else {
            Change::Edited
        };
        entries.push(Entry {
            before: Some(old.clone()),
            fields: Vec::from_iter(paths.into_iter().map(|path| Field::new(path, false))),
            ..Entry::new(new, change)
        });
    }
    entries.extend(replaced.map(|old| Entry::new(old, Change::Removed)));
    entries
}

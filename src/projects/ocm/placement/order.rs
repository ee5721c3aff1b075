//! Cuts a merge into the parts whose order matters to the scheduler.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::cache::Placements;
use super::{clusters, drift};
use crate::controller::{MOST_PARTS, Part};
use crate::engine::Revision;
use crate::k8s::{Edit, Edits, Kind, Object, Store};
use crate::projects::ocm::api::kinds::{BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, SCORE};

/// Objects whose order among themselves is taken not to matter.
type Class = Vec<Arc<Object>>;

/// `own` are the controller's kinds, of which those that select nothing make up the release.
pub fn parts<'a>(
    (before, after): (&Placements<'a>, &Placements<'a>),
    edits: &Edits,
    own: &[&Kind],
) -> Vec<Part> {
    let (mut clusters, mut sets, mut removed_sets) = (Vec::new(), Vec::new(), Vec::new());
    let (mut placements, mut release, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for edit in edits.iter() {
        let object = edit.object();
        if !seen.insert(object.identity()) {
            continue;
        }
        let is = |kinds: [&Kind; 2]| kinds.contains(&object.kind);
        match edit {
            _ if is([&CLUSTER, &SCORE]) => clusters.push(object.clone()),
            _ if is([&PLACEMENT, &DECISION]) => placements.push(vec![object.clone()]),
            Edit::Removed(_) if is([&CLUSTER_SET, &BINDING]) => removed_sets.push(object.clone()),
            _ if is([&CLUSTER_SET, &BINDING]) => sets.push(vec![object.clone()]),
            _ if own.contains(&object.kind) => release.push(object.clone()),
            _ => {}
        }
    }
    let mut families = vec![
        by_groups(clusters, before, after),
        vec![removed_sets],
        sets,
        placements,
    ];
    for classes in &mut families {
        classes.retain(|class| !class.is_empty());
    }
    families.retain(|classes| !classes.is_empty());
    let selecting = deal(families, MOST_PARTS - usize::from(!release.is_empty()));
    let part = |objects: Class| Part {
        namespaces: namespaces(&objects, [before.store, after.store]),
        objects,
        is_release: false,
    };
    let release = (!release.is_empty()).then(|| Part {
        objects: release,
        is_release: true,
        namespaces: HashSet::new(),
    });
    selecting.into_iter().map(part).chain(release).collect()
}

/// Those of the objects themselves, and those that bind a set that is among them or has one of them.
fn namespaces(objects: &[Arc<Object>], sides: [&Store; 2]) -> HashSet<String> {
    let (mut found, mut sets, mut members) = (HashSet::new(), HashSet::new(), Vec::new());
    for object in objects {
        if *object.kind == CLUSTER_SET {
            sets.insert(&object.name);
        } else if [&CLUSTER, &SCORE].contains(&object.kind) {
            let versions = sides.map(|side| side.get(&CLUSTER, "", cluster_of(object)));
            members.extend(versions.into_iter().flatten());
        } else {
            found.insert(object.namespace.clone());
        }
    }
    for set in sides.iter().flat_map(|side| side.all(&CLUSTER_SET)) {
        if let Ok(Some(selector)) = clusters::set_selector(set)
            && members.iter().any(|it| selector.matches(&it.labels))
        {
            sets.insert(&set.name);
        }
    }
    let bindings = sides.iter().flat_map(|side| side.all(&BINDING));
    let bound = bindings.filter(|binding| sets.contains(&binding.name));
    found.extend(bound.map(|binding| binding.namespace.clone()));
    found
}

/// The name of a cluster, or of the one that a score is for.
fn cluster_of(object: &Object) -> &String {
    match object.kind.is_per_cluster {
        true => &object.namespace,
        false => &object.name,
    }
}

/// Each family gets a part, and they share the rest. Neighbouring classes go to different parts.
fn deal(families: Vec<Vec<Class>>, most: usize) -> Vec<Class> {
    let mut shares = vec![0; families.len()];
    let turns = (0..most).flat_map(|round| (0..families.len()).map(move |at| (round, at)));
    let turns = turns.filter(|(round, at)| *round < families[*at].len());
    turns.take(most).for_each(|(_, at)| shares[at] += 1);
    let mut parts = Vec::new();
    for (classes, share) in families.into_iter().zip(shares) {
        let mut own = vec![Class::new(); share];
        for (at, class) in (0..share).cycle().zip(classes) {
            own[at].extend(class);
        }
        parts.extend(own);
    }
    parts
}

/// Clusters are alike if they go from the same named groups to the same. Those that move come first.
fn by_groups<'a>(clusters: Class, before: &Placements<'a>, after: &Placements<'a>) -> Vec<Class> {
    if clusters.len() < 2 {
        return vec![clusters];
    }
    let mut journeys: HashMap<String, (bool, Revision)> = HashMap::new();
    for placement in after.cx.store.all(&PLACEMENT) {
        let read = |side: &Placements<'_>| {
            let selection = side.selection(&placement.namespace, &placement.name);
            selection.ok().flatten()
        };
        let sides = [read(before), read(after)];
        let [old, new] = sides.each_ref().map(|side| {
            drift::group_by_cluster(side.as_ref().map_or(&[], |it| &it.decisions.groups))
        });
        for cluster in (old.keys()).chain(new.keys().filter(|it| !old.contains_key(*it))) {
            let [from, to] = [&old, &new].map(|side| side.get(cluster).map(|it| &it.name));
            let (moves, way) = journeys.entry((*cluster).clone()).or_default();
            *moves |= from != to;
            *way = Revision::of(&(*way, placement.key(), from, to));
        }
    }
    let mut classes: BTreeMap<_, Class> = BTreeMap::new();
    for object in clusters {
        let (moves, way) = journeys
            .get(cluster_of(&object))
            .copied()
            .unwrap_or_default();
        classes.entry((!moves, way)).or_default().push(object);
    }
    let mut classes = Vec::from_iter(classes);
    classes.sort_by_key(|((stays, _), class)| (*stays, class.first().map(|it| it.key())));
    classes.into_iter().map(|(_, class)| class).collect()
}

/// A digest of what the Placements among `inputs` decide.
pub fn decided(placements: &Placements<'_>, inputs: &[&Arc<Object>]) -> Revision {
    let own = inputs.iter().filter(|it| *it.kind == PLACEMENT);
    let selections = own.filter_map(|it| placements.selection(&it.namespace, &it.name).ok()?);
    let digests = selections.map(|selection| {
        let groups = selection.decisions.groups.iter();
        let groups = Vec::from_iter(groups.map(|it| (it.index, &it.name, &it.clusters)));
        Revision::of(&(selection.placement.object.key(), groups))
    });
    Revision::of(&Vec::from_iter(digests))
}

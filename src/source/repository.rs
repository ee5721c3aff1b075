//! The files of a repository, where several may hold an object of one name: one for each
//! environment, say. A store has room for one, so they are checked in passes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::files::{self, Layer};
use super::texts::Text;
use super::{Feed, Source, layers, sniff};
use crate::k8s::{KindKey, Object, ObjectKey, Store};
use crate::problem::{Origin, Problem, Problems};

#[derive(Clone)]
pub struct Repository {
    layers: Vec<Files>,
}

/// The objects of one feed.
#[derive(Clone, Default)]
struct Files {
    /// The first of each name.
    store: Store,
    /// The others.
    namesakes: Vec<Arc<Object>>,
    /// Whether the files were found there, and not named.
    is_folder: bool,
}

/// One store to check, and the part of the result that is due from it.
pub struct Pass {
    /// How many layers it has.
    depth: usize,
    /// Each in place of its layer's own object of that name.
    choices: Vec<(usize, Arc<Object>)>,
    due: Due,
}

enum Due {
    /// Those files are left to other passes.
    AllBut(BTreeSet<String>),
    Files(BTreeSet<String>),
    /// By file and title.
    Objects(BTreeSet<(String, String)>),
}

impl Pass {
    /// Whether it answers for what stands in no file, too.
    pub fn is_main(&self) -> bool {
        matches!(self.due, Due::AllBut(_))
    }

    pub fn answers_for(&self, file: Option<&str>, title: &str) -> bool {
        match (&self.due, file) {
            (_, None) => self.is_main(),
            (Due::AllBut(files), Some(file)) => !files.contains(file),
            (Due::Files(files), Some(file)) => files.contains(file),
            (Due::Objects(objects), Some(file)) => objects.contains(&(file.into(), title.into())),
        }
    }

    pub fn holds(&self, object: &Object) -> bool {
        self.answers_for(object.origin.name(), &object.title())
    }

    /// Or each pass would check every rollout again. None bears on another namespace's manifests.
    fn drop_unrelated(&self, stores: &mut [Store]) {
        let objects = || stores.iter().flat_map(Store::objects);
        let due = objects().filter(|it| sniff::is_read_by_check(it.kind) && self.holds(it));
        let namespaces = BTreeSet::from_iter(due.map(|it| it.namespace.as_str()));
        let is_unrelated = |object: &&Arc<Object>| {
            let is_judged = object.kind.is_authored() && object.kind.namespaced;
            is_judged && !namespaces.contains(object.namespace.as_str())
        };
        let unrelated = Vec::from_iter(objects().filter(is_unrelated).cloned());
        for store in stores {
            unrelated
                .iter()
                .for_each(|object| drop(store.remove(object)));
        }
    }
}

impl Files {
    fn objects(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.store.everything().chain(&self.namesakes)
    }
}

fn file_of(object: &Object) -> &str {
    object.origin.name().unwrap_or_default()
}

impl Repository {
    /// With the hub, if there is one, under the feeds.
    pub fn load(source: &mut Source, feeds: &[Feed], may_be_empty: bool) -> Result<Self, Problems> {
        let read = source.read_layers(feeds, may_be_empty)?;
        let files = |(layer, feed): (Layer, &Feed)| Files {
            store: layer.store,
            namesakes: layer.namesakes,
            is_folder: matches!(feed, Feed::Files(path) if path.is_dir()),
        };
        let mut layers = Vec::from_iter(read.into_iter().zip(feeds).map(files));
        if source.hub.is_some() {
            let hub = Files {
                store: source.read_hub(&layers::union(layers.iter().map(|it| &it.store)))?,
                namesakes: Vec::new(),
                is_folder: false,
            };
            layers.insert(0, hub);
        }
        Ok(Self { layers })
    }

    /// From files that are kept in memory, as they stand now.
    pub fn of_texts<'t>(texts: impl IntoIterator<Item = &'t Text>) -> Self {
        let mut texts = Vec::from_iter(texts);
        // A snapshot also says what the hub was asked for, so the others are added to it.
        texts.sort_by_key(|text| !text.is_snapshot);
        let mut layers: BTreeMap<usize, Files> = BTreeMap::new();
        for text in texts {
            let layer = layers.entry(text.layer).or_default();
            layer.is_folder = text.is_found;
            if text.is_snapshot {
                layer.store = text.store.clone();
            } else {
                layer
                    .namesakes
                    .extend(files::add_unless_named(&mut layer.store, &text.store));
            }
        }
        let layers = layers.into_values().collect();
        Self { layers }
    }

    pub fn store(&self, pass: &Pass, source: &Source) -> Result<Store, Problems> {
        let layers = self.layers.iter().take(pass.depth);
        let mut stores = Vec::from_iter(layers.map(|layer| layer.store.clone()));
        for (layer, object) in &pass.choices {
            stores.get_mut(*layer).map(|it| it.insert(object.clone()));
        }
        if !pass.is_main() {
            pass.drop_unrelated(&mut stores);
        }
        source.assemble(stores)
    }

    /// Leaves out the file that has the fault, if it was only found and holds nothing to check.
    pub fn skip(&mut self, problem: &Problem) -> Option<Origin> {
        let origin = problem.origin.as_ref()?;
        let is_there = |object: &&Arc<Object>| object.origin.name() == origin.name();
        let mut folders = self.layers.iter_mut().filter(|layer| layer.is_folder);
        let layer = folders.find(|layer| layer.objects().any(|it| is_there(&it)))?;
        let objects = Vec::from_iter(layer.objects().filter(is_there).cloned());
        if objects.iter().any(|it| sniff::is_read_by_check(it.kind)) {
            return None;
        }
        for object in objects {
            if layer.store.version_of(&object).filter(is_there).is_some() {
                layer.store.remove(&object);
            }
        }
        layer.namesakes.retain(|object| {
            let is_promoted = !is_there(&object) && layer.store.version_of(object).is_none();
            if is_promoted {
                layer.store.insert(object.clone());
            }
            !is_there(&object) && !is_promoted
        });
        Some(origin.clone())
    }

    /// The main one comes first. Each manifest is due from one of them.
    pub fn passes(&self) -> Vec<Pass> {
        let mut passes = self.passes_of(self.layers.len());
        // A manifest that a later layer replaces is checked without that layer.
        for (number, layer) in self.layers.iter().enumerate() {
            let is_covered = |object: &&Arc<Object>| {
                let later = self.layers.iter().skip(number + 1);
                let mut versions = later.filter_map(|it| it.store.version_of(object));
                !object.stored
                    && sniff::is_read_by_check(object.kind)
                    && versions.any(|it| !it.same_content(object))
            };
            let covered = Vec::from_iter(layer.objects().filter(is_covered));
            if covered.is_empty() {
                continue;
            }
            for pass in self.passes_of(number + 1) {
                let own = covered.iter().filter(|object| pass.holds(object));
                let own = BTreeSet::from_iter(own.map(|it| (file_of(it).into(), it.title())));
                passes.extend((!own.is_empty()).then_some(Pass {
                    due: Due::Objects(own),
                    ..pass
                }));
            }
        }
        passes
    }

    /// Each file meets those versions of the other objects that are nearest to it, so that `prod`
    /// is not held against the Placement of `staging`. Files that agree on them share a pass.
    fn passes_of(&self, depth: usize) -> Vec<Pass> {
        let layers = self.layers.get(..depth).unwrap_or_default();
        let contests = contests(layers);
        let objects = layers.iter().flat_map(Files::objects);
        let checked = objects.filter(|it| !contests.is_empty() && sniff::is_read_by_check(it.kind));
        let mut groups: Vec<(Vec<Range<usize>>, BTreeSet<String>)> = Vec::new();
        for file in BTreeSet::from_iter(checked.map(|object| file_of(object))) {
            let wanted = Vec::from_iter(contests.iter().map(|it| it.nearest(Path::new(file))));
            let shared = |other: &[Range<usize>]| {
                let both = |(a, b): (&Range<usize>, &Range<usize>)| {
                    Some(a.start.max(b.start)..a.end.min(b.end)).filter(|it| !it.is_empty())
                };
                wanted
                    .iter()
                    .zip(other)
                    .map(both)
                    .collect::<Option<Vec<_>>>()
            };
            match groups
                .iter_mut()
                .find_map(|group| Some((shared(&group.0)?, group)))
            {
                Some((ranges, group)) => {
                    group.0 = ranges;
                    group.1.insert(file.to_owned());
                }
                None => groups.push((wanted, BTreeSet::from([file.to_owned()]))),
            }
        }
        let pass = |ranges: &[Range<usize>], due| {
            let choice = |(contest, range): (&Contest, &Range<usize>)| {
                Some((contest.layer, contest.versions.get(range.start)?.clone()))
            };
            let choices = contests.iter().zip(ranges).filter_map(choice).collect();
            Pass {
                depth,
                choices,
                due,
            }
        };
        let mut groups = groups.into_iter();
        let (first, _) = groups.next().unwrap_or_default();
        let elsewhere = groups
            .as_slice()
            .iter()
            .flat_map(|(_, files)| files.clone());
        let main = pass(&first, Due::AllBut(elsewhere.collect()));
        let others = groups.map(|(ranges, files)| pass(&ranges, Due::Files(files)));
        [main].into_iter().chain(others).collect()
    }
}

/// The objects of one layer that share a name, in the order of their paths.
struct Contest {
    layer: usize,
    versions: Vec<Arc<Object>>,
}

fn contests(layers: &[Files]) -> Vec<Contest> {
    let mut by_name: BTreeMap<(usize, KindKey, ObjectKey), Vec<Arc<Object>>> = BTreeMap::new();
    for (number, layer) in layers.iter().enumerate() {
        for object in &layer.namesakes {
            let first = || Vec::from_iter(layer.store.version_of(object).cloned());
            let entry = by_name.entry((number, object.kind.key(), object.key()));
            entry.or_insert_with(first).push(object.clone());
        }
    }
    let contest = |((layer, ..), mut versions): ((usize, _, _), Vec<Arc<Object>>)| {
        versions.sort_by(|a, b| Path::new(file_of(a)).cmp(Path::new(file_of(b))));
        Contest { layer, versions }
    };
    by_name.into_iter().map(contest).collect()
}

impl Contest {
    /// The versions in the file itself, or else under the closest folder that has any.
    fn nearest(&self, file: &Path) -> Range<usize> {
        let under = |place: &Path| {
            let start = (self.versions).partition_point(|it| Path::new(file_of(it)) < place);
            let rest = self.versions.get(start..)?;
            let count = rest.partition_point(|it| Path::new(file_of(it)).starts_with(place));
            (count > 0).then_some(start..start + count)
        };
        let found = file.ancestors().find_map(under);
        found.unwrap_or(0..self.versions.len())
    }
}

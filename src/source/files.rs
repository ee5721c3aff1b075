//! The objects of files, gathered into one layer.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::recall::Recall;
use super::record::Recorder;
use super::snapshot::{self, Header};
use super::stream::{self, Contents, ReadMode};
use super::unread::Unread;
use super::{kustomization, limits};
use crate::k8s::{KUSTOMIZE_GROUP, Kind, Object, Store};
use crate::problem::{Origin, Problem};

#[derive(Default)]
pub struct Layer {
    pub store: Store,
    pub snapshot: Option<Header>,
    /// Whether it held any Kubernetes object, of whatever kind.
    pub has_objects: bool,
    pub problems: Vec<Problem>,
    /// Faults in objects of commonplace kinds, which matter only if a rollout needs that kind.
    pub problems_if_needed: Vec<(&'static Kind, Problem)>,
    /// In a repository, the objects that have the name of one in an earlier file.
    pub namesakes: Vec<Arc<Object>>,
    pub unread: Unread,
}

/// Stdin, or a renderer's output.
pub fn read_stream(input: impl io::Read, origin: &Origin, recorder: &Recorder) -> Layer {
    let mut layer = Layer::default();
    layer.add(stream::read(input, origin, recorder, ReadMode::DEFAULT));
    layer
}

pub fn origin(path: &str) -> Origin {
    Origin::File {
        path: path.into(),
        line: 1,
    }
}

pub(super) fn unreadable(path: &Path, error: &dyn std::error::Error) -> Problem {
    Problem::new(
        format!("cannot read {}: {error}", path.display()),
        "Check the path and its permissions.",
    )
}

pub(super) fn read_file(
    path: &Path,
    origin: Origin,
    recorder: &Recorder,
    recall: &Recall,
) -> Contents {
    match File::open(path) {
        Ok(file) => as_named(recall.read(file, &origin, recorder), path, origin, recorder),
        Err(error) => Contents {
            problems: vec![unreadable(
                Path::new(origin.name().unwrap_or_default()),
                &error,
            )],
            ..Contents::default()
        },
    }
}

pub(super) fn read_opened(
    input: impl io::Read,
    path: &Path,
    origin: Origin,
    recorder: &Recorder,
) -> Contents {
    let contents = stream::read(input, &origin, recorder, ReadMode::DEFAULT);
    as_named(contents, path, origin, recorder)
}

/// A kustomization file needs no apiVersion or kind.
fn as_named(mut contents: Contents, path: &Path, origin: Origin, recorder: &Recorder) -> Contents {
    if kustomization::has_name(path) && contents.skipped() == 0 && contents.objects.is_empty() {
        contents
            .unmodelled
            .push(kustomization("", origin, recorder));
    }
    contents
}

pub(super) fn kustomization(name: &str, origin: Origin, recorder: &Recorder) -> Object {
    let api_version = format!("{KUSTOMIZE_GROUP}/v1beta1");
    let head =
        json!({"apiVersion": api_version, "kind": "Kustomization", "metadata": {"name": name}});
    recorder.other(&head, origin)
}

/// Adds a file's objects, and returns those whose name the store already has.
pub(super) fn add_unless_named(store: &mut Store, file: &Store) -> Vec<Arc<Object>> {
    store.unmodelled.extend_from_slice(&file.unmodelled);
    let mut namesakes = Vec::new();
    for object in file.everything() {
        if let Some(earlier) = store.insert(object.clone()) {
            store.insert(earlier);
            namesakes.push(object.clone());
        }
    }
    namesakes
}

impl Layer {
    /// Takes in another file of a repository.
    pub(super) fn join(&mut self, file: Self) {
        let store = self.take_all_but_objects(file);
        (self.namesakes).extend(add_unless_named(&mut self.store, &store));
    }

    /// Takes in another file for the same hub, which has room for one object of each name.
    pub(super) fn merge(&mut self, file: Self) {
        let store = self.take_all_but_objects(file);
        self.store.unmodelled.extend_from_slice(&store.unmodelled);
        store
            .everything()
            .for_each(|object| self.insert(object.clone()));
    }

    fn take_all_but_objects(&mut self, mut file: Self) -> Store {
        self.has_objects |= file.has_objects;
        self.problems.append(&mut file.problems);
        self.problems_if_needed.append(&mut file.problems_if_needed);
        self.unread.append(&mut file.unread);
        if let Some(header) = file.snapshot
            && self.snapshot.replace(header).is_some()
        {
            self.problems.push(snapshot::second_snapshot());
        }
        file.store
    }

    pub(super) fn add(&mut self, mut contents: Contents) {
        self.has_objects |= contents.skipped() + contents.problems_if_needed.len() > 0
            || !contents.objects.is_empty();
        if contents.problems.is_empty() {
            let found = contents.objects.len() + contents.skipped();
            match snapshot::verify(&contents.markers, found) {
                Ok(None) => {}
                Ok(Some(header)) if self.snapshot.is_none() => {
                    self.has_objects = true;
                    self.snapshot = Some(header);
                }
                Ok(Some(_)) => self.problems.push(snapshot::second_snapshot()),
                Err(problem) => self.problems.push(problem),
            }
        }
        let unmodelled = (contents.unmodelled.into_iter().chain(contents.wholes)).map(Arc::new);
        self.store.unmodelled.extend(unmodelled);
        self.problems.append(&mut contents.problems);
        self.problems_if_needed
            .append(&mut contents.problems_if_needed);
        contents
            .objects
            .into_iter()
            .for_each(|object| self.insert(Arc::new(object)));
    }

    fn insert(&mut self, object: Arc<Object>) {
        // Nearly every object is new, so inserting first spares a search.
        let Some(earlier) = self.store.insert(object.clone()) else {
            return;
        };
        self.store.insert(earlier.clone());
        if earlier.same_content(&object)
            || object.kind.is_consumer()
            || self.problems.len() >= limits::PROBLEMS
        {
            return;
        }
        let message = format!(
            "{} is also at {}, and the two differ",
            object.title(),
            earlier.origin
        );
        let hint = "Remove one, or give each its own -f: a later -f is applied on top of the earlier ones. If one is a kustomize patch, render its folder with -k.";
        let problem = Problem::new(message, hint).at(object.origin.clone());
        if object.kind.is_commonplace() {
            self.problems_if_needed.push((object.kind, problem));
        } else {
            self.problems.push(problem);
        }
    }
}

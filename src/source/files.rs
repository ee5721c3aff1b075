//! One `-f`: a file, a folder or standard input, read into one layer of objects.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use walkdir::WalkDir;

use super::record::Recorder;
use super::snapshot::{self, Header};
use super::stream::{self, Contents, ReadMode};
use super::{limits, unrendered};
use crate::k8s::{KUSTOMIZE_GROUP, Kind, Object, Store, Unmodelled};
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
    pub warnings: Vec<String>,
}

pub fn read(path: &Path, recorder: &Recorder) -> Layer {
    let mut layer = Layer::default();
    if path == Path::new("-") {
        layer.add(stream::read(
            io::stdin().lock(),
            &origin("<stdin>"),
            recorder,
            ReadMode::DEFAULT,
        ));
    } else if path.is_dir() {
        for file in walk(path, &mut layer.problems) {
            layer.add_if_related(read_file(&file, recorder), &file, recorder);
        }
    } else {
        layer.add(read_file(path, recorder));
    }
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

fn read_file(path: &Path, recorder: &Recorder) -> Contents {
    match File::open(path) {
        Ok(file) => read_opened(file, path, recorder),
        Err(error) => Contents {
            problems: vec![unreadable(path, &error)],
            ..Contents::default()
        },
    }
}

pub(super) fn read_opened(input: impl io::Read, path: &Path, recorder: &Recorder) -> Contents {
    let origin = origin(&path.to_string_lossy());
    let mut contents = stream::read(input, &origin, recorder, ReadMode::DEFAULT);
    // A kustomization file needs no apiVersion or kind.
    if path.file_stem().is_some_and(|stem| stem == "kustomization") && contents.skipped() == 0 {
        let head =
            json!({"apiVersion": format!("{KUSTOMIZE_GROUP}/v1beta1"), "kind": "Kustomization"});
        let is_other = !contents.objects.is_empty();
        contents
            .unmodelled
            .extend((!is_other).then(|| Unmodelled::new(&head, origin, "")));
    }
    contents
}

fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Follows links, but visits each real file and folder once, which also ends loops.
pub(super) fn walk(folder: &Path, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let entries = entries.filter_entry(|entry| {
        let wanted = if entry.file_type().is_dir() {
            entry.file_name() != ".git"
        } else {
            has_manifest_extension(entry.path())
        };
        wanted && fs::canonicalize(entry.path()).map_or(true, |real| seen.insert(real))
    });
    let mut files = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // A link that leads nowhere loses nothing, unless it stands for a manifest.
                if has_manifest_extension(path) || !path.is_symlink() {
                    problems.push(unreadable(path, &error));
                }
            }
        }
    }
    files
}

/// A repository also holds Helm templates and JSON with comments. Those that cannot hold
/// anything of ours need not parse.
fn is_unrelated(path: &Path, recorder: &Recorder) -> bool {
    let mut bytes = Vec::new();
    let most = 4 * limits::OBJECT_BYTES;
    if File::open(path)
        .and_then(|file| file.take(most as u64).read_to_end(&mut bytes))
        .is_err()
    {
        return false;
    }
    let Ok(text) = String::from_utf8(bytes) else {
        return false;
    };
    let is_manifest =
        text.contains("\"apiVersion\"") || text.lines().any(|line| line.starts_with("apiVersion"));
    text.len() < most
        && !text.contains('\0')
        && !recorder.is_relevant(&text)
        && (!is_manifest || unrendered::in_text(&text).is_some() || text.contains("${"))
}

impl Layer {
    /// For a file that was found in a folder.
    pub(super) fn add_if_related(&mut self, contents: Contents, file: &Path, recorder: &Recorder) {
        match contents.problems.first() {
            Some(problem) if is_unrelated(file, recorder) => self.warnings.push(format!(
                "skipped a file that names no kind of rollout: {problem}"
            )),
            _ => self.add(contents),
        }
    }

    pub(super) fn add(&mut self, mut contents: Contents) {
        self.has_objects |= contents.skipped() + contents.problems_if_needed.len() > 0
            || !contents.objects.is_empty();
        if contents.problems.is_empty() {
            // A consumer is among the skipped objects too.
            let objects = contents.objects.iter().filter(|it| !it.kind.is_consumer());
            let found = objects.count() + contents.skipped();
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
        let unmodelled = contents.unmodelled.into_iter().map(Arc::new);
        self.store.unmodelled.extend(unmodelled);
        self.problems.append(&mut contents.problems);
        self.problems_if_needed
            .append(&mut contents.problems_if_needed);
        contents
            .objects
            .into_iter()
            .for_each(|object| self.insert(object));
    }

    fn insert(&mut self, object: Object) {
        // Nearly every object is new, so inserting first spares a search.
        let object = Arc::new(object);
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
        let hint = "Remove one, or give each its own -f: a later -f is laid over the earlier ones.";
        let problem = Problem::new(message, hint).at(object.origin.clone());
        if object.kind.is_commonplace() {
            self.problems_if_needed.push((object.kind, problem));
        } else {
            self.problems.push(problem);
        }
    }
}

//! The files that a kustomization or a generator reads. A change of one is a change of its reader.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::{Recorder, folder, kustomization, sniff, yaml};
use crate::k8s::{Digests, INPUTS, Object};

/// The keys under which a kustomization lists manifests.
const LISTS: [&str; 2] = ["resources", "bases"];
/// The keys that name no file, and that leave a manifest as mwrs judges it.
const PLAIN: [&str; 6] = [
    "apiVersion",
    "kind",
    "metadata",
    "name",
    "namespace",
    "commonAnnotations",
];

/// Adds a digest for each input of an object that was read from `file`, under the feed at `root`.
pub fn add_digests(object: &mut Object, file: &Path, root: &Path, recorder: &Recorder) {
    if !object.is_kustomization() && object.kind_name() != "PolicyGenerator" {
        return;
    }
    let is_kustomization = object.is_kustomization();
    let mut inputs = Inputs {
        digests: object.digests_mut(),
        seen: HashSet::new(),
        feed: root.canonicalize().ok(),
    };
    if let Some((document, folder)) = document(file).zip(file.parent()) {
        // A kustomization with no kind is known only by its file's name, and so has no fields yet.
        if inputs.digests.is_empty() {
            inputs.digests.insert("content".into(), &document);
        }
        inputs.of_document(&document, folder, Path::new(""));
        if is_kustomization {
            inputs.of_unlisted(file, recorder);
        }
    }
}

/// All the documents of a file, as one list.
fn document(file: &Path) -> Option<Value> {
    let text = sniff::text(file)?;
    Some(
        text.split("\n---")
            .filter_map(|it| yaml::parse(it).ok())
            .collect(),
    )
}

struct Inputs<'d> {
    digests: &'d mut Digests,
    seen: HashSet<PathBuf>,
    /// The manifests under this path are judged by themselves, until something transforms them.
    feed: Option<PathBuf>,
}

impl Inputs<'_> {
    /// kustomize leaves these out, so a rollout that moves into one is deleted.
    fn of_unlisted(&mut self, kustomization: &Path, recorder: &Recorder) {
        let Ok(own) = kustomization.canonicalize() else {
            return;
        };
        let entries = own
            .parent()
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        for file in entries
            .map(|it| it.path())
            .filter(|it| folder::has_manifest_extension(it) && *it != own)
        {
            let text = sniff::text(&file).unwrap_or_default();
            let is_left_out =
                !self.seen.contains(&file) || text.contains("config.kubernetes.io/local-config");
            if is_left_out && recorder.is_relevant(&text) {
                let name = file.file_name().unwrap_or_default().display();
                self.digests.insert(format!("{INPUTS}{name}"), text);
            }
        }
    }

    /// `folder` holds the document, and `way` leads there from the first reader.
    fn of_document(&mut self, documents: &Value, folder: &Path, way: &Path) {
        let fields = documents
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_object);
        let is_plain = |key: &String| LISTS.contains(&&**key) || PLAIN.contains(&&**key);
        if !fields.flat_map(|it| it.keys()).all(is_plain) {
            self.feed = None;
        }
        self.of_value(documents, folder, way);
    }

    /// Any text that is the path of something is taken for an input, whatever its key.
    fn of_value(&mut self, value: &Value, folder: &Path, way: &Path) {
        match value {
            Value::Array(items) => items.iter().for_each(|it| self.of_value(it, folder, way)),
            Value::Object(fields) => {
                for (_, child) in fields
                    .iter()
                    .filter(|(key, _)| !PLAIN.contains(&key.as_str()))
                {
                    self.of_value(child, folder, way);
                }
            }
            // A ConfigMap generator takes `key=path`.
            Value::String(text) => match text.rsplit('=').next().map(Path::new) {
                Some(path) if path.is_relative() && path != Path::new("") => {
                    self.of_path(&folder.join(path), &way.join(path));
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn of_path(&mut self, path: &Path, way: &Path) {
        if let Some(file) = kustomization::file_in(path) {
            return self.of_file(&file, &way.join(file.file_name().unwrap_or_default()));
        }
        let entries = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in entries
            .filter_entry(|it| it.file_name() != ".git")
            .flatten()
        {
            let rest = entry.path().strip_prefix(path).unwrap_or(Path::new(""));
            if entry.path().is_file() {
                self.of_file(entry.path(), way.join(rest).components().as_path());
            }
        }
    }

    fn of_file(&mut self, file: &Path, way: &Path) {
        let Some(real) = file
            .canonicalize()
            .ok()
            .filter(|it| self.seen.insert(it.clone()))
        else {
            return;
        };
        if self
            .feed
            .as_ref()
            .is_some_and(|feed| real.starts_with(feed))
        {
            return;
        }
        let content = fs::read(file).unwrap_or_default();
        let is_reader = kustomization::has_name(file)
            || memchr::memmem::find(&content, b"PolicyGenerator").is_some();
        (self.digests).insert(format!("{INPUTS}{}", way.display()), content);
        let places = file.parent().zip(way.parent()).filter(|_| is_reader);
        if let Some(((folder, way), document)) = places.and_then(|it| Some((it, document(file)?))) {
            self.of_document(&document, folder, way);
        }
    }
}

//! A folder of manifests, which may hold much else: charts, patches and other tools' files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::{self, Layer};
use super::record::Recorder;
use super::stream::Contents;
use super::{Source, inputs, kustomization, sniff, unrendered};
use crate::k8s::Object;
use crate::problem::{Origin, Problem};
use crate::words;

/// What the files of a folder are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folders {
    /// Parts of one hub, so that a plan without one of them would be wrong.
    OneHub,
    /// A repository, of which only some kinds are checked, and each file on its own.
    Repository,
}

/// What was in a folder, and was not read.
#[derive(Default)]
pub struct Unread {
    /// Where each file has its first fault.
    pub files: Vec<Origin>,
    /// Folders with a kustomization file that shows no sign of a kind that is checked.
    pub idle_folders: Vec<String>,
    /// The other such folders.
    pub kustomizations: Vec<Object>,
}

impl Unread {
    pub fn append(&mut self, other: &mut Self) {
        self.files.append(&mut other.files);
        self.idle_folders.append(&mut other.idle_folders);
        self.kustomizations.append(&mut other.kustomizations);
    }

    /// One line for all that was skipped since the last call.
    pub fn take_summary(&mut self) -> Option<String> {
        let files = Vec::from_iter(self.files.drain(..).map(|origin| origin.to_string()));
        let folders = std::mem::take(&mut self.idle_folders);
        let part = |names: &[String], noun, why| {
            let count = words::count(names.len(), noun);
            (!names.is_empty()).then(|| format!("{count} {why} ({})", words::few(names)))
        };
        let parts = [
            part(&files, "file", "that cannot be read"),
            part(&folders, "folder", "that only -k can render"),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        (!parts.is_empty()).then(|| {
            format!(
                "skipped {}, in which no rollout or Placement was seen",
                parts.join(" and ")
            )
        })
    }
}

/// A folder or a single file. `origin` names each file.
pub fn read(path: &Path, origin: &dyn Fn(&Path) -> Origin, source: &Source) -> Layer {
    let mut layer = Layer::default();
    let is_folder = path.is_dir();
    for file in list(path, source, &mut layer) {
        let mut contents = files::read_file(&file, origin(&file), &source.recorder);
        if source.recorder.compares {
            (contents.unmodelled.iter_mut()).for_each(|it| inputs::add_digests(it, &file, path));
        }
        match is_folder {
            true => add_found(&mut layer, contents, &file, source),
            false => layer.add(contents),
        }
    }
    layer
}

/// The files to read. What is left out is recorded in `layer`.
pub fn list(path: &Path, source: &Source, layer: &mut Layer) -> Vec<PathBuf> {
    let (root, mut files) = match path.is_dir() {
        true => (path, walk(path, &mut layer.problems)),
        false if kustomization::has_name(path) => {
            (path.parent().unwrap_or(path), vec![path.into()])
        }
        false => return vec![path.to_owned()],
    };
    if source.options.folders == Folders::OneHub {
        return files;
    }
    for (folder, claimed) in kustomization::take_claimed(root, &mut files) {
        let file = kustomization::file_in(&folder).unwrap_or_default();
        let folder = if folder == Path::new("") {
            ".".into()
        } else {
            folder
        };
        let name = folder.display().to_string();
        layer.has_objects = true;
        if kustomization::bears_on_check(&folder, &claimed, source) {
            let origin = files::origin(&file.to_string_lossy());
            layer
                .unread
                .kustomizations
                .push(files::kustomization(&name, origin, &source.recorder));
        } else {
            layer.unread.idle_folders.push(name);
        }
    }
    files
}

/// For a file that nobody named, and so may be none of our business.
pub fn add_found(layer: &mut Layer, contents: Contents, file: &Path, source: &Source) {
    match (source.options.folders, contents.problems.first()) {
        (Folders::Repository, _) => layer.join(alone(contents, file, &source.recorder)),
        (Folders::OneHub, Some(problem)) if is_unrelated(file, &source.recorder) => {
            layer.unread.files.extend(problem.origin.clone());
        }
        (Folders::OneHub, _) => layer.add(contents),
    }
}

/// One file of a repository. Its faults count only if it holds a kind that is checked.
fn alone(contents: Contents, file: &Path, recorder: &Recorder) -> Layer {
    let mut layer = Layer::default();
    layer.add(contents);
    let if_needed = layer.problems_if_needed.iter().map(|(_, problem)| problem);
    let Some(problem) = layer.problems.iter().chain(if_needed).next() else {
        return layer;
    };
    let may_be_checked = |text: String| {
        // UTF-16 with no byte order mark has a NUL beside each letter.
        let text = text.replace('\0', "");
        let heads = sniff::heads(&text);
        heads.iter().any(|it| it.may_be_checked(&recorder.kinds))
    };
    if layer
        .store
        .objects()
        .any(|it| sniff::is_read_by_check(it.kind))
        || sniff::text(file).is_none_or(may_be_checked)
    {
        return layer;
    }
    // Part of a fleet would mislead, but what places things or uses a Placement is kept.
    let mut rest = Layer {
        has_objects: true,
        ..Layer::default()
    };
    let whole_file = || files::origin(&file.to_string_lossy());
    rest.unread
        .files
        .push(problem.origin.clone().unwrap_or_else(whole_file));
    for consumer in layer.store.consumers() {
        rest.store.insert(consumer.clone());
    }
    rest.store.unmodelled = layer.store.unmodelled;
    rest
}

pub fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Follows links, but visits each real file and folder once, which also ends loops.
fn walk(folder: &Path, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let entries = entries.filter_entry(|entry| {
        let wanted = if entry.file_type().is_dir() {
            entry.file_name() != ".git"
        } else {
            has_manifest_extension(entry.path()) || kustomization::has_name(entry.path())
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
                    problems.push(files::unreadable(path, &error));
                }
            }
        }
    }
    files
}

/// A repository also holds Helm templates and JSON with comments. Those that cannot hold
/// anything of ours need not parse.
fn is_unrelated(path: &Path, recorder: &Recorder) -> bool {
    let Some(text) = sniff::text(path) else {
        return false;
    };
    let is_manifest =
        text.contains("\"apiVersion\"") || text.lines().any(|line| line.starts_with("apiVersion"));
    !text.contains(['\0', char::REPLACEMENT_CHARACTER])
        && !recorder.is_relevant(&text)
        && (!is_manifest || unrendered::in_text(&text).is_some() || text.contains("${"))
}

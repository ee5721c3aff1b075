//! A folder of manifests, which may hold much else: charts, patches and other tools' files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::{self, Layer};
use super::recall::Recall;
use super::record::Recorder;
use super::stream::Contents;
use super::{inputs, kustomization, sniff, templates, unrendered};
use crate::controller::Controller;
use crate::problem::{Origin, Problem};

/// What the files of a folder are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folders {
    /// Parts of one hub, so that a plan without one of them would be wrong.
    OneHub,
    /// Manifests for one hub, among which a broken file with no kind to check is set aside.
    Manifests,
    /// A repository, of which only some kinds are checked, and each file on its own.
    Repository,
}

pub struct Reader<'a> {
    pub folders: Folders,
    pub recorder: &'a Recorder,
    pub recall: &'a Recall,
    pub controllers: &'a [&'static dyn Controller],
}

impl Reader<'_> {
    /// Reads a folder or a single file. `origin` names each file.
    pub fn read(&self, path: &Path, origin: &dyn Fn(&Path) -> Origin) -> Layer {
        let mut layer = Layer::default();
        let (is_folder, mut skipped) = (path.is_dir(), HashSet::new());
        for file in self.list(path, &mut layer) {
            let mut contents = files::read_file(&file, origin(&file), self.recorder, self.recall);
            if self.recorder.compares {
                for object in &mut contents.unmodelled {
                    inputs::add_digests(object, &file, path, self.recorder);
                }
            }
            let unread = layer.unread.files.len();
            match is_folder {
                true => self.add_found(&mut layer, contents, &file),
                false => layer.add(contents),
            }
            skipped.extend((layer.unread.files.len() > unread).then_some(file));
        }
        if is_folder && self.recorder.compares && self.folders == Folders::Manifests {
            let all = walk(path, |_| true, &mut Vec::new());
            layer.unread.templates = templates::find((path, &all), &skipped, origin, self.recorder);
        }
        layer
    }

    /// The files to read. What is left out is recorded in `layer`.
    pub fn list(&self, path: &Path, layer: &mut Layer) -> Vec<PathBuf> {
        let is_read = |file: &Path| has_manifest_extension(file) || kustomization::has_name(file);
        let (root, mut files) = match path.is_dir() {
            true => (path, walk(path, is_read, &mut layer.problems)),
            false if kustomization::has_name(path) => {
                (path.parent().unwrap_or(path), vec![path.into()])
            }
            false => return vec![path.to_owned()],
        };
        if self.folders == Folders::OneHub {
            return files;
        }
        // A merge is judged by the manifests, and a change of a patch is one of its kustomization.
        if self.recorder.compares {
            let patches = kustomization::patches(&files);
            files.retain(|file| {
                patches.is_empty() || !file.canonicalize().is_ok_and(|it| patches.contains(&it))
            });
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
            if kustomization::bears_on_check(&folder, &claimed, self.recorder, self.controllers) {
                let origin = files::origin(&file.to_string_lossy());
                layer.unread.kustomizations.push(files::kustomization(
                    &name,
                    origin,
                    self.recorder,
                ));
            } else {
                layer.unread.idle_folders.push(name);
            }
        }
        files
    }

    /// Adds a file that nobody named, and so may be none of our business.
    pub fn add_found(&self, layer: &mut Layer, contents: Contents, file: &Path) {
        let is_unrelated = self.folders != Folders::Repository
            && !contents.problems.is_empty()
            && is_unrelated(file, self.recorder);
        match self.folders {
            _ if is_unrelated => {
                let origin = place(&contents.problems, file);
                layer.unread.add_file(file, origin, Vec::new());
            }
            Folders::OneHub => layer.add(contents),
            Folders::Manifests => layer.merge(self.alone(contents, file)),
            Folders::Repository => layer.join(self.alone(contents, file)),
        }
    }

    /// The faults of a file count only if it holds a kind that is checked.
    fn alone(&self, contents: Contents, file: &Path) -> Layer {
        let mut layer = Layer::default();
        layer.add(contents);
        let mut faults = layer.problems.clone();
        if self.folders == Folders::Repository {
            faults.extend(layer.problems_if_needed.iter().map(|it| it.1.clone()));
        }
        let may_be_checked = |text: String| {
            let heads = sniff::heads(&text);
            heads
                .iter()
                .any(|it| it.may_be_checked(&self.recorder.kinds))
        };
        if faults.is_empty()
            || layer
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
        rest.unread.add_file(file, place(&faults, file), faults);
        for consumer in layer.store.consumers() {
            rest.store.insert(consumer.clone());
        }
        rest.store.unmodelled = layer.store.unmodelled;
        rest
    }
}

/// Where the file has its first fault.
fn place(faults: &[Problem], file: &Path) -> Origin {
    let origin = faults.first().and_then(|fault| fault.origin.clone());
    origin.unwrap_or_else(|| files::origin(&file.to_string_lossy()))
}

pub fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Follows links, but visits each real file and folder once, which also ends loops.
fn walk(folder: &Path, is_wanted: fn(&Path) -> bool, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    // The real paths of the folders above an entry. Asking the system for each file's is slow.
    let mut above = Vec::<PathBuf>::new();
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let entries = entries.filter_entry(|entry| {
        let wanted = if entry.file_type().is_dir() {
            entry.file_name() != ".git"
        } else {
            is_wanted(entry.path())
        };
        above.truncate(entry.depth());
        let real = match above.last() {
            _ if !wanted => return false,
            Some(parent) if !entry.path_is_symlink() => parent.join(entry.file_name()),
            _ => fs::canonicalize(entry.path()).unwrap_or_else(|_| entry.path().into()),
        };
        above.extend(entry.file_type().is_dir().then(|| real.clone()));
        seen.insert(real.into_os_string())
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
    !text.contains('\0')
        && !recorder.is_relevant(&text)
        && (!is_manifest || unrendered::in_text(&text).is_some() || text.contains("${"))
}

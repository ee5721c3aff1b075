//! What was in a folder, and was not read.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;

use sha2::{Digest as _, Sha256};

use crate::k8s::Object;
use crate::merge::Template;
use crate::problem::{Origin, Problem};
use crate::words;

pub struct Skipped {
    /// Where the file has its first fault.
    pub origin: Origin,
    /// What is wrong, unless the file can hold nothing that bears on a rollout.
    pub faults: Vec<Problem>,
    digest: Option<[u8; 32]>,
}

impl From<Origin> for Skipped {
    fn from(origin: Origin) -> Self {
        Self {
            origin,
            faults: Vec::new(),
            digest: None,
        }
    }
}

/// Those of `files` whose bytes are not among `others` as often.
pub fn changed<'s>(files: &'s [Skipped], others: &[Skipped]) -> Vec<&'s Skipped> {
    let mut twins: HashMap<_, Vec<_>> = HashMap::new();
    for other in others {
        twins.entry(other.digest).or_default().push(other);
    }
    let is_changed = |file: &&Skipped| {
        file.digest.is_none() || twins.get_mut(&file.digest).and_then(Vec::pop).is_none()
    };
    files.iter().filter(is_changed).collect()
}

#[derive(Default)]
pub struct Unread {
    pub files: Vec<Skipped>,
    /// Folders with a kustomization file that shows no sign of a kind that is checked.
    pub idle_folders: Vec<String>,
    /// Folders with a kustomization file whose output may hold such a kind.
    pub kustomizations: Vec<Object>,
    /// In the folders of a merge, the files from which manifests may be made.
    pub templates: Vec<Template>,
}

impl Unread {
    pub fn add_file(&mut self, file: &Path, origin: Origin, faults: Vec<Problem>) {
        let mut hasher = Sha256::new();
        let read = File::open(file).and_then(|mut file| io::copy(&mut file, &mut hasher));
        let digest = read.ok().map(|_| hasher.finalize().into());
        self.files.push(Skipped {
            origin,
            faults,
            digest,
        });
    }

    pub fn append(&mut self, other: &mut Self) {
        self.files.append(&mut other.files);
        self.idle_folders.append(&mut other.idle_folders);
        self.kustomizations.append(&mut other.kustomizations);
        self.templates.append(&mut other.templates);
    }

    /// One line for all that was skipped since the last call.
    pub fn take_summary(&mut self) -> Option<String> {
        let files = Vec::from_iter(self.files.drain(..).map(|file| file.origin.to_string()));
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

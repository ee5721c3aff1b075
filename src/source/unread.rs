//! What was in a folder, and was not read.

use crate::k8s::Object;
use crate::problem::Origin;
use crate::words;

#[derive(Default)]
pub struct Unread {
    /// Where each file has its first fault.
    pub files: Vec<Origin>,
    /// Folders with a kustomization file that shows no sign of a kind that is checked.
    pub idle_folders: Vec<String>,
    /// Folders with a kustomization file whose output may hold such a kind.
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

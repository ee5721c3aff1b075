//! Loads the two sides of a merge.

use std::path::PathBuf;

use super::{Source, kept, layers};
use crate::k8s::{Store, apply};
use crate::problem::{Problem, Problems};

pub struct MergePaths<'a> {
    /// Empty for the live hub.
    pub base: &'a [PathBuf],
    pub new: &'a [PathBuf],
    /// The manifests before the merge. Those that `new` lacks are deleted.
    pub previous: &'a [PathBuf],
    pub may_be_empty: bool,
}

pub struct Merge {
    pub before: Store,
    pub after: Store,
    /// The merge's own files.
    pub incoming: Store,
    /// The same before the merge, where they were given.
    pub previous: Store,
    /// What this run did not look at.
    pub notes: Vec<String>,
}

impl Merge {
    pub fn load(source: &mut Source, paths: &MergePaths<'_>) -> Result<Self, Problems> {
        let mut base = source.read(paths.base, paths.may_be_empty)?;
        let mut new = source.read(paths.new, paths.may_be_empty || !paths.previous.is_empty())?;
        // A first commit has no previous manifests.
        let previous = layers::union(&source.read(paths.previous, true)?);
        if source.hub.is_some() {
            base.push(source.read_hub(&layers::union(new.iter().chain([&previous])))?);
        }
        source.protect(base.iter_mut().chain(&mut new))?;
        let before = source.stack(base)?;
        let incoming = layers::union(&new);
        let is_empty = incoming.objects().next().is_none() && incoming.unmodelled.is_empty();
        if is_empty && !paths.may_be_empty && paths.previous.is_empty() {
            return Err(Problem::new(
                "the files of -f hold only an empty List",
                "Check the command that wrote them. --allow-empty accepts this.",
            )
            .into());
        }
        let mut after = before.clone();
        for layer in &new {
            layers::overlay(&mut after, layer, &previous, &source.scope)?;
        }
        source.refuse_malformed(&after)?;
        for object in previous.objects() {
            if incoming.version_of(object).is_none() {
                apply::delete(&mut after, object, source.now())?;
            }
        }
        for consumer in previous.consumers() {
            if incoming.version_of(consumer).is_none() {
                after.remove(consumer);
            }
        }
        let mut merge = Self {
            before,
            after,
            incoming,
            previous,
            notes: Vec::new(),
        };
        if paths.previous.is_empty() {
            let note = "Removed objects were not looked for: that needs --previous.";
            merge.notes.push(note.into());
        }
        merge.notes.extend(kept::note(&merge));
        Ok(merge)
    }
}

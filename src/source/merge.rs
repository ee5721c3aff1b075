//! Loads the two sides of a merge.

use std::path::PathBuf;

use super::{Source, layers};
use crate::k8s::{Role, Store, apply};
use crate::problem::Problems;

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
        let mut merge = Self {
            after: before.clone(),
            before,
            incoming: layers::union(&new),
            notes: Vec::new(),
        };
        for layer in &new {
            layers::overlay(&mut merge.after, layer, &previous, &source.scope)?;
        }
        source.refuse_malformed(&merge.after)?;
        merge.delete_dropped(&previous, source)?;
        if paths.previous.is_empty() {
            merge
                .notes
                .push("Removed objects were not looked for: that needs --previous.".into());
        }
        merge.notes.extend(merge.beyond_scope(source));
        Ok(merge)
    }

    fn delete_dropped(&mut self, previous: &Store, source: &Source) -> Result<(), Problems> {
        for object in previous
            .objects()
            .filter(|object| self.incoming.version_of(object).is_none())
        {
            if self.before.version_of(object).is_none() && object.kind.is_authored() {
                self.notes.push(format!(
                    "{} was removed, but is not in the base, so what that deletes is not known.",
                    object.title()
                ));
            }
            apply::delete(&mut self.after, object, source.now())?;
        }
        Ok(())
    }

    fn beyond_scope(&self, source: &Source) -> Option<String> {
        let namespaces = source
            .scope
            .namespaces
            .as_ref()
            .or(self.before.namespaces.as_ref())?;
        let edits = self.after.edits.since(&self.before.edits);
        let reaches_all = edits
            .iter()
            .map(|edit| edit.object().kind)
            .any(|kind| !kind.namespaced && kind.role != Role::Rollout);
        let namespaces = namespaces.iter().cloned().collect::<Vec<_>>().join(", ");
        reaches_all.then(|| {
            format!(
                "Cluster-scoped objects change, but only rollouts in {namespaces} were looked at."
            )
        })
    }
}

//! Which of a merge's edits are changes of one rollout.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::controller::{Inputs, LoadedRollout, Pool, Wording, fields};
use crate::k8s::{Edit, Edits, Kind, Object};
use crate::problem::Problem;
use crate::report::Change;

/// The edits that touch one rollout's inputs.
pub struct Touched<'a> {
    edits: &'a Edits,
    rollout: &'a Object,
    own: Vec<&'a Edit>,
    pools: Vec<Pool<'a>>,
    /// Whether any object that it is read from, before or after the merge, is edited.
    pub is_any: bool,
}

impl<'a> Touched<'a> {
    pub fn new(
        edits: &'a Edits,
        rollout: &'a Object,
        inputs: Inputs<'a>,
        earlier: Option<Inputs<'a>>,
    ) -> Self {
        let mut former = earlier.map(|inputs| inputs.objects).unwrap_or_default();
        former.retain(|object| edits.of_object(object).next().is_some());
        let removed = former.iter().filter(|object| is_removed(edits, object));
        let objects = inputs
            .objects
            .iter()
            .chain(removed)
            .map(|object| Arc::as_ref(object));
        let own = edits.of_any(objects.chain([rollout]), &inputs.kinds);
        Self {
            is_any: !(own.is_empty() && former.is_empty()),
            edits,
            rollout,
            own,
            pools: inputs.pools,
        }
    }

    pub fn is_removed(&self) -> bool {
        is_removed(self.edits, self.rollout)
    }

    pub fn own_changes<R: Wording>(
        &self,
        before: Option<&R>,
        after: &R,
        show_secrets: bool,
    ) -> Result<Vec<Change>, Problem> {
        let inner = after.changes(before, show_secrets);
        let is_told = |edit: &Edit| {
            let object = edit.object();
            let is_of_rollout =
                object.kind == self.rollout.kind && object.key() == self.rollout.key();
            inner.is_some() && is_of_rollout && matches!(edit, Edit::Changed { .. })
        };
        let edits = self.own.iter().filter(|edit| !is_told(edit));
        let outer = edits
            .map(|edit| fields::of_edit(edit, show_secrets))
            .collect::<Result<Vec<_>, _>>()?;
        let inner = inner.unwrap_or_default();
        // What a new rollout holds comes after its creation.
        Ok(if before.is_some() {
            [inner, outer]
        } else {
            [outer, inner]
        }
        .concat())
    }

    /// Edits in the pools that may have moved a target, which in an unknown rollout any may.
    pub fn shared_changes<R: LoadedRollout>(
        &self,
        moved: &BTreeSet<String>,
        is_unknown: bool,
        show_secrets: bool,
    ) -> Result<Vec<Change>, Problem> {
        if moved.is_empty() && !is_unknown {
            return Ok(Vec::new());
        }
        let is_in_pool = |object: &Object| self.pools.iter().any(|pool| pool.has(object));
        let may_move = |object: &Object| {
            is_unknown || R::TARGET_KIND != Some(object.kind) || moved.contains(&object.name)
        };
        let kinds: Vec<&Kind> = self.pools.iter().map(|pool| pool.kind).collect();
        let mut edits = self.edits.of_any([], &kinds);
        edits.retain(|edit| is_in_pool(edit.object()) && may_move(edit.object()));
        edits
            .into_iter()
            .map(|edit| fields::of_edit(edit, show_secrets))
            .collect()
    }
}

fn is_removed(edits: &Edits, object: &Object) -> bool {
    edits
        .of_object(object)
        .any(|edit| matches!(edit, Edit::Removed(_)))
}

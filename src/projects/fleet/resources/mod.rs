//! What a placement selects: its resource snapshots, and the one that manifests would bring about.

mod compare;
mod kinds;
mod selection;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

pub use kinds::Tracking;
pub use selection::{Manifests, Selection, Selector};
pub use snapshot::{Snapshot, Snapshots};

use crate::engine::Revision;
use crate::k8s::{ManifestEdit, as_copied, group_of};

/// One selected object.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId {
    /// Empty if it is cluster-scoped.
    pub namespace: String,
    pub group: String,
    pub kind: String,
    pub name: String,
}

pub type Content = BTreeMap<ResourceId, Value>;

#[derive(Clone, PartialEq, Hash)]
pub struct ResourceChange {
    pub id: ResourceId,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// The selected objects once the manifests are applied.
#[derive(Default)]
pub struct Selected {
    pub content: Content,
    pub changes: Vec<ResourceChange>,
    /// Those of which the snapshot does not show whether a manifest changes them.
    pub unknown: Vec<ResourceId>,
}

impl ResourceId {
    pub fn of(object: &Value) -> Self {
        let text = |field: &Value| field.as_str().unwrap_or_default().to_owned();
        Self {
            namespace: text(&object["metadata"]["namespace"]),
            group: group_of(object["apiVersion"].as_str().unwrap_or_default()).to_owned(),
            kind: text(&object["kind"]),
            name: text(&object["metadata"]["name"]),
        }
    }

    pub fn is_namespace(&self) -> bool {
        self.group.is_empty() && self.kind == "Namespace"
    }

    /// `Deployment shop/web`.
    pub fn title(&self) -> String {
        match self.namespace.as_str() {
            "" => format!("{} {}", self.kind, self.name),
            namespace => format!("{} {namespace}/{}", self.kind, self.name),
        }
    }
}

impl Selected {
    /// With `is_reselected`, the selectors may have changed, so a file that is as it was counts too.
    pub fn new(
        snapshot: Option<&Snapshot<'_>>,
        selection: &Selection<'_>,
        manifests: &Manifests<'_>,
        is_reselected: bool,
    ) -> Self {
        let nothing = Content::new();
        let held = snapshot.map_or(&nothing, |snapshot| &snapshot.content);
        let mut selected = Self {
            content: held.clone(),
            ..Self::default()
        };
        let edits = selection.candidates(held, manifests);
        if edits.is_empty() && !is_reselected {
            return selected;
        }
        let mut touched = BTreeSet::new();
        for (id, edit) in edits {
            let is_held = held.contains_key(&id);
            if edit.is_untouched() && (is_held || !is_reselected) {
                continue;
            }
            let is_hidden = match snapshot {
                None => !is_reselected,
                Some(it) if is_held => {
                    !it.has_content && !edit.is_removed && edit.previous.is_none()
                }
                Some(it) => !it.is_whole(),
            };
            if is_hidden {
                selected.unknown.push(id);
            } else {
                selected.apply(&id, edit);
                touched.insert(id);
            }
        }
        // What nothing edits stays, even where a snapshot did not keep the labels that select it.
        let namespaces = selection.namespaces(&selected.content);
        let leaves = |id: &ResourceId| {
            let namespace = ResourceId {
                kind: "Namespace".into(),
                name: id.namespace.clone(),
                ..ResourceId::default()
            };
            is_reselected || touched.contains(id) || touched.contains(&namespace)
        };
        let has_lost_namespace = |id: &ResourceId| {
            selection.is_cluster_scoped() && manifests.removes_namespace(&id.namespace)
        };
        selected.content.retain(|id, object| {
            !has_lost_namespace(id) && (!leaves(id) || selection.takes(id, object, &namespaces))
        });
        selected.changes = changes(held, &selected.content);
        selected
    }

    fn apply(&mut self, id: &ResourceId, edit: &ManifestEdit) {
        let held = self.content.remove(id);
        let manifest = kinds::as_kept(id, as_copied(&edit.manifest));
        if edit.is_removed || !kinds::is_propagated(id, &manifest) {
            return;
        }
        let previous = (edit.previous.as_ref()).map(|it| kinds::as_kept(id, as_copied(it)));
        let after = match held {
            Some(held) => compare::applied(id, &held, &manifest, previous.as_ref()),
            None => manifest,
        };
        self.content.insert(id.clone(), after);
    }

    pub fn revision(&self) -> Revision {
        Revision::of(&self.changes)
    }
}

/// What a manifest leaves out of a held object and is taken to stay, as no earlier one tells.
pub fn kept(id: &ResourceId, held: &Content, edit: &ManifestEdit) -> Vec<String> {
    let is_open = edit.previous.is_none() && !edit.is_removed;
    let Some(held) = held.get(id).filter(|_| is_open) else {
        return Vec::new();
    };
    let fields = compare::kept(id, held, &kinds::as_kept(id, as_copied(&edit.manifest)));
    let named = |field| format!("{field} of {}", id.title());
    fields.into_iter().map(named).collect()
}

pub fn changes(before: &Content, after: &Content) -> Vec<ResourceChange> {
    let ids: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changed = ids.into_iter().filter(|id| before.get(id) != after.get(id));
    let change = |id: &ResourceId| ResourceChange {
        id: id.clone(),
        before: before.get(id).cloned(),
        after: after.get(id).cloned(),
    };
    changed.map(change).collect()
}

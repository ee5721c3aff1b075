//! One object in the ledger.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Gap, NotJudged};
use crate::k8s::{INPUTS, Object};
use crate::report::{ChangeKind, LedgerEntry, LedgerField, Verdict};

/// The one field of an object that the merge adds.
pub const CREATION: &str = "(creation)";
/// The one field of an object that the merge removes.
pub const DELETION: &str = "(deletion)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Edited,
    Removed,
    /// The files have the object, and applying it is not known to change anything.
    None,
}

impl Change {
    pub(super) fn kind(self) -> Option<ChangeKind> {
        match self {
            Self::Added => Some(ChangeKind::Added),
            Self::Edited => Some(ChangeKind::Changed),
            Self::Removed => Some(ChangeKind::Removed),
            Self::None => None,
        }
    }
}

pub struct Entry {
    /// The newest form of the object.
    pub object: Arc<Object>,
    /// The form that an edit replaces.
    pub before: Option<Arc<Object>>,
    pub change: Change,
    /// Whether the object differs from the base although its file is as it was before the merge.
    pub(super) is_drift: bool,
    /// Whether a model reads the object. A Service is read only if a rollout is about it.
    pub is_read: bool,
    /// Whether its model tells all that it does without a hub.
    pub needs_no_hub: bool,
    /// Whether the object is a rollout or a delivery that has yet to be run through its model.
    pub(super) awaits_run: bool,
    /// The controller whose rollouts copy the object to their targets, and so report its change.
    pub(super) copied_by: Option<&'static str>,
    /// The identities of the objects that name or select it.
    pub readers: BTreeSet<[String; 4]>,
    pub(super) fields: Vec<Field>,
    pub(super) gap: Option<Gap>,
}

pub(super) struct Field {
    pub path: String,
    /// A field that is dropped while the object is read never reaches a model, whatever is claimed.
    pub is_kept: bool,
    pub verdict: Verdict,
}

impl Field {
    pub fn new(path: String, is_kept: bool) -> Self {
        Self {
            path,
            is_kept,
            verdict: Verdict::Unknown,
        }
    }

    pub fn is_within(&self, outer: &str) -> bool {
        let rest = self.path.strip_prefix(outer);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    }

    /// The key, if the field is a label or an annotation.
    pub fn metadata_key(&self) -> Option<&str> {
        (self.path.strip_prefix("metadata.labels."))
            .or_else(|| self.path.strip_prefix("metadata.annotations."))
    }
}

impl Entry {
    pub(super) fn new(object: &Arc<Object>, change: Change) -> Self {
        let whole = match change {
            Change::Added => Some(CREATION),
            Change::Removed => Some(DELETION),
            Change::Edited | Change::None => None,
        };
        Self {
            object: object.clone(),
            before: None,
            change,
            is_drift: false,
            is_read: false,
            needs_no_hub: false,
            awaits_run: false,
            copied_by: None,
            readers: BTreeSet::new(),
            fields: Vec::from_iter(whole.map(|path| Field::new(path.into(), true))),
            gap: None,
        }
    }

    pub fn is_changed(&self) -> bool {
        self.change != Change::None
    }

    /// Whether a changed field is `path` or lies inside it.
    pub fn touches(&self, path: &str) -> bool {
        self.fields.iter().any(|field| field.is_within(path))
    }

    /// The keys of the labels that are set, changed or removed.
    pub fn changed_labels(&self) -> impl Iterator<Item = &str> {
        let paths = self.fields.iter().map(|field| &field.path);
        paths.filter_map(|path| path.strip_prefix("metadata.labels."))
    }

    /// Claims that the report has the effect of changing `path`.
    pub fn predict(&mut self, path: &str) {
        self.settle(Verdict::Predicted, |it| it.is_kept && it.is_within(path));
    }

    pub(super) fn settle(&mut self, verdict: Verdict, applies: impl Fn(&Field) -> bool) {
        for field in &mut self.fields {
            if field.verdict == Verdict::Unknown && applies(field) {
                field.verdict = verdict;
            }
        }
    }

    /// Makes the whole entry Unknown, whatever is claimed. The first reason stands.
    pub fn doubt(&mut self, gap: impl Into<Gap>) {
        self.gap.get_or_insert(gap.into());
    }

    /// Records that rollouts of `controller` copy the object, and that the report has the effect.
    pub fn copied_by(&mut self, controller: &'static str) {
        self.copied_by = Some(controller);
    }

    /// Records that the models of all its readers tell what its change does.
    pub fn followed_by(&mut self, controller: &'static str) {
        self.gap
            .take_if(|gap| matches!(gap, Gap::NotJudged(NotJudged::ReadBy(_))));
        self.copied_by(controller);
    }

    /// Why the fields that nothing has settled are Unknown, if there are any.
    pub(super) fn unclaimed(&self) -> Option<NotJudged> {
        let open = self.fields.iter();
        let open = open.filter(|field| field.verdict == Verdict::Unknown || self.awaits_run);
        let paths = Vec::from_iter(open.map(|field| field.path.clone()));
        let inputs = paths.iter().filter_map(|path| path.strip_prefix(INPUTS));
        let inputs = Vec::from_iter(inputs.map(str::to_owned));
        match self.is_read {
            _ if paths.is_empty() => None,
            _ if inputs.len() == paths.len() => Some(NotJudged::Inputs(inputs)),
            true => Some(NotJudged::Fields(paths)),
            false => Some(NotJudged::Kind),
        }
    }

    pub(super) fn report(&self) -> Option<LedgerEntry> {
        let field = |field: &Field| LedgerField {
            path: field.path.clone(),
            verdict: match (&self.gap, self.copied_by) {
                (Some(_), _) => Verdict::Unknown,
                (None, Some(_)) => Verdict::Predicted,
                (None, None) => field.verdict,
            },
        };
        Some(LedgerEntry {
            change: self.change.kind()?,
            object: self.object.title(),
            fields: self.fields.iter().map(field).collect(),
        })
    }
}

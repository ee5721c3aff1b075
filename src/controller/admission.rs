//! What an API server and its webhooks make of an object.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::Context;
use crate::k8s::schema::{ConformedSpec, Fault, Issue, Table, Version};
use crate::k8s::{Edit, FieldPath, Object};

#[derive(Default)]
pub struct Admission {
    /// The spec with its issues. A kind or a version that has no table has none.
    pub spec: Option<ConformedSpec>,
    pub refused_updates: Vec<RefusedUpdate>,
    pub excess: Option<Excess>,
    /// The first field for which the object would not be stored, even from a lenient client.
    pub refused: Option<FieldPath>,
}

/// An edit that a webhook refuses only because of what the hub has.
pub struct RefusedUpdate {
    pub object: Object,
    pub field: FieldPath,
    /// The clause that follows "because".
    pub why: String,
    pub fix: String,
}

/// A number that the API server accepts, but that is too large to plan for.
pub struct Excess {
    pub field: FieldPath,
    pub most: u16,
}

impl Admission {
    pub fn refuse_update(&mut self, object: &Object, field: FieldPath, why: &str, fix: &str) {
        self.refused.get_or_insert_with(|| field.clone());
        self.refused_updates.push(RefusedUpdate {
            object: object.clone(),
            field,
            why: why.into(),
            fix: fix.into(),
        });
    }
}

/// Whether the issue lies in a misnamed field, which is checked as the one that was meant.
pub fn is_latent(spec: &ConformedSpec, issue: &Issue) -> bool {
    !issue.fault.is_unknown() && spec.is_in_unknown_field(&issue.path)
}

/// What the hub has of an object that an overlay changes.
pub fn before_edit<'a>(cx: &Context<'a>, object: &Object) -> Option<&'a Object> {
    match cx.store.edits.of_object(object).next()? {
        Edit::Changed { before, .. } => cx.store.is_on_hub(before).then_some(before),
        Edit::Added(_) | Edit::Removed(_) => None,
    }
}

/// A kind's table for each API version that is served, the preferred one first.
pub type Served = [(&'static str, Table)];

/// One object on its way in.
pub struct Request<'r> {
    pub cx: &'r Context<'r>,
    pub object: &'r Object,
    pub served: &'static Served,
    pub release: Version,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TypeMeta {
    api_version: String,
}

impl<'r> Request<'r> {
    pub fn new(cx: &'r Context<'r>, object: &'r Object, served: &'static Served) -> Self {
        Self {
            cx,
            object,
            served,
            release: Version::NEWEST,
        }
    }

    /// `webhook` has the rules that need more than the spec, which it is given with its defaults.
    pub fn admit(&self, webhook: impl FnOnce(&Value) -> Vec<Issue>) -> Admission {
        let Some((table, mut spec)) = self.conform() else {
            return Admission::default();
        };
        if spec.is_stored {
            spec.issues.retain(|issue| issue.fault.is_unknown());
        } else {
            self.forgive_what_is_stored(table, &mut spec);
            let told: HashSet<_> = spec.issues.iter().map(|issue| issue.path.clone()).collect();
            let more = webhook(&spec.value).into_iter();
            spec.issues
                .extend(more.filter(|issue| !told.contains(&issue.path)));
        }
        Admission {
            refused: spec.refused_field().cloned(),
            spec: Some(spec),
            ..Admission::default()
        }
    }

    fn conform(&self) -> Option<(&'static Table, ConformedSpec)> {
        let written: TypeMeta = self.object.decode_head().unwrap_or_default();
        let version = written.api_version.rsplit('/').next().unwrap_or_default();
        let (_, table) = match self.served.iter().find(|(served, _)| *served == version) {
            Some(found) => found,
            // The hub serves a version of which there is no table.
            None if self.object.stored && self.object.written_spec().is_none() => return None,
            None => self.served.first()?,
        };
        let versions: Vec<&str> = self.served.iter().map(|(version, _)| *version).collect();
        let spec = ConformedSpec::served_as(self.object, table, self.release, &versions);
        Some((table, spec.ok()?))
    }

    /// The hub may hold the object in another API version, where a required field has another name.
    fn forgive_what_is_stored(&self, table: &'static Table, spec: &mut ConformedSpec) {
        let is_missing = |issue: &Issue| matches!(issue.fault, Fault::Missing);
        if !self.object.stored || !spec.issues.iter().any(is_missing) {
            return;
        }
        let before = self.cx.store.as_on_hub(self.object);
        let mut stored: Value = before.decode_spec().unwrap_or_default();
        let old = spec
            .conform
            .apply(table, &mut stored, &"spec".into())
            .into_iter();
        let old: HashSet<FieldPath> = old.filter(is_missing).map(|issue| issue.path).collect();
        spec.issues
            .retain(|issue| !(is_missing(issue) && old.contains(&issue.path)));
    }
}

/// The items of a list, each with its path. Anything else has none.
pub fn items(list: &Value, path: FieldPath) -> impl Iterator<Item = (&Value, FieldPath)> {
    let items = list.as_array().into_iter().flatten().enumerate();
    items.map(move |(index, item)| (item, path.index(index)))
}

#[cfg(test)]
pub fn assert_sound(kinds: &[&Served]) {
    let tables = kinds.iter().flat_map(|served| served.iter());
    Table::assert_sound(&tables.map(|(_, table)| table).collect::<Vec<_>>());
}

//! What an API server and its webhooks make of an object.

mod loss;
mod wording;

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

pub use wording::{consequence, finding, findings, is_latent};

use super::Context;
use crate::k8s::schema::{ConformedSpec, Fault, Issue, Table, Version};
use crate::k8s::{Edit, FieldPath, Object};
use crate::report::{Code, Finding};

#[derive(Default)]
pub struct Admission {
    pub findings: Vec<Finding>,
    /// The first field for which it would not be stored, even from a lenient client.
    pub refused: Option<FieldPath>,
}

impl Admission {
    /// For an edit that is refused only because of what the hub has. `why` follows "because".
    pub fn refuse_update(&mut self, object: &Object, field: FieldPath, why: &str, fix: &str) {
        let message = format!(
            "The webhook rejects this edit of {}, because {why}.",
            object.title()
        );
        let finding = Finding::error(Code::UPDATE_REFUSED, message, fix);
        (self.findings).push(finding.particular_to(why).at(object, &field));
        self.refused.get_or_insert(field);
    }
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
            findings: findings(self.object, &spec, |_| true),
            refused: spec.refused_field().cloned(),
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

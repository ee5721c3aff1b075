//! Where the base of a merge is not in the state that the earlier manifests describe.
//!
//! A merge is judged against the base. If the base lacks a change of the target branch, then an
//! edit that takes that change back looks like no edit at all.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Entry, Incomplete, Merge};
use crate::k8s::{Object, Role, Store};
use crate::words;

/// A new value of one of these makes a manifest of a template into another object.
const IDENTITY: [&str; 3] = ["kind", "namespace", "name"];

/// Notes where the base and the earlier manifests differ. It is a gap if the base may be too old.
pub fn tell(merge: &Merge, entries: &[Entry], notes: &mut Vec<String>) -> Option<Incomplete> {
    let drifted = entries
        .iter()
        .filter(|it| it.is_drift && is_comparable(&it.object, &merge.before));
    let drifted = Vec::from_iter(drifted.map(|it| it.object.title()));
    if !drifted.is_empty() {
        notes.push(format!(
            "The merge does not edit {}, but the manifests differ from the base there. The report includes that difference, because the next apply makes it.",
            words::few(&drifted)
        ));
    }
    let hidden = Some(hidden_edits(merge)).filter(|titles| !titles.is_empty())?;
    if merge.may_be_stale {
        return Some(Incomplete::StaleBase(hidden));
    }
    notes.push(format!(
        "The merge edits {}, and the base does not have the earlier version. The report starts from the base. If that version reaches the hub first, the merge can do more.",
        words::few(&hidden)
    ));
    None
}

/// The titles of the objects that the merge edits or removes, where the base lacks what it edits.
fn hidden_edits(merge: &Merge) -> Vec<String> {
    let base = &merge.before;
    let is_hidden =
        |old: &&Arc<Object>| match (merge.incoming.version_of(old), base.version_of(old)) {
            // Of a kind that the base does not list, a removal is a gap already.
            (None, held) => held.is_none() && base.is_loaded(old.kind),
            (Some(new), _) if new.same_content(old) => false,
            (Some(new), held) => hides_edit(old, new, held.map(Arc::as_ref)),
        };
    let compared = merge
        .previous
        .objects()
        .filter(|it| is_comparable(it, base));
    compared.filter(is_hidden).map(|it| it.title()).collect()
}

/// Whether the base should have the object, if the hub does.
fn is_comparable(object: &Object, base: &Store) -> bool {
    !object.kind.is_commonplace()
        && (base.is_loaded(object.kind) || object.kind.is_checked())
        && (!object.kind.namespaced || base.covers(&object.namespace))
}

fn hides_edit(old: &Object, new: &Object, held: Option<&Object>) -> bool {
    let rules = Rules {
        is_rollout: old.kind.role == Role::Rollout,
        has_unknown_defaults: old.kind.webhooks.is_some(),
    };
    let (old, new) = (written(old), written(new));
    if held.is_none() && !rules.is_rollout {
        return old != new;
    }
    let held = held.map_or(Value::Null, written);
    // Two API versions keep one setting in different fields.
    let is_converted = |other: &Value| !other.is_null() && other["version"] != old["version"];
    !(rules.has_unknown_defaults && (is_converted(&new) || is_converted(&held)))
        && ["labels", "spec"]
            .iter()
            .any(|key| rules.hides(key, &old[key], &new[key], &held[key]))
}

fn written(object: &Object) -> Value {
    let whole = object.with_defaults().and_then(|it| it.decode::<Value>());
    let whole = whole.unwrap_or_default();
    json!({"version": whole["apiVersion"], "labels": *object.labels, "spec": whole["spec"]})
}

struct Rules {
    is_rollout: bool,
    /// Whether a field that only the base has may be a webhook's.
    has_unknown_defaults: bool,
}

impl Rules {
    /// Whether the base has something other than `old` in a place that the merge edits.
    fn hides(&self, key: &str, old: &Value, new: &Value, held: &Value) -> bool {
        match (old, new) {
            _ if old == new || old == held => false,
            (Value::Object(was), Value::Object(is)) => (was.keys().chain(is.keys()))
                .any(|key| self.hides(key, &old[key], &new[key], &held[key])),
            (Value::Array(was), Value::Array(is)) => {
                let held = held.as_array().filter(|held| held.len() == was.len());
                if was.len() != is.len() {
                    return held.is_none();
                }
                was.iter().zip(is).enumerate().any(|(at, (old, new))| {
                    let held = held.and_then(|held| held.get(at));
                    self.hides(key, old, new, held.unwrap_or(&Value::Null))
                })
            }
            (Value::Null, _) => new == held && !self.has_unknown_defaults,
            // One image after another: the report shows the update, whichever came before.
            (Value::String(_), Value::String(_)) if self.is_rollout => {
                new == held || IDENTITY.contains(&key)
            }
            _ => true,
        }
    }
}

//! Field-by-field differences between two values, with credentials hidden.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};
use similar::TextDiff;

use crate::k8s::secret::{marker, placeholder};
use crate::k8s::{Edit, Object, secret};
use crate::problem::Problem;
use crate::report::{Change, ChangeKind, FieldChange};

pub fn compare(before: &Value, after: &Value, show_secrets: bool) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    if show_secrets {
        walk("", Some(before), Some(after), &mut changes);
    } else {
        let [mut before, after] = [before, after].map(secret::masked);
        mask_filled(&mut before, &after);
        walk("", Some(&before), Some(&after), &mut changes);
    }
    changes
}

/// Hides what the hub has where the file has a placeholder, pairing fields as `walk` does.
fn mask_filled(hub: &mut Value, file: &Value) {
    match (hub, file) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                mask_filled(old, new.get(key).unwrap_or(&Value::Null));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            let named = names(old)
                .and(names(new))
                .map(|names| names.into_iter().zip(new));
            let named = named.map(BTreeMap::from_iter);
            let written = HashSet::<_>::from_iter(new.iter().filter_map(Value::as_str));
            for (index, old) in old.iter_mut().enumerate() {
                let new = match (&named, old["name"].as_str()) {
                    (Some(named), Some(name)) => named.get(name).copied(),
                    _ if old.as_str().is_some_and(|it| written.contains(it)) => None,
                    _ => new.get(index),
                };
                mask_filled(old, new.unwrap_or(&Value::Null));
            }
        }
        (Value::String(old), Value::String(new)) if old != new && !secret::is_digest(old) => {
            *old = marker::splice(old, placeholder::filled(old, new), &mut marker::plain);
        }
        (old, Value::String(new)) if !old.is_string() && placeholder::is_in(new) => {
            *old = marker::plain(&old.to_string()).into();
        }
        _ => {}
    }
}

pub fn of_edit(edit: &Edit, show_secrets: bool) -> Result<Change, Problem> {
    let (kind, fields) = match edit {
        Edit::Added(_) => (ChangeKind::Added, Vec::new()),
        Edit::Removed(_) => (ChangeKind::Removed, Vec::new()),
        Edit::Changed { before, after } => {
            let (before, after) = (authored(before)?, authored(after)?);
            (ChangeKind::Changed, compare(&before, &after, show_secrets))
        }
    };
    Ok(Change::new(edit.object().title(), kind, fields))
}

/// The parts of an object that people write, with defaults filled in.
pub fn authored(object: &Object) -> Result<Value, Problem> {
    let spec: Value = object.with_defaults()?.decode_spec()?;
    let metadata = json!({"labels": object.labels, "annotations": object.meta()?.annotations});
    Ok(json!({"metadata": metadata, "spec": spec}))
}

/// A map less some of its keys. Anything else gives an empty map.
pub fn without(value: &Value, keys: &[&str]) -> Value {
    let mut fields = value.as_object().cloned().unwrap_or_default();
    fields.retain(|key, _| !keys.contains(&key.as_str()));
    Value::Object(fields)
}

fn is_masked(value: &Value) -> bool {
    value.as_str().is_some_and(secret::is_digest)
}

fn shown_key(key: &str) -> &str {
    if secret::is_digest(key) {
        secret::HIDDEN
    } else {
        key
    }
}

fn shown(value: &Value) -> Value {
    match value {
        Value::Object(fields) => Value::Object(
            fields
                .iter()
                .map(|(key, v)| (shown_key(key).to_owned(), shown(v)))
                .collect(),
        ),
        Value::Array(items) => items.iter().map(shown).collect(),
        _ if is_masked(value) => secret::HIDDEN.into(),
        Value::String(text) => marker::shown(text).into(),
        other => other.clone(),
    }
}

fn join(path: &str, key: &str) -> String {
    match (path, key.contains(['.', '/', ' ']) || key.is_empty()) {
        (_, true) => format!("{path}[{key:?}]"),
        ("", false) => key.to_owned(),
        (_, false) => format!("{path}.{key}"),
    }
}

/// The items' names, if each has a different one, as containers and env variables do.
fn names(items: &[Value]) -> Option<Vec<&str>> {
    let names: Vec<&str> = items
        .iter()
        .map(|item| item["name"].as_str())
        .collect::<Option<_>>()?;
    (names.iter().collect::<BTreeSet<_>>().len() == names.len()).then_some(names)
}

fn walk(path: &str, before: Option<&Value>, after: Option<&Value>, out: &mut Vec<FieldChange>) {
    let change = |before, after, diff| FieldChange {
        path: path.to_owned(),
        before,
        after,
        diff,
    };
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                walk(&join(path, shown_key(key)), old.get(key), new.get(key), out);
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => match (names(old), names(new)) {
            (Some(old_names), Some(new_names)) => {
                by_name(path, (old, &old_names), (new, &new_names), out)
            }
            _ => {
                for index in 0..old.len().max(new.len()) {
                    walk(
                        &format!("{path}[{index}]"),
                        old.get(index),
                        new.get(index),
                        out,
                    );
                }
            }
        },
        // If either side is secret, so is the other: text can stop looking like a Secret.
        (Some(old), Some(new)) if is_masked(old) || is_masked(new) => {
            out.push(change(
                Some(secret::HIDDEN.into()),
                Some(secret::HIDDEN.into()),
                None,
            ));
        }
        (Some(Value::String(old)), Some(Value::String(new)))
            if old.contains('\n') || new.contains('\n') =>
        {
            let diff = TextDiff::from_lines(old, new);
            let diff = diff.unified_diff().context_radius(2).to_string();
            out.push(change(None, None, Some(marker::shown(&diff))));
        }
        _ => out.push(change(before.map(shown), after.map(shown), None)),
    }
}

type Named<'a> = (&'a [Value], &'a [&'a str]);

fn by_name(path: &str, old: Named<'_>, new: Named<'_>, out: &mut Vec<FieldChange>) {
    fn index<'a>((items, names): Named<'a>) -> BTreeMap<&'a str, &'a Value> {
        names.iter().copied().zip(items).collect()
    }
    let (old_items, new_items) = (index(old), index(new));
    let added = new.1.iter().filter(|name| !old_items.contains_key(*name));
    for name in old.1.iter().chain(added) {
        walk(
            &format!("{path}[{name}]"),
            old_items.get(name).copied(),
            new_items.get(name).copied(),
            out,
        );
    }
    let was: Vec<_> = old
        .1
        .iter()
        .copied()
        .filter(|name| new_items.contains_key(name))
        .collect();
    let now: Vec<_> = new
        .1
        .iter()
        .copied()
        .filter(|name| old_items.contains_key(name))
        .collect();
    if was != now {
        let path = format!("{path} (order)");
        out.push(FieldChange {
            path,
            before: Some(was.into()),
            after: Some(now.into()),
            diff: None,
        });
    }
}

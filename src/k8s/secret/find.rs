//! Where the secret values of an object are.
//!
//! Saved snapshots hold digests where earlier releases put them. So that they still compare, a new
//! rule may depend on no secret value, and must visit what is inside a value before the value.

use serde_json::{Map, Value};

use super::{LAST_APPLIED, PATCHES, PROXY, VARIABLES, is_digest, text};

type Fields = Map<String, Value>;

/// Any other field of a Secret is hidden, so that a misspelt `stringdata` is safe.
const NOT_SECRET: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
/// Any other field of a Secret's metadata, but for its annotations, was indented too far.
const METADATA: [&str; 14] = [
    "name",
    "generateName",
    "namespace",
    "labels",
    "uid",
    "resourceVersion",
    "generation",
    "selfLink",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "ownerReferences",
    "finalizers",
    "managedFields",
];

/// Why a value is hidden.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// It is a Secret's own.
    Value,
    /// It is text with a Secret's manifest in it.
    Manifest,
    /// It may repeat a Secret's value.
    Annotation,
    /// It may patch a Secret.
    Patch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Secrecy {
    Declared,
    /// The kind is misspelt or missing.
    Likely,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Where a whole manifest is expected.
    Manifest,
    SecretList,
    Other,
}

impl Secrecy {
    fn hides(self, key: &str) -> bool {
        match self {
            Self::Declared => !NOT_SECRET.contains(&key),
            Self::Likely => key != "metadata" && is_data_key(key),
            Self::None => false,
        }
    }
}

/// Calls `found` on each secret value, however deeply its Secret is wrapped.
pub fn visit(value: &mut Value, found: &mut dyn FnMut(&mut Value, Found)) {
    visit_in(value, Place::Manifest, found);
}

fn visit_in(value: &mut Value, place: Place, found: &mut dyn FnMut(&mut Value, Found)) {
    match value {
        Value::Object(fields) => visit_fields(fields, place, found),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| visit_in(item, place, found)),
        Value::String(text) if is_digest(text) || text::embeds_secret(text) => {
            found(value, Found::Manifest);
        }
        _ => {}
    }
}

fn visit_fields(fields: &mut Fields, place: Place, found: &mut dyn FnMut(&mut Value, Found)) {
    let secrecy = secrecy(fields, place);
    let is_list = string(fields, "kind") == "SecretList";
    for (key, child) in fields {
        let is_content = secrecy.hides(key);
        if key == LAST_APPLIED {
            each_entry(child, Found::Annotation, found);
        } else if key == PATCHES {
            each_entry(child, Found::Patch, found);
        } else if is_content && secrecy == Secrecy::Declared {
            each_entry(child, Found::Value, found);
        } else {
            let inner = match key.as_str() {
                "items" if is_list => Place::SecretList,
                "manifests" => Place::Manifest,
                _ => Place::Other,
            };
            visit_in(child, inner, found);
            visit_add_on_setting(key, child, found);
            if is_content || key.eq_ignore_ascii_case("stringData") {
                each_entry(child, Found::Value, found);
            } else if secrecy != Secrecy::None && key == "metadata" {
                visit_metadata(child, found);
            }
        }
    }
}

fn visit_add_on_setting(key: &str, setting: &mut Value, found: &mut dyn FnMut(&mut Value, Found)) {
    match setting {
        Value::Array(variables) if key == VARIABLES => {
            let is_credential =
                |it: &&mut Value| it["name"].as_str().is_some_and(text::names_credential);
            let credentials = variables.iter_mut().filter(is_credential);
            for value in credentials.filter_map(|it| it.get_mut("value")) {
                found(value, Found::Value);
            }
        }
        Value::Object(proxy) if key == PROXY => {
            let has_login = |url: &&mut Value| url.as_str().is_some_and(|it| it.contains('@'));
            for url in proxy.values_mut().filter(has_login) {
                found(url, Found::Value);
            }
        }
        _ => {}
    }
}

fn visit_metadata(metadata: &mut Value, found: &mut dyn FnMut(&mut Value, Found)) {
    for (key, child) in metadata.as_object_mut().into_iter().flatten() {
        if key == "annotations" {
            each_entry(child, Found::Annotation, found);
        } else if key == "labels" {
            let labels = child.as_object_mut().into_iter().flatten();
            for (_, misplaced) in labels.filter(|(_, label)| label.is_object()) {
                each_entry(misplaced, Found::Value, found);
            }
        } else if !METADATA.contains(&key.as_str()) {
            each_entry(child, Found::Value, found);
        }
    }
}

/// A map's keys stay, so that a diff can say which value changed.
fn each_entry(value: &mut Value, why: Found, found: &mut dyn FnMut(&mut Value, Found)) {
    match value {
        Value::Null => {}
        Value::Object(entries) => {
            for (key, mut entry) in std::mem::take(entries) {
                let mut key = Value::String(key);
                if !entry.is_null() {
                    found(&mut entry, why);
                } else if why == Found::Value && !key.as_str().is_some_and(is_plain_word) {
                    // In `{password:hunter2}`, which lacks a space, the value is part of the key.
                    found(&mut key, why);
                }
                entries.insert(key.as_str().unwrap_or_default().to_owned(), entry);
            }
        }
        other => found(other, why),
    }
}

fn is_data_key(key: &str) -> bool {
    key.ends_with("data") || key.ends_with("Data")
}

fn is_plain_word(key: &str) -> bool {
    key.chars()
        .all(|c| c.is_ascii_alphabetic() || "-._".contains(c))
}

fn string<'f>(fields: &'f Fields, key: &str) -> &'f str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn secrecy(fields: &Fields, place: Place) -> Secrecy {
    // A mere reference to a Secret has neither data nor metadata.
    let is_object = fields.keys().any(|key| is_data_key(key));
    let kind = string(fields, "kind");
    if !is_object {
        return Secrecy::None;
    }
    if place == Place::SecretList || kind.eq_ignore_ascii_case("Secret") {
        return Secrecy::Declared;
    }
    let has_data = |fields: &Fields| {
        let is_map = |key| fields.get(key).is_some_and(Value::is_object);
        is_map("data") || is_map("stringData")
    };
    let metadata = fields.get("metadata").and_then(Value::as_object);
    // Data that is indented too little stands beside the list of manifests.
    let neighbours = ["apiVersion", "metadata", "manifests"];
    let has_neighbour = neighbours.iter().any(|key| fields.contains_key(*key));
    let lacks_kind = kind.is_empty() && (has_neighbour || place == Place::Manifest);
    let kind_of_data = string(fields, "type");
    let has_secret_type = kind_of_data == "Opaque" || kind_of_data.starts_with("kubernetes.io/");
    if (has_data(fields) || metadata.is_some_and(has_data))
        && (lacks_kind || has_secret_type || is_secret_kind(kind))
    {
        Secrecy::Likely
    } else {
        Secrecy::None
    }
}

/// `Secret`, or a slip of the pen away from it.
pub fn is_secret_kind(kind: &str) -> bool {
    let kind = kind.rsplit(['/', '.']).next().unwrap_or(kind).trim();
    kind.len() <= 8 && strsim::osa_distance(&kind.to_ascii_lowercase(), "secret") <= 2
}

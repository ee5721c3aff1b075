//! Finding Secret values inside objects, in order to hide or digest them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use base64::Engine as _;
use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::{Object, Store};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const HIDDEN: &str = "(hidden)";
/// Fleet's overrides can patch a Secret, and do not say so next to the value.
const PATCHES: &str = "jsonPatchOverrides";
/// Any other field of a Secret is hidden, so that a misspelt `stringdata` is safe.
const NOT_SECRET: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
const DIGEST: &str = "mwrs-sha256:";
/// Hiding every occurrence of a shorter value would garble messages and protect nothing.
const SHORTEST_ECHO: usize = 4;

/// Calls `found` on each secret value, however deeply its Secret is wrapped.
pub fn visit(value: &mut Value, found: &mut impl FnMut(&mut Value)) {
    visit_in(value, false, found);
}

fn visit_in(value: &mut Value, in_secret_list: bool, found: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Object(fields) => {
            let kind = fields
                .get("kind")
                .and_then(Value::as_str)
                .unwrap_or_default();
            // A mere reference to a Secret has neither data nor metadata.
            let is_object = fields
                .keys()
                .any(|key| key.ends_with("data") || key.ends_with("Data"));
            let is_secret = is_object && (in_secret_list || kind.eq_ignore_ascii_case("Secret"));
            let is_list = kind == "SecretList";
            for (key, child) in fields {
                if key == LAST_APPLIED
                    || key == PATCHES
                    || (is_secret && !NOT_SECRET.contains(&key.as_str()))
                {
                    match child {
                        Value::Object(data) => {
                            data.values_mut()
                                .filter(|v| !v.is_null())
                                .for_each(&mut *found);
                        }
                        Value::Null => {}
                        other => found(other),
                    }
                } else {
                    visit_in(child, is_list && key == "items", found);
                }
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|v| visit_in(v, in_secret_list, found)),
        Value::String(text) if embeds_secret(text) => found(value),
        _ => {}
    }
}

/// Policies and bootstrap ConfigMaps carry whole manifests as text.
fn embeds_secret(text: &str) -> bool {
    text.match_indices("Secret").any(|(at, _)| {
        let before = text[..at].trim_end_matches(['"', '\'', '\\', ' ', ':']);
        before.ends_with("kind") && (text.contains("data") || text.contains("Data"))
    })
}

fn may_hold_secret(json: &str) -> bool {
    ["ecret", "ECRET", LAST_APPLIED, PATCHES]
        .iter()
        .any(|sign| json.contains(sign))
}

pub fn is_digest(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with(DIGEST))
}

/// Whether any spec holds a digest in place of a value.
pub fn has_digests(store: &Store) -> bool {
    store
        .objects()
        .filter_map(|object| object.spec.as_ref())
        .any(|spec| spec.contains(DIGEST))
}

/// Replaces each secret value with a salted digest. Digests stay as they are.
pub fn seal(store: &mut Store, salt: &str) {
    let sealed = |json: &str| -> Option<String> {
        let mut value: Value =
            serde_json::from_str(Some(json).filter(|j| may_hold_secret(j))?).ok()?;
        visit(&mut value, &mut |secret| {
            if !is_digest(secret) {
                let digest = Sha256::new()
                    .chain_update(salt)
                    .chain_update(secret.to_string());
                *secret = format!("{DIGEST}{:x}", digest.finalize()).into();
            }
        });
        Some(value.to_string())
    };
    let mut specs: HashMap<Arc<str>, Option<Arc<str>>> = HashMap::new();
    store.rewrite(|object| {
        let spec = object.spec.as_ref().and_then(|spec| {
            specs
                .entry(spec.clone())
                .or_insert_with(|| sealed(spec).map(Arc::from))
                .clone()
        });
        let head = sealed(&object.head);
        (spec.is_some() || head.is_some()).then(|| Object {
            spec: spec.or_else(|| object.spec.clone()),
            head: head.map_or_else(|| object.head.clone(), Box::from),
            ..object.clone()
        })
    });
}

/// Hides secret values that an agent or an API server has echoed in a status message.
pub fn scrub_messages(store: &mut Store) {
    let values = values_in(store);
    if values.is_empty() {
        return;
    }
    store.rewrite(|object| {
        let mut head: Value = object.decode_head().ok()?;
        scrub(head.get_mut("status")?, false, &values).then(|| Object {
            head: head.to_string().into(),
            ..object.clone()
        })
    });
}

/// Each value as it may be echoed, the longest first so that none is left half hidden.
fn values_in(store: &Store) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut values = BTreeSet::new();
    let base64 = base64::engine::general_purpose::STANDARD;
    for spec in store.objects().filter_map(|object| object.spec.as_ref()) {
        if !seen.insert(spec.as_ptr()) || !may_hold_secret(spec) {
            continue;
        }
        let mut spec: Value = serde_json::from_str(spec).unwrap_or_default();
        visit(&mut spec, &mut |secret| {
            let text = secret
                .as_str()
                .map_or_else(|| secret.to_string(), str::to_owned);
            if text.len() >= SHORTEST_ECHO && !is_digest(secret) {
                let decoded = base64
                    .decode(&text)
                    .ok()
                    .and_then(|b| String::from_utf8(b).ok());
                values.extend(decoded.map(|text| text.trim().to_owned()));
                values.insert(secret.to_string().trim_matches('"').to_owned());
                values.extend([base64.encode(&text), text]);
            }
        });
    }
    let mut values: Vec<_> = values
        .into_iter()
        .filter(|v| v.len() >= SHORTEST_ECHO)
        .collect();
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    values
}

fn scrub(value: &mut Value, is_message: bool, secrets: &[String]) -> bool {
    let mut changed = false;
    match value {
        Value::Object(fields) => {
            for (key, child) in fields {
                changed |= scrub(child, key.ends_with("essage"), secrets);
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|v| changed |= scrub(v, false, secrets)),
        Value::String(text) if is_message => {
            for secret in secrets {
                if text.contains(secret) {
                    *text = text.replace(secret, HIDDEN);
                    changed = true;
                }
            }
        }
        _ => {}
    }
    changed
}

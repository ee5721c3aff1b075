//! Digests in place of secret values, so that they still compare.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::{DIGEST, UNSALTED, find, text};
use crate::k8s::{Object, Store};

pub fn is_digest(text: &str) -> bool {
    text.starts_with(DIGEST)
}

/// Whether some JSON has a digest in place of a value.
pub fn holds_digest(json: &str) -> bool {
    json.contains(DIGEST)
}

/// Whether any spec holds a digest in place of a value.
pub fn has_digests(store: &Store) -> bool {
    store
        .objects()
        .filter_map(|object| object.spec.as_ref())
        .any(|spec| {
            spec.contains(DIGEST) && spec.matches(DIGEST).count() > spec.matches(UNSALTED).count()
        })
}

/// A copy with a digest for each secret value. These have no salt, and must not be printed.
pub fn masked(value: &Value) -> Value {
    let mut value = value.clone();
    seal_value(&mut value, "");
    value
}

/// Replaces each secret value with a digest that [`seal`] salts later.
pub fn forget(value: &mut Value) {
    find::visit(value, &mut |secret, _| {
        if !secret.as_str().is_some_and(is_digest) {
            *secret = format!("{UNSALTED}{:x}", Sha256::digest(secret.to_string())).into();
        }
    });
}

fn seal_value(value: &mut Value, salt: &str) {
    find::visit(value, &mut |secret, _| seal_one(secret, salt));
}

pub fn seal_one(secret: &mut Value, salt: &str) {
    let is_final = |text: &str| is_digest(text) && !text.starts_with(UNSALTED);
    if !secret.as_str().is_some_and(is_final) {
        let digest = Sha256::new()
            .chain_update(salt)
            .chain_update(secret.to_string());
        *secret = format!("{DIGEST}{:x}", digest.finalize()).into();
    }
}

/// Replaces each secret value with a salted digest. Digests stay as they are.
pub fn seal(store: &mut Store, salt: &str) {
    let sealed = |json: &str| -> Option<String> {
        if !text::may_hold_secret(json) {
            return None;
        }
        let mut value: Value = serde_json::from_str(json).ok()?;
        seal_value(&mut value, salt);
        Some(value.to_string()).filter(|sealed| sealed != json)
    };
    for other in &mut store.unmodelled {
        if let Some(json) = sealed(&other.head) {
            Arc::make_mut(other).head = json.into();
        }
    }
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

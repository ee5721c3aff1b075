//! Salted digests in place of a store's secret values.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use crate::k8s::secret::digest::seal_value;
use crate::k8s::secret::{DIGEST, UNSALTED, text};
use crate::k8s::{Object, Store};

/// Whether any spec holds a digest in place of a value.
pub fn has_digests(store: &Store) -> bool {
    store
        .objects()
        .filter_map(|object| object.spec.as_ref())
        .any(|spec| {
            spec.contains(DIGEST) && spec.matches(DIGEST).count() > spec.matches(UNSALTED).count()
        })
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

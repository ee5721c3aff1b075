//! What is kept of a delivery: the few fields that decide where it goes and what it deletes, and
//! digests of the rest. A body can be large, and can hold Secrets.

use serde_json::{Map, Value};

use crate::k8s::{SUMMARY, retain, secret};
use crate::report::WAIVE_ANNOTATION;

/// On the copy of a Policy in a cluster's namespace.
pub const ROOT_POLICY: &str = "policy.open-cluster-management.io/root-policy";

/// Puts what `make` keeps of the whole object in place of its spec. A summary stays as it is.
pub fn summarise(object: &mut Value, make: impl FnOnce(&Value) -> Value) {
    if object["spec"].get(SUMMARY).is_none() {
        let mut spec = pruned(make(object));
        if !spec.is_object() {
            spec = Map::new().into();
        }
        spec[SUMMARY] = true.into();
        if let Some(fields) = object.as_object_mut() {
            fields.insert("spec".into(), spec);
        }
    }
    retain(object, "", &["apiVersion", "kind", "metadata", "spec"]);
    let metadata = [
        "name",
        "namespace",
        "creationTimestamp",
        "labels",
        "annotations",
    ];
    retain(object, "/metadata", &metadata);
    retain(object, "/metadata/labels", &[ROOT_POLICY]);
    retain(object, "/metadata/annotations", &[WAIVE_ANNOTATION]);
}

/// A map of only these keys.
pub fn picked(value: &Value, keys: &[&str]) -> Value {
    let fields = keys
        .iter()
        .filter_map(|key| Some((*key, value.get(key)?.clone())));
    Value::Object(Map::from_iter(fields.map(|(key, it)| (key.to_owned(), it))))
}

/// Without the fields that are empty or false, which a controller may write back as Go has them.
/// An empty selector or generator means something, and stays.
pub fn pruned(value: Value) -> Value {
    let is_empty = |key: &str, value: &Value| match value {
        Value::Object(fields) => {
            fields.is_empty() && !["clusterSelector", "clusters", "automated"].contains(&key)
        }
        Value::Array(items) => items.is_empty(),
        scalar => scalar.is_null() || *scalar == "" || *scalar == false,
    };
    match value {
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, child)| match key.as_str() {
                "matchLabels" | "elements" => (key, child),
                _ => (key, pruned(child)),
            });
            Value::Object(fields.filter(|(key, it)| !is_empty(key, it)).collect())
        }
        Value::Array(items) => items.into_iter().map(pruned).collect(),
        scalar => scalar,
    }
}

/// Of a controller's own settings, less some keys. Null if nothing is left.
pub fn digest_without(settings: &Value, keys: &[&str]) -> Value {
    let fields = settings.as_object().into_iter().flatten();
    let rest = fields.filter(|(key, _)| !keys.contains(&key.as_str()));
    let rest = pruned(rest.map(|(key, it)| (key.clone(), it.clone())).collect());
    match rest.as_object().is_some_and(Map::is_empty) {
        true => Value::Null,
        false => secret::fingerprint(&rest).into(),
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

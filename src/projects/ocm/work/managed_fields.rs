//! An object's fields, divided as server-side apply divides them among their managers.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::projects::ocm::api::manifest::Manifest;

/// Maps of built-in kinds that have one manager for all their keys.
const ATOMIC: &str = "selector nodeSelector podSelector namespaceSelector objectSelector roleRef secretKeyRef configMapKeyRef fieldRef resourceFieldRef";

#[derive(Clone, Copy)]
pub struct Layout {
    is_built_in: bool,
    is_secret: bool,
}

/// Each field that has one manager, by a path such as `spec.containers[web].image`.
pub type Leaves<'v> = BTreeMap<String, &'v Value>;

impl Layout {
    pub fn of(manifest: Manifest<'_>) -> Self {
        Self {
            is_built_in: manifest.scope().is_some(),
            is_secret: manifest.kind() == "Secret",
        }
    }

    /// What tells an item from the others, in a list that is merged item by item.
    fn item_key(self, list: &str, item: &Value) -> Option<String> {
        let key = match list {
            "finalizers" => item,
            _ if !self.is_built_in => return None,
            "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets"
            | "secrets" | "webhooks" => item.get("name")?,
            "volumeMounts" => item.get("mountPath")?,
            "hostAliases" => item.get("ip")?,
            "ports" => {
                let port = item.get("containerPort").or(item.get("port"))?;
                let protocol = item["protocol"].as_str().unwrap_or("TCP");
                return Some(format!("{port}/{protocol}"));
            }
            _ => return None,
        };
        key.as_str().map(str::to_owned)
    }

    fn item_keys(self, list: &str, items: &[Value]) -> Option<Vec<String>> {
        items.iter().map(|it| self.item_key(list, it)).collect()
    }

    fn is_atomic(self, key: &str) -> bool {
        self.is_built_in && crate::words::lists(ATOMIC, key)
    }

    pub fn leaves(self, object: &Value) -> Leaves<'_> {
        let mut found = Leaves::new();
        for (key, value) in object.as_object().into_iter().flatten() {
            self.collect(key.clone(), key, value, &mut found);
        }
        found
    }

    fn collect<'v>(self, path: String, key: &str, value: &'v Value, found: &mut Leaves<'v>) {
        match value {
            Value::Null => {}
            Value::Object(fields) if !self.is_atomic(key) => {
                for (key, value) in fields {
                    self.collect(format!("{path}.{key}"), key, value, found);
                }
            }
            Value::Array(items) => match self.item_keys(key, items) {
                Some(keys) => {
                    for (key, item) in keys.iter().zip(items) {
                        self.collect(format!("{path}[{key}]"), "", item, found);
                    }
                }
                None => drop(found.insert(path, value)),
            },
            _ => drop(found.insert(path, value)),
        }
    }

    /// Adds to `applied` each field that only `kept` has. `key` is the field that holds both.
    pub fn keep(self, key: &str, applied: &mut Value, kept: &Value) {
        match (applied, kept) {
            (applied @ Value::Null, _) => *applied = kept.clone(),
            (Value::Object(fields), Value::Object(kept)) if !self.is_atomic(key) => {
                for (key, kept) in kept {
                    self.keep(key, fields.entry(key).or_insert(Value::Null), kept);
                }
            }
            (Value::Array(items), Value::Array(kept)) => {
                let keys = self.item_keys(key, items).zip(self.item_keys(key, kept));
                let Some((own, others)) = keys else { return };
                let places: BTreeMap<String, usize> = own.into_iter().zip(0..).collect();
                for (key, kept) in others.iter().zip(kept) {
                    match places.get(key) {
                        Some(place) => self.keep("", &mut items[*place], kept),
                        None => items.push(kept.clone()),
                    }
                }
            }
            _ => {}
        }
    }

    /// The paths as a report may print them. A mistyped password can end up as a key of a Secret.
    pub fn names<'p>(self, paths: impl Iterator<Item = &'p String>) -> Vec<String> {
        let name = |path: &String| match path.split_once('.') {
            Some((top, _)) if self.is_secret && top != "metadata" => top.to_owned(),
            _ => path.clone(),
        };
        Vec::from_iter(paths.map(name).collect::<BTreeSet<_>>())
    }
}

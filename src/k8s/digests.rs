//! A digest of each field that people write, so that a change shows where the value is not kept.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher, Hash};

use serde_json::Value;

use super::secret::{LAST_APPLIED, is_secret_kind};

/// In a snapshot, the keys of the last-applied annotation, without its values.
pub const APPLIED_FIELDS: &str = "mwrs/applied-fields";

/// Starts the path of a file that a generator reads.
pub const INPUTS: &str = "input ";

/// The parts of the metadata that a manifest can change.
const METADATA: [&str; 4] = ["labels", "annotations", "finalizers", "ownerReferences"];

/// By path, such as `spec.taints`. A list is one field. These stay in memory, and are never saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digests {
    fields: BTreeMap<String, u64>,
    /// Whether they are of what `kubectl apply` last sent, which lacks the API server's defaults.
    pub is_last_applied: bool,
}

impl Digests {
    pub const NONE: Self = Self {
        fields: BTreeMap::new(),
        is_last_applied: false,
    };

    pub fn of(object: &Value) -> Self {
        let mut digests = Self::NONE;
        for (key, value) in object.as_object().into_iter().flatten() {
            match key.as_str() {
                "apiVersion" | "kind" | "metadata" | "status" => {}
                // Paths are printed, and a slip can turn a Secret's value into a key.
                _ if object["kind"].as_str().is_some_and(is_secret_kind) => {
                    digests.insert("data".into(), (key, value))
                }
                _ => digests.add(key.clone(), value),
            }
        }
        for key in METADATA {
            digests.add(format!("metadata.{key}"), &object["metadata"][key]);
        }
        // An empty map of labels means the same as none, unlike an empty selector.
        let [sent, applied] =
            [LAST_APPLIED, APPLIED_FIELDS].map(|key| format!("metadata.annotations.{key}"));
        for path in [
            "spec",
            "metadata.labels",
            "metadata.annotations",
            &sent,
            &applied,
        ] {
            digests.fields.remove(path);
        }
        digests
    }

    /// Prefers what was last applied, which is what a manifest can be compared with.
    pub fn as_applied(object: &Value, is_stored: bool) -> Self {
        let sent = object["metadata"]["annotations"][LAST_APPLIED].as_str();
        match sent.filter(|_| is_stored).map(serde_json::from_str) {
            Some(Ok(sent)) => Self {
                is_last_applied: true,
                ..Self::of(&sent)
            },
            _ => Self::of(object),
        }
    }

    fn add(&mut self, path: String, value: &Value) {
        match value {
            Value::Null => {}
            Value::Object(fields) if !fields.is_empty() => {
                for (key, child) in fields {
                    self.add(format!("{path}.{key}"), child);
                }
            }
            leaf => self.insert(path, leaf),
        }
    }

    pub fn insert(&mut self, path: String, content: impl Hash) {
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(content);
        // Keys can hold dots, so two fields can share a path.
        let sum = self.fields.entry(path).or_default();
        *sum = sum.rotate_left(1) ^ digest;
    }

    /// Leaves out the fields that `kept` has with the same value, but not those that no overlay compares.
    pub fn without(mut self, kept: &Self) -> Self {
        let is_never_compared =
            |path: &str| ["metadata.finalizers", "metadata.ownerReferences"].contains(&path);
        (self.fields)
            .retain(|path, it| kept.fields.get(path) != Some(it) || is_never_compared(path));
        self
    }

    pub fn has(&self, path: &str) -> bool {
        self.fields.contains_key(path)
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// The paths that only one side has, or that have another value on each.
    pub fn differing(&self, other: &Self) -> Vec<String> {
        let paths = BTreeSet::from_iter(self.fields.keys().chain(other.fields.keys()));
        let differs = |path: &&String| self.fields.get(*path) != other.fields.get(*path);
        paths.into_iter().filter(differs).cloned().collect()
    }
}

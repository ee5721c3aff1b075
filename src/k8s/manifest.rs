//! The content of objects that no controller reads, for one that copies such objects to clusters.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::secret::{self, LAST_APPLIED};
use super::{Object, Store, retain};

/// A manifest that a later layer of input applies, or that a merge deletes.
#[derive(Clone, Debug)]
pub struct ManifestEdit {
    pub manifest: Arc<Object>,
    /// What its file held before, where that is known.
    pub previous: Option<Arc<Object>>,
    pub is_removed: bool,
}

impl ManifestEdit {
    pub fn applied(layer: &Store, previous: &Store) -> Vec<Self> {
        let earlier = manifests(previous);
        let earlier: HashMap<_, _> = earlier.iter().map(|it| (it.identity(), it)).collect();
        let edit = |manifest: Arc<Object>| Self {
            previous: earlier.get(&manifest.identity()).map(|it| Arc::clone(it)),
            manifest,
            is_removed: false,
        };
        manifests(layer).into_iter().map(edit).collect()
    }

    pub fn removed(incoming: &Store, previous: &Store) -> Vec<Self> {
        let kept = manifests(incoming);
        let kept: HashMap<_, _> = kept.iter().map(|it| (it.identity(), ())).collect();
        let gone = manifests(previous).into_iter();
        gone.filter(|manifest| !kept.contains_key(&manifest.identity()))
            .map(|manifest| Self {
                manifest,
                previous: None,
                is_removed: true,
            })
            .collect()
    }

    /// Whether its file is as it was before the merge.
    pub fn is_untouched(&self) -> bool {
        (self.previous.as_ref()).is_some_and(|previous| self.manifest.same_content(previous))
    }
}

/// With the Services and the like, which one controller reads and another only copies.
fn manifests(store: &Store) -> Vec<Arc<Object>> {
    let is_plain = |object: &&Arc<Object>| object.kind.is_commonplace() && object.kind.namespaced;
    let plain = store.objects().filter(is_plain);
    store.unmodelled.iter().chain(plain).cloned().collect()
}

/// What a controller would copy of the object.
pub fn as_copied(object: &Object) -> Value {
    let mut content = object.content();
    keep_content(&mut content);
    content
}

/// Leaves what people write, as the API server stores it, with a digest for each Secret value.
pub fn keep_content(object: &mut Value) {
    let Some(fields) = object.as_object_mut() else {
        return;
    };
    fields.remove("status");
    fold_string_data(object);
    let kept = ["name", "namespace", "labels", "annotations"];
    retain(object, "/metadata", &kept);
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
        annotations.remove(LAST_APPLIED);
    }
    secret::forget(object);
}

/// The API server stores a Secret's `stringData` in its `data`.
pub fn fold_string_data(object: &mut Value) {
    let secret = object.as_object_mut();
    let secret = secret.filter(|it| it.get("kind").is_some_and(|kind| kind == "Secret"));
    if let Some(fields) = secret
        && let Some(Value::Object(plain)) = fields.remove("stringData")
    {
        let data = fields.entry("data").or_insert(Value::Null);
        if !data.is_object() {
            *data = Value::Object(Default::default());
        }
        for (key, value) in plain {
            data[key] = match value {
                Value::String(text) => STANDARD.encode(text).into(),
                other => other,
            };
        }
    }
}

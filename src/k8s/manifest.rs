//! The content of objects that no controller reads, for one that copies such objects to clusters.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::secret::{self, LAST_APPLIED};
use super::{Object, Store, Unmodelled, retain};

/// A manifest that a later layer of input applies, or that a merge deletes.
#[derive(Clone, Debug)]
pub struct ManifestEdit {
    pub manifest: Arc<Unmodelled>,
    /// What its file held before, where that is known.
    pub previous: Option<Arc<Unmodelled>>,
    pub is_removed: bool,
}

impl ManifestEdit {
    pub fn applied(layer: &Store, previous: &Store) -> Vec<Self> {
        let earlier = manifests(previous);
        let earlier: HashMap<_, _> = earlier.iter().map(|it| (it.key(), it)).collect();
        let edit = |manifest: Arc<Unmodelled>| Self {
            previous: earlier.get(&manifest.key()).map(|it| Arc::clone(it)),
            manifest,
            is_removed: false,
        };
        manifests(layer).into_iter().map(edit).collect()
    }

    pub fn removed(incoming: &Store, previous: &Store) -> Vec<Self> {
        let kept = manifests(incoming);
        let kept: HashMap<_, _> = kept.iter().map(|it| (it.key(), ())).collect();
        let gone = manifests(previous).into_iter();
        gone.filter(|manifest| !kept.contains_key(&manifest.key()))
            .map(|manifest| Self {
                manifest,
                previous: None,
                is_removed: true,
            })
            .collect()
    }

    /// Whether its file is as it was before the merge.
    pub fn is_untouched(&self) -> bool {
        (self.previous.as_ref()).is_some_and(|previous| self.manifest.is_same(previous))
    }
}

/// With the Services and the like, which one controller reads and another only copies.
fn manifests(store: &Store) -> Vec<Arc<Unmodelled>> {
    let is_plain = |object: &&Arc<Object>| object.kind.is_commonplace() && object.kind.namespaced;
    let plain = store.objects().filter(is_plain);
    let plain = plain.filter_map(|object| Unmodelled::of(object).ok().map(Arc::new));
    store.unmodelled.iter().cloned().chain(plain).collect()
}

/// Leaves what people write, as the API server stores it, with a digest for each Secret value.
pub fn keep_content(object: &mut Value) {
    let Some(fields) = object.as_object_mut() else {
        return;
    };
    fields.remove("status");
    if fields.get("kind").is_some_and(|kind| kind == "Secret")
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
    let kept = ["name", "namespace", "labels", "annotations"];
    retain(object, "/metadata", &kept);
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
        annotations.remove(LAST_APPLIED);
    }
    secret::forget(object);
}

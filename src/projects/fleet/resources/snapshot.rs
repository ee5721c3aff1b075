//! A placement's resource snapshots, each of which can come in several parts.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{Content, ResourceId, kinds::as_kept};
use crate::k8s::{Object, Store};
use crate::problem::Problem;
use crate::projects::fleet::api::kinds;

const RESOURCE_HASH: &str = "kubernetes-fleet.io/resource-hash";
const RESOURCE_INDEX: &str = "kubernetes-fleet.io/resource-index";
const PART_COUNT: &str = "kubernetes-fleet.io/number-of-resource-snapshots";
const EDIT_NOTICED: &str = "kubernetes-fleet.io/next-resource-snapshot-candidate-detection-time";

#[derive(Clone, Copy)]
pub struct Snapshots<'a>(&'a [Arc<Object>]);

pub struct Snapshot<'a> {
    /// The first part, which bindings name.
    pub object: &'a Object,
    pub content: Content,
    /// False if it was saved by a release of mwrs that kept only the names.
    pub has_content: bool,
    pub parts: usize,
    pub expected_parts: Option<usize>,
    /// When the hub last noticed an edit that is not in it.
    pub edit_noticed: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    selected_resources: Vec<Value>,
}

impl<'a> Snapshots<'a> {
    pub fn of(store: &'a Store, placement: &Object) -> Self {
        let (_, kind) = kinds::children(placement.kind);
        Self(store.labelled_in(kind, &placement.namespace, (kinds::PARENT, &placement.name)))
    }

    pub fn newest(self) -> Result<Option<Snapshot<'a>>, Problem> {
        self.find(|it| it.label(kinds::IS_LATEST) == Some("true"))
    }

    pub fn with_index(self, index: &str) -> Result<Option<Snapshot<'a>>, Problem> {
        self.find(|it| it.label(RESOURCE_INDEX) == Some(index))
    }

    pub fn named(self, name: &str) -> Result<Option<Snapshot<'a>>, Problem> {
        self.find(|it| it.name == name)
    }

    fn find(self, is_wanted: impl Fn(&Object) -> bool) -> Result<Option<Snapshot<'a>>, Problem> {
        // Of the parts, only the first has the hash.
        let has_hash = |part: &Object| {
            let annotations = part.meta().unwrap_or_default().annotations;
            (annotations.get(RESOURCE_HASH)).is_some_and(|hash| !hash.is_empty())
        };
        let first = self.0.iter().find(|it| is_wanted(it) && has_hash(it));
        first.map(|first| self.read(first)).transpose()
    }

    fn read(self, first: &'a Object) -> Result<Snapshot<'a>, Problem> {
        let index = first.label(RESOURCE_INDEX);
        let is_part = |it: &&Arc<Object>| {
            it.name == first.name || (index.is_some() && it.label(RESOURCE_INDEX) == index)
        };
        let (mut content, mut parts) = (Content::new(), 0);
        for part in self.0.iter().filter(is_part) {
            parts += 1;
            for object in part.decode_spec::<Spec>()?.selected_resources {
                let id = ResourceId::of(&object);
                content.insert(id.clone(), as_kept(&id, object));
            }
        }
        let is_bare = |object: &Value| {
            let size = |value: &Value| value.as_object().map_or(0, |fields| fields.len());
            size(object) <= 3 && size(&object["metadata"]) <= 1
        };
        let annotations = first.meta()?.annotations;
        Ok(Snapshot {
            object: first,
            has_content: !content.values().all(is_bare)
                || content.keys().all(ResourceId::is_namespace),
            content,
            parts,
            expected_parts: annotations.get(PART_COUNT).and_then(|it| it.parse().ok()),
            edit_noticed: annotations.get(EDIT_NOTICED).and_then(|it| it.parse().ok()),
        })
    }
}

impl Snapshot<'_> {
    pub fn index(&self) -> Option<&str> {
        self.object.label(RESOURCE_INDEX)
    }

    /// Whether the snapshot itself says that the selectors found nothing.
    pub fn is_empty(&self) -> bool {
        let spec: Value = self.object.decode_spec().unwrap_or_default();
        self.content.is_empty() && self.is_whole() && spec["selectedResources"].is_array()
    }

    pub fn is_whole(&self) -> bool {
        self.expected_parts.is_none_or(|all| all <= self.parts)
    }
}

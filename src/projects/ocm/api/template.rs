//! A work's spec, in the form in which the hub compares it with the template.

use serde_json::Value;

use super::manifest::{Identifier, Manifest};
use super::schema;
use crate::k8s::schema::{Conform, Version};
use crate::k8s::{FieldPath, Segment, secret};

#[derive(Clone, Debug, PartialEq)]
pub struct Template(pub Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateStrategy {
    Update,
    ServerSideApply,
    CreateOnly,
    ReadOnly,
}

impl Template {
    /// The template's path in a ManifestWorkReplicaSet.
    pub const PATH: &'static str = "spec.manifestWorkTemplate";

    pub fn manifests_path() -> FieldPath {
        FieldPath::from(Self::PATH).join("workload.manifests")
    }

    pub fn manifest_path(index: usize) -> FieldPath {
        Self::manifests_path().index(index)
    }

    pub fn configs_path() -> FieldPath {
        FieldPath::from(Self::PATH).key("manifestConfigs")
    }

    pub fn new(mut spec: Value, conform: Conform) -> Self {
        conform.apply(&schema::TEMPLATE, &mut spec, &FieldPath::default());
        let mut manifests = spec
            .pointer_mut("/workload/manifests")
            .map(Value::take)
            .unwrap_or_default();
        manifests
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(settle_manifest);
        drop_zero_values(&mut spec);
        if let Value::Object(fields) = &mut spec {
            let manifests = if manifests.is_array() {
                manifests
            } else {
                Value::Array(Vec::new())
            };
            fields.insert(
                "workload".into(),
                serde_json::json!({ "manifests": manifests }),
            );
        }
        Self(spec)
    }

    /// Keeps every field, for a spec that is not compared with the hub's.
    pub fn whole(spec: Value) -> Self {
        let conform = Conform {
            version: Version::NEWEST,
            keeps_unknown: true,
        };
        Self::new(spec, conform)
    }

    pub fn manifests(&self) -> impl Iterator<Item = Manifest<'_>> {
        list(&self.0["workload"]["manifests"]).map(Manifest)
    }

    pub fn configs(&self) -> impl Iterator<Item = (Identifier, &Value)> {
        list(&self.0["manifestConfigs"])
            .map(|config| (Identifier::new(&config["resourceIdentifier"]), config))
    }

    pub fn orphaning_rules(&self) -> impl Iterator<Item = Identifier> {
        list(&self.0["deleteOption"]["selectivelyOrphans"]["orphaningRules"]).map(Identifier::new)
    }

    /// Of the entries that match, only the first that has the setting counts. Returns its index too.
    pub fn setting(&self, manifest: Manifest<'_>, key: &str) -> Option<(usize, &Value)> {
        let (mut configs, own) = (
            list(&self.0["manifestConfigs"]).enumerate(),
            manifest.name(),
        );
        configs.find_map(|(index, config)| {
            // Most entries name another object, which shows without reading them.
            let name = config["resourceIdentifier"]["name"]
                .as_str()
                .unwrap_or_default();
            let setting = config
                .get(key)
                .filter(|_| name == own || name.contains('*'))?;
            let identifier = Identifier::new(&config["resourceIdentifier"]);
            identifier.matches(manifest).then_some((index, setting))
        })
    }

    pub fn update_strategy(&self, manifest: Manifest<'_>) -> UpdateStrategy {
        let setting = self.setting(manifest, "updateStrategy");
        match setting.and_then(|(_, strategy)| strategy["type"].as_str()) {
            Some("ServerSideApply") => UpdateStrategy::ServerSideApply,
            Some("CreateOnly") => UpdateStrategy::CreateOnly,
            Some("ReadOnly") => UpdateStrategy::ReadOnly,
            _ => UpdateStrategy::Update,
        }
    }

    /// Whether the agent gives the object the work's owner reference, by which it is deleted later.
    pub fn owns(&self, manifest: Manifest<'_>) -> bool {
        let is_orphaned = match self.0["deleteOption"]["propagationPolicy"].as_str() {
            Some("Orphan") => true,
            Some("SelectivelyOrphan") => self.orphaning_rules().any(|rule| rule.names(manifest)),
            _ => false,
        };
        !is_orphaned && self.update_strategy(manifest) != UpdateStrategy::ReadOnly
    }

    /// The path of the first `key: null`, from `manifests` on.
    pub fn first_null(&self) -> Option<FieldPath> {
        let manifests = &self.0["workload"]["manifests"];
        let inside_out = path_to_null(manifests)?;
        let masked = secret::masked(manifests);
        let mut node = &masked;
        let mut path = vec![Segment::Key("manifests".into())];
        for segment in inside_out.into_iter().rev() {
            let child = match &segment {
                Segment::Key(key) => node.get(&**key),
                Segment::Index(index) => node.get(index),
            };
            // An unquoted password in braces is read as a key.
            let Some(child) = child else {
                path.push(Segment::Key(secret::HIDDEN.into()));
                break;
            };
            node = child;
            path.push(segment);
        }
        Some(path.into_iter().collect())
    }
}

/// The path is reversed: it starts at the null.
fn path_to_null(value: &Value) -> Option<Vec<Segment>> {
    let (segment, mut path) = match value {
        Value::Object(fields) => fields.iter().find_map(|(key, child)| {
            let path = if child.is_null() {
                Vec::new()
            } else {
                path_to_null(child)?
            };
            Some((Segment::Key(key.as_str().into()), path))
        })?,
        Value::Array(items) => {
            let mut items = items.iter().enumerate();
            items.find_map(|(index, item)| {
                path_to_null(item).map(|path| (Segment::Index(index), path))
            })?
        }
        _ => return None,
    };
    path.push(segment);
    Some(path)
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn is_zero(value: &Value) -> bool {
    value.is_null()
        || *value == ""
        || *value == false
        || value.as_array().is_some_and(Vec::is_empty)
}

/// Go cannot tell zero values from absent fields. It can tell `{}` and 0, which stand behind pointers.
fn drop_zero_values(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, child| !is_zero(child));
            fields.values_mut().for_each(drop_zero_values);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_zero_values),
        _ => {}
    }
}

fn settle_manifest(manifest: &mut Value) {
    for pointer in ["/metadata", "/spec/template/metadata"] {
        if let Some(Value::Object(metadata)) = manifest.pointer_mut(pointer) {
            metadata.remove("creationTimestamp");
        }
    }
    settle_metadata(manifest);
}

/// The API server reads an embedded object's metadata into a Go struct, and writes it back.
pub fn settle_metadata(manifest: &mut Value) {
    if let Some(Value::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.retain(|_, value| {
            !is_zero(value) && !value.as_object().is_some_and(|map| map.is_empty())
        });
    }
}

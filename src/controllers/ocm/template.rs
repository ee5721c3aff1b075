//! A work's spec, in the form in which the hub compares it with the template.

use serde::Deserialize;
use serde_json::Value;

use super::schema;
use crate::engine::Workload;
use crate::k8s::schema::Conform;
use crate::k8s::{FieldPath, Segment, secret};

/// An identifier may name these with or without the namespace that their manifest carries.
const CLUSTER_SCOPED: [&str; 6] = [
    "Namespace",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "StorageClass",
    "PersistentVolume",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Template(pub Value);

/// What a `manifestConfigs` entry or an orphaning rule points at.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(default)]
pub struct Identifier {
    pub group: String,
    pub resource: String,
    pub namespace: String,
    pub name: String,
}

#[derive(Clone, Copy)]
pub struct Manifest<'a>(pub &'a Value);

impl Template {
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

    /// Whether the agent will report the condition. No well-known rule gives Progressing or Degraded.
    pub fn reports(&self, condition: &str) -> bool {
        self.configs().any(|(identifier, config)| {
            list(&config["conditionRules"])
                .any(|rule| rule["condition"] == condition && rule["type"] == "CEL")
                && self
                    .manifests()
                    .any(|manifest| identifier.matches(manifest))
        })
    }

    /// Whether a Progressing rule looks at generations, and so turns true with every update.
    pub fn notices_updates(&self) -> bool {
        let rules = self
            .configs()
            .flat_map(|(_, config)| list(&config["conditionRules"]));
        let mut sources = rules
            .filter(|rule| rule["condition"] == "Progressing")
            .flat_map(|rule| list(&rule["celExpressions"]));
        sources.any(|source| {
            source
                .as_str()
                .is_some_and(|source| source.contains("observedGeneration"))
        })
    }

    /// What becomes of one manifest when it leaves the work, or the work is deleted.
    pub fn fate_of(&self, manifest: Manifest<'_>) -> Workload {
        match self.0["deleteOption"]["propagationPolicy"].as_str() {
            Some("Orphan") => Workload::Orphaned,
            Some("SelectivelyOrphan")
                if self.orphaning_rules().any(|rule| rule.names(manifest)) =>
            {
                Workload::Orphaned
            }
            _ => Workload::Deleted,
        }
    }

    pub fn fate(&self) -> Workload {
        let mut fates = self.manifests().map(|manifest| self.fate_of(manifest));
        let first = fates.next().unwrap_or(Workload::Deleted);
        if fates.all(|fate| fate == first) {
            first
        } else {
            Workload::PartlyOrphaned
        }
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
                Segment::Key(key) => node.get(key),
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

/// From the null outwards.
fn path_to_null(value: &Value) -> Option<Vec<Segment>> {
    let (segment, mut path) = match value {
        Value::Object(fields) => fields.iter().find_map(|(key, child)| {
            let path = if child.is_null() {
                Vec::new()
            } else {
                path_to_null(child)?
            };
            Some((Segment::Key(key.clone()), path))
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

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn is_zero(value: &Value) -> bool {
    value.is_null()
        || *value == ""
        || *value == false
        || value.as_array().is_some_and(Vec::is_empty)
}

/// Go cannot tell these from absent fields. It can tell `{}` and 0, which stand behind pointers.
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
    // The API server reads an embedded object's metadata into a Go struct, and writes it back.
    if let Some(Value::Object(metadata)) = manifest.get_mut("metadata") {
        metadata.retain(|_, value| {
            !is_zero(value) && !value.as_object().is_some_and(|map| map.is_empty())
        });
    }
}

impl<'a> Manifest<'a> {
    fn text(self, pointer: &str) -> &'a str {
        self.0
            .pointer(pointer)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    pub fn api_version(self) -> &'a str {
        self.text("/apiVersion")
    }

    pub fn group(self) -> &'a str {
        self.api_version()
            .rsplit_once('/')
            .map_or("", |(group, _)| group)
    }

    pub fn kind(self) -> &'a str {
        self.text("/kind")
    }

    pub fn name(self) -> &'a str {
        self.text("/metadata/name")
    }

    pub fn namespace(self) -> &'a str {
        self.text("/metadata/namespace")
    }

    pub fn identity(self) -> [&'a str; 4] {
        [self.group(), self.kind(), self.namespace(), self.name()]
    }

    /// `Deployment shop/web`.
    pub fn title(self) -> String {
        title(self.kind(), self.namespace(), self.name())
    }

    /// The usual plural. The real one is known only to the managed cluster.
    pub fn resource(self) -> String {
        let kind = self.kind().to_lowercase();
        match kind
            .strip_suffix('y')
            .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']))
        {
            Some(stem) => format!("{stem}ies"),
            None if kind == "endpoints" => kind,
            None if kind.ends_with(['s', 'x']) || kind.ends_with("ch") || kind.ends_with("sh") => {
                kind + "es"
            }
            None => kind + "s",
        }
    }
}

pub fn title(kind: &str, namespace: &str, name: &str) -> String {
    if namespace.is_empty() {
        format!("{kind} {name}")
    } else {
        format!("{kind} {namespace}/{name}")
    }
}

impl Identifier {
    fn new(value: &Value) -> Self {
        Self::deserialize(value).unwrap_or_default()
    }

    /// As a `manifestConfigs` identifier does, with `*` in the name and namespace.
    pub fn matches(&self, manifest: Manifest<'_>) -> bool {
        self.compare(manifest, wildcard)
    }

    /// As an orphaning rule does, exactly.
    pub fn names(&self, manifest: Manifest<'_>) -> bool {
        self.compare(manifest, |own, other| own == other)
    }

    fn compare(&self, manifest: Manifest<'_>, fits: fn(&str, &str) -> bool) -> bool {
        // A CRD may have any plural, so one that merely looks like the kind's is believed.
        let kind = manifest.kind().to_lowercase();
        let is_irregular = manifest.group().contains('.')
            && !manifest.group().ends_with(".k8s.io")
            && self.resource.starts_with(&kind)
            && (self.resource != kind || kind.ends_with('s'));
        let is_cluster_scoped =
            self.namespace.is_empty() && CLUSTER_SCOPED.contains(&manifest.kind());
        self.group == manifest.group()
            && (self.resource == manifest.resource() || is_irregular)
            && fits(&self.name, manifest.name())
            && (fits(&self.namespace, manifest.namespace()) || is_cluster_scoped)
    }
}

fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

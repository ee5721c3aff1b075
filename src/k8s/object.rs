//! One loaded object, kept as compact JSON until a controller asks for a typed view.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::builtin::{self, KindScope};
use super::expected::Expected;
use super::{
    Conditions, Digests, FieldPath, KUSTOMIZE_GROUP, Kind, Labels, LazyLines, Meta, OTHER, Segment,
};
use crate::problem::{Origin, Problem};

#[derive(Clone, Debug)]
pub struct Object {
    pub kind: &'static Kind,
    /// The object's own group and kind, where `kind` stands for many.
    pub member: Option<Arc<Member>>,
    /// Empty if the kind is cluster-scoped.
    pub namespace: String,
    pub name: String,
    pub labels: Arc<Labels>,
    pub origin: Origin,
    /// Whether an API server has held it, as opposed to a manifest that is yet to be applied.
    pub stored: bool,
    /// A JSON object with everything but the spec. Nulls are gone, except inside manifests.
    pub head: Box<str>,
    /// Equal specs share one allocation.
    pub spec: Option<Arc<str>>,
    pub authored: Option<Arc<Authored>>,
}

#[derive(Debug)]
pub struct Member {
    pub group: String,
    pub kind: String,
}

/// The group, kind, namespace and name.
pub type Identity<'a> = [&'a str; 4];

/// What tells an object from the others of its kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectKey {
    /// `None` in place of "": glibc's AVX-512 `memcmp` is very slow on an empty string's pointer.
    namespace: Option<Box<str>>,
    name: Box<str>,
    /// In a family of kinds, the kind's name.
    member: Option<Box<str>>,
}

impl ObjectKey {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self {
            namespace: (!namespace.is_empty()).then(|| namespace.into()),
            name: name.into(),
            member: None,
        }
    }

    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A typed view of an object. A missing spec or status is an empty one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct View<Spec, Status> {
    pub metadata: Meta,
    pub spec: Spec,
    pub status: Status,
}

/// For the part of a `View` that is not needed.
pub type Ignored = serde::de::IgnoredAny;

/// A status of which only the conditions are needed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OnlyConditions {
    pub conditions: Conditions,
}

/// What is known of the way that an object was written.
#[derive(Clone, Debug, Default)]
pub struct Authored {
    pub lines: LazyLines,
    /// The keys, without values, of what its applier last sent.
    pub applied: Option<Value>,
    /// Whether its file names no namespace, so that it got the default one.
    pub has_default_namespace: bool,
    /// In a run that compares: the fields that no overlay sees, as they are dropped or never merged.
    pub digests: Digests,
    /// Fields set to null, which `kubectl apply` deletes.
    pub cleared: Vec<Vec<String>>,
    /// The spec as the file has it, where laying it over another object changed it.
    pub written_spec: Option<Arc<str>>,
    /// The API version in which a hub gave it, where a file has been laid over it.
    pub served_as: Option<String>,
    /// The secret values of which its spec keeps only digests.
    pub forgotten: super::secret::Forgotten,
}

impl Object {
    /// `ManifestWork edge-1/web`.
    pub fn title(&self) -> String {
        match self.name.as_str() {
            "" => self.kind_name().into(),
            _ => format!("{} {}", self.kind_name(), self.id()),
        }
    }

    pub fn kind_name(&self) -> &str {
        self.member.as_ref().map_or(self.kind.name, |it| &it.kind)
    }

    pub fn group(&self) -> &str {
        self.member.as_ref().map_or(self.kind.group, |it| &it.group)
    }

    pub fn identity(&self) -> Identity<'_> {
        [self.group(), self.kind_name(), &self.namespace, &self.name]
    }

    pub fn is_modelled(&self) -> bool {
        *self.kind != OTHER && !self.kind.is_consumer()
    }

    pub fn is_kustomization(&self) -> bool {
        self.group() == KUSTOMIZE_GROUP
    }

    /// Whether the object surely has no namespace, even if a renderer has given it one.
    pub fn is_cluster_scoped(&self) -> bool {
        builtin::scope(self.group(), self.kind_name()) == Some(KindScope::Cluster)
    }

    /// Whether neither its file nor a flag names its namespace.
    pub fn may_be_anywhere(&self) -> bool {
        self.has_default_namespace() && self.namespace == "default"
    }

    pub fn may_be_in(&self, namespace: &str) -> bool {
        self.may_be_anywhere() || self.namespace == namespace
    }

    /// `shop/web`, or the bare name.
    pub fn id(&self) -> String {
        if self.namespace.is_empty() {
            self.name.clone()
        } else {
            format!("{}/{}", self.namespace, self.name)
        }
    }

    pub fn key(&self) -> ObjectKey {
        ObjectKey {
            member: self.kind.family.map(|_| self.kind_name().into()),
            ..ObjectKey::new(&self.namespace, &self.name)
        }
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn has_default_namespace(&self) -> bool {
        let authored = self.authored.as_ref();
        authored.is_some_and(|authored| authored.has_default_namespace)
    }

    /// The whole object as JSON.
    pub fn json(&self) -> Cow<'_, str> {
        match (&self.spec, self.head.strip_suffix('}')) {
            (Some(spec), Some(open)) => format!("{open},\"spec\":{spec}}}").into(),
            _ => Cow::Borrowed(&self.head),
        }
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.parse(&self.json(), "")
    }

    /// A view of metadata and status, which spares parsing a large spec.
    pub fn decode_head<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.parse(&self.head, "")
    }

    pub fn decode_spec<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.parse(self.spec.as_deref().unwrap_or("{}"), "spec")
    }

    /// The spec as its file has it, where laying it over another object changed it.
    pub fn written_spec(&self) -> Option<Value> {
        serde_json::from_str(self.authored.as_ref()?.written_spec.as_ref()?).ok()
    }

    /// The API version in which a hub gave the object, whatever has been laid over it.
    pub fn served_as(&self) -> Option<String> {
        let overlaid = self.authored.as_ref().and_then(|it| it.served_as.clone());
        overlaid.or_else(|| {
            let head: Value = self.stored.then(|| self.decode_head().ok())??;
            Some(head["apiVersion"].as_str()?.to_owned())
        })
    }

    /// The same object, with the schema's defaults in its spec.
    pub fn with_defaults(&self) -> Result<Self, Problem> {
        let mut spec: Value = self.decode_spec()?;
        (self.kind.defaults)(&mut spec);
        Ok(Self {
            spec: Some(spec.to_string().into()),
            ..self.clone()
        })
    }

    pub fn meta(&self) -> Result<Meta, Problem> {
        Ok(self.decode_head::<View<Ignored, Ignored>>()?.metadata)
    }

    /// Where the field was read, or the nearest place known.
    pub fn origin_at(&self, path: &FieldPath) -> Origin {
        let authored = self
            .authored
            .as_ref()
            .filter(|_| !path.segments().is_empty());
        let Some(mut node) = authored.and_then(|it| it.lines.get()) else {
            return self.origin.clone();
        };
        let mut line = self.origin.line();
        for segment in path.segments() {
            let child = match segment {
                Segment::Key(key) => node.children.get(&**key),
                Segment::Index(index) => node.children.get(&index.to_string()),
            };
            let Some(child) = child else { break };
            node = child;
            if node.line > 0 {
                line = node.line;
            }
        }
        self.origin.at_line(line)
    }

    pub fn same_content(&self, other: &Self) -> bool {
        self.head == other.head && self.spec == other.spec
    }

    /// As [`Self::same_content`], in the fields that are not kept too.
    pub fn same_document(&self, other: &Self) -> bool {
        self.same_content(other) && self.digests() == other.digests()
    }

    pub fn digests(&self) -> &Digests {
        static NONE: Digests = Digests::NONE;
        self.authored.as_ref().map_or(&NONE, |it| &it.digests)
    }

    pub fn digests_mut(&mut self) -> &mut Digests {
        &mut Arc::make_mut(self.authored.get_or_insert_default()).digests
    }

    /// All that is kept of the object.
    pub fn content(&self) -> Value {
        self.decode().unwrap_or_default()
    }

    fn parse<T: DeserializeOwned>(&self, json: &str, within: &'static str) -> Result<T, Problem> {
        // Tracking the path is slow, so it is done only once something is known to be wrong.
        serde_json::from_str(json).or_else(|_| {
            let mut reader = serde_json::Deserializer::from_str(json);
            serde_path_to_error::deserialize(&mut reader).map_err(|error| {
                let path = FieldPath::from(within).join(field_path(error.path()));
                let expected = Expected::of(error.inner());
                let message = format!("{}: {path} {expected}", self.title());
                Problem::new(message, expected.hint()).at(self.origin_at(&path))
            })
        })
    }
}

fn field_path(path: &serde_path_to_error::Path) -> FieldPath {
    use serde_path_to_error::Segment::{Enum, Map, Seq, Unknown};
    let segments = path.iter().filter_map(|segment| match segment {
        Seq { index } => Some(Segment::Index(*index)),
        Map { key } | Enum { variant: key } => Some(Segment::Key(key.as_str().into())),
        Unknown => None,
    });
    segments.collect()
}

//! One manifest of a template, and the identifiers that point at it.

use serde::Deserialize;
use serde_json::Value;

use crate::k8s::builtin::{self, KindScope};
use crate::k8s::{field, group_of};

/// What a `manifestConfigs` entry or an orphaning rule points at.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(default)]
pub struct Identifier {
    pub group: String,
    pub resource: String,
    pub namespace: String,
    pub name: String,
}

/// An object's group, kind, namespace and name.
pub type ObjectId = [String; 4];

/// What a Namespace or a CRD takes with it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Container {
    Namespace(String),
    Kind { group: String, kind: String },
}

#[derive(Clone, Copy)]
pub struct Manifest<'a>(pub &'a Value);

impl<'a> Manifest<'a> {
    fn text(self, pointer: &str) -> &'a str {
        field(self.0, pointer)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    pub fn api_version(self) -> &'a str {
        self.text("/apiVersion")
    }

    pub fn group(self) -> &'a str {
        group_of(self.api_version())
    }

    pub fn kind(self) -> &'a str {
        self.text("/kind")
    }

    pub fn name(self) -> &'a str {
        self.text("/metadata/name")
    }

    pub fn scope(self) -> Option<KindScope> {
        builtin::scope(self.group(), self.kind())
    }

    /// A cluster-scoped object has no namespace, whatever its manifest says.
    pub fn namespace(self) -> &'a str {
        match self.written_namespace() {
            written if written.is_empty() || self.scope() != Some(KindScope::Cluster) => written,
            _ => "",
        }
    }

    pub fn written_namespace(self) -> &'a str {
        self.text("/metadata/namespace")
    }

    /// The agent gives no namespace to a manifest that has none.
    pub fn lacks_namespace(self) -> bool {
        self.scope() == Some(KindScope::Namespaced) && self.namespace().is_empty()
    }

    pub fn is_namespace(self) -> bool {
        (self.group(), self.kind()) == ("", "Namespace")
    }

    /// Whether other objects are deleted with it.
    pub fn is_container(self) -> bool {
        self.is_namespace() || self.kind() == "CustomResourceDefinition"
    }

    pub fn as_container(self) -> Option<Container> {
        self.is_container().then(|| match self.is_namespace() {
            true => Container::Namespace(self.name().into()),
            false => Container::Kind {
                group: self.text("/spec/group").into(),
                kind: self.text("/spec/names/kind").into(),
            },
        })
    }

    /// Those with which it is deleted.
    pub fn containers(self) -> impl Iterator<Item = Container> {
        let kind = Container::Kind {
            group: self.group().into(),
            kind: self.kind().into(),
        };
        let namespace = Some(self.namespace()).filter(|it| !it.is_empty());
        (namespace
            .map(|it| Container::Namespace(it.into()))
            .into_iter())
        .chain([kind])
    }

    /// Whether `other` is deleted with it.
    pub fn contains(self, other: Manifest<'_>) -> bool {
        (self.as_container()).is_some_and(|own| other.containers().any(|it| it == own))
    }

    pub fn id(self) -> ObjectId {
        self.identity().map(String::from)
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
    pub fn of(manifest: Manifest<'_>) -> Self {
        Self {
            group: manifest.group().into(),
            resource: manifest.resource(),
            namespace: manifest.namespace().into(),
            name: manifest.name().into(),
        }
    }

    /// As a `resourceIdentifier` is written.
    pub fn written(&self) -> Value {
        let fields = self.fields().into_iter();
        fields.filter(|(_, value)| !value.is_empty()).collect()
    }

    pub fn fields(&self) -> [(&'static str, &str); 4] {
        [
            ("group", &self.group),
            ("resource", &self.resource),
            ("namespace", &self.namespace),
            ("name", &self.name),
        ]
    }

    pub fn new(value: &Value) -> Self {
        Self::deserialize(value).unwrap_or_default()
    }

    /// A `manifestConfigs` identifier may have `*` in its name and namespace.
    pub fn matches(&self, manifest: Manifest<'_>) -> bool {
        self.compare(manifest, wildcard)
    }

    /// An orphaning rule must name the object exactly.
    pub fn names(&self, manifest: Manifest<'_>) -> bool {
        self.compare(manifest, |own, other| own == other)
    }

    fn compare(&self, manifest: Manifest<'_>, fits: fn(&str, &str) -> bool) -> bool {
        if !fits(&self.name, manifest.name()) {
            return false;
        }
        // A CRD may have any plural, so one that merely looks like the kind's is believed.
        let kind = manifest.kind().to_lowercase();
        let is_irregular = manifest.group().contains('.')
            && !manifest.group().ends_with(".k8s.io")
            && self.resource.starts_with(&kind)
            && (self.resource != kind || kind.ends_with('s'));
        self.group == manifest.group()
            && (self.resource == manifest.resource() || is_irregular)
            && fits(&self.namespace, manifest.namespace())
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

//! Turns a parsed value into a slim `Object`.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use foldhash::HashSet;
use serde_json::{Map, Value, json};

use super::{unrendered, yaml};
use crate::k8s::secret::{Forgotten, LAST_APPLIED};
use crate::k8s::{
    APPLIED_FIELDS, Authored, Digests, FieldPath, Kind, Labels, LazyLines, Member, OTHER, Object,
    Role, SUMMARY, Store, apply, group_of, keep_content, ownership,
};
use crate::problem::{Origin, Problem};

/// Lists of whole objects that are passed on as they are, so that a null in them matters.
const EMBEDDED: [&str; 2] = ["manifests", "selectedResources"];

/// Knows the kinds to keep, and shares equal specs and labels between objects.
pub struct Recorder {
    pub kinds: Vec<&'static Kind>,
    /// For objects that name none.
    pub namespace: String,
    /// Whether the run compares objects, and so needs a digest of each field that is dropped.
    pub compares: bool,
    /// If set, the only consumers that are also kept whole, by kind and name.
    wanted_whole: RwLock<Option<HashSet<[String; 2]>>>,
    specs: Mutex<HashSet<Arc<str>>>,
    labels: Mutex<HashSet<Arc<Labels>>>,
}

fn share<T: Eq + Hash + ?Sized>(pool: &Mutex<HashSet<Arc<T>>>, value: Arc<T>) -> Arc<T> {
    let mut pool = pool.lock().unwrap_or_else(PoisonError::into_inner);
    pool.get(&value).cloned().unwrap_or_else(|| {
        pool.insert(value.clone());
        value
    })
}

impl Recorder {
    pub fn new(kinds: Vec<&'static Kind>, namespace: &str, compares: bool) -> Self {
        Self {
            kinds,
            namespace: namespace.into(),
            compares,
            wanted_whole: RwLock::default(),
            specs: Mutex::default(),
            labels: Mutex::default(),
        }
    }

    pub fn kind(&self, api_version: &str, name: &str) -> Option<&'static Kind> {
        let group = group_of(api_version);
        let exact = self
            .kinds
            .iter()
            .find(|kind| kind.name == name && kind.group == group);
        let family = || {
            self.kinds
                .iter()
                .find(|kind| kind.family.is_some_and(|has| has(group, name)))
        };
        exact.or_else(family).copied()
    }

    /// For reading a hub: only the bodies that `files` are compared with are worth their memory.
    pub fn keep_whole_only(&self, files: Option<&Store>) {
        let key = |it: &Arc<Object>| [it.kind.name.to_owned(), it.name.clone()];
        let wanted = files.map(|files| files.consumers().map(key).collect());
        *(self.wanted_whole.write()).unwrap_or_else(PoisonError::into_inner) = wanted;
    }

    pub fn keeps_every_whole(&self) -> bool {
        (self.wanted_whole.read()).is_ok_and(|wanted| wanted.is_none())
    }

    pub fn keeps_whole(&self, kind: &Kind, value: &Value) -> bool {
        let name = value["metadata"]["name"].as_str().unwrap_or_default();
        let wanted = (self.wanted_whole.read()).unwrap_or_else(PoisonError::into_inner);
        value["spec"].get(SUMMARY).is_none()
            && match &*wanted {
                Some(wanted) => wanted.contains(&[kind.name.to_owned(), name.to_owned()]),
                None => self.compares || !is_stored(value),
            }
    }

    pub fn kind_of(&self, value: &Value) -> Option<&'static Kind> {
        self.kind(value["apiVersion"].as_str()?, value["kind"].as_str()?)
    }

    /// Whether the text names the API group of any kind that is read.
    pub fn is_relevant(&self, text: &str) -> bool {
        self.kinds
            .iter()
            .any(|kind| !kind.group.is_empty() && !kind.is_consumer() && text.contains(kind.group))
    }

    /// The canonical, shared form of a spec.
    pub fn spec(&self, mut spec: Value) -> Option<Arc<str>> {
        tidy(&mut spec, false);
        (!spec.is_null()).then(|| share(&self.specs, spec.to_string().into()))
    }

    /// An object of a kind that no model reads. Nothing in it is an error.
    pub fn other(&self, value: &Value, origin: Origin) -> Object {
        let text = |field: &str| value["metadata"][field].as_str().unwrap_or_default();
        let (member, stored) = (member_of(value), is_stored(value));
        let has_default_namespace =
            text("namespace").is_empty() && !looks_cluster_scoped(&member.kind);
        let mut kept = value.clone();
        keep_content(&mut kept);
        let digests = self.compares.then(|| Digests::as_applied(value, stored));
        Object {
            kind: &OTHER,
            member: Some(member),
            namespace: if has_default_namespace {
                &self.namespace
            } else {
                text("namespace")
            }
            .into(),
            name: text("name").into(),
            labels: share(&self.labels, Arc::default()),
            origin,
            stored,
            head: kept.to_string().into(),
            spec: None,
            authored: Some(Arc::new(Authored {
                has_default_namespace,
                digests: digests.unwrap_or_default(),
                ..Authored::default()
            })),
        }
    }

    /// `shared_spec` stands in for a spec that was cut out of `value`.
    pub fn record(
        &self,
        kind: &'static Kind,
        mut value: Value,
        shared_spec: Option<Arc<str>>,
        origin: Origin,
        lines: LazyLines,
    ) -> Result<Object, Problem> {
        let mut authored = Authored {
            lines,
            ..Authored::default()
        };
        let stored = is_stored(&value);
        if !stored {
            find_nulls(&value, &mut Vec::new(), &mut authored.cleared);
        }
        let member = kind.family.map(|_| member_of(&value));
        // Works come in thousands, and lose nothing but their status. A summary has digests of its own.
        let is_compared = self.compares && ![Role::Replica, Role::Consumer].contains(&kind.role);
        let whole = is_compared.then(|| Digests::of(&value));
        // Policies and ApplicationSets have templates of their own.
        let must_be_rendered = !stored && origin != Origin::Hub && !kind.is_consumer();
        let placeholder = must_be_rendered.then(|| unrendered::in_object(kind, &value));
        let mut metadata = value
            .get_mut("metadata")
            .map(Value::take)
            .unwrap_or_default();
        authored.applied = slim_metadata(kind, &mut metadata).filter(|_| !kind.is_consumer());
        tidy(&mut metadata, false);
        let Value::Object(mut metadata) = metadata else {
            let problem = Problem::new(
                format!("a {} has no metadata", member_of(&value).kind),
                "Give it metadata.name.",
            );
            return Err(problem.at(origin));
        };
        let namespace = match metadata.remove("namespace") {
            _ if !kind.namespaced => Value::from(""),
            Some(namespace) if namespace != "" => namespace,
            _ => {
                authored.has_default_namespace = true;
                self.namespace.as_str().into()
            }
        };
        if kind.namespaced {
            metadata.insert("namespace".into(), namespace.clone());
        }
        let name = metadata.get("name").cloned().unwrap_or_default();
        let (labels, bad_label) = match labels(&metadata) {
            Ok(labels) => (labels, None),
            Err(field) => (Labels::new(), Some(field)),
        };
        if let Value::Object(fields) = &mut value {
            fields.insert("metadata".into(), metadata.into());
        }
        authored.forgotten = Forgotten::of(&mut value);
        (kind.slim)(&mut value);
        authored.digests = match whole {
            Some(whole) => whole.without(&Digests::of(&value)),
            None => Digests::NONE,
        };
        let spec = value
            .as_object_mut()
            .and_then(|fields| fields.remove("spec"));
        tidy(&mut value, false);
        let is_known = kind.needs_lines(stored)
            || authored.has_default_namespace
            || !authored.digests.is_empty()
            || authored.applied.is_some()
            || !authored.forgotten.is_empty()
            || !authored.cleared.is_empty();
        let object = Object {
            kind,
            member,
            namespace: namespace.as_str().unwrap_or_default().to_owned(),
            name: name.as_str().unwrap_or_default().to_owned(),
            labels: share(&self.labels, Arc::new(labels)),
            origin,
            stored,
            head: value.to_string().into(),
            spec: shared_spec.or_else(|| self.spec(spec?)),
            authored: is_known.then(|| Arc::new(authored)),
        };
        if let Some(path) = placeholder.flatten() {
            return Err(unrendered::problem(object.origin_at(&path)));
        }
        match missing_identity(&object).or(bad_label) {
            Some(field) => Err(field.problem(&object)),
            None => Ok(object),
        }
    }
}

fn member_of(value: &Value) -> Arc<Member> {
    Arc::new(Member {
        group: group_of(value["apiVersion"].as_str().unwrap_or_default()).into(),
        kind: value["kind"].as_str().unwrap_or_default().into(),
    })
}

/// Without discovery, only the name can tell.
fn looks_cluster_scoped(kind: &str) -> bool {
    let known = "APIService CustomResourceDefinition Kustomization Namespace PersistentVolume PolicyGenerator";
    crate::words::lists(known, kind)
        || kind.starts_with("Cluster")
        || (kind.ends_with("Class") && kind != "MachineClass")
        || kind.ends_with("WebhookConfiguration")
}

/// Whether an API server has held the object.
pub fn is_stored(value: &Value) -> bool {
    let metadata = &value["metadata"];
    let set_by_server = ["uid", "creationTimestamp", "resourceVersion"];
    set_by_server.iter().any(|key| !metadata[key].is_null()) || !is_stub(&value["status"])
}

/// Whether it holds only zero values, as the status of a manifest that a Go program printed does.
fn is_stub(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().all(is_stub),
        Value::Array(items) => items.is_empty(),
        Value::Null => true,
        scalar => *scalar == 0 || *scalar == "" || *scalar == false,
    }
}

/// Metadata that must be a string, and is not.
enum NotAString {
    Field(FieldPath),
    /// `labels` is not even a map.
    Labels,
}

impl NotAString {
    fn problem(self, object: &Object) -> Problem {
        let (path, each) = match self {
            Self::Field(path) => (path, ""),
            Self::Labels => ("metadata.labels".into(), " (each value)"),
        };
        let message = format!("a {}'s {path}{each} must be a string", object.kind_name());
        let hint = "Set it, and quote a value that YAML would read as a number or a boolean.";
        Problem::new(message, hint).at(object.origin_at(&path))
    }
}

fn missing_identity(object: &Object) -> Option<NotAString> {
    if object.name.is_empty() {
        Some(NotAString::Field("metadata.name".into()))
    } else if object.kind.namespaced && object.namespace.is_empty() {
        Some(NotAString::Field("metadata.namespace".into()))
    } else {
        None
    }
}

fn labels(metadata: &Map<String, Value>) -> Result<Labels, NotAString> {
    let Some(labels) = metadata.get("labels") else {
        return Ok(Labels::new());
    };
    let label = |(key, value): (&String, &Value)| match value {
        Value::String(value) => Ok((key.clone(), value.clone())),
        _ => Err(NotAString::Field(
            FieldPath::from("metadata.labels").key(key),
        )),
    };
    let labels = labels.as_object().ok_or(NotAString::Labels)?;
    labels.iter().map(label).collect()
}

/// Drops bookkeeping, and returns the shape of what was last applied.
fn slim_metadata(kind: &Kind, metadata: &mut Value) -> Option<Value> {
    let metadata = metadata.as_object_mut()?;
    metadata.remove("resourceVersion");
    metadata.remove("selfLink");
    let mut owned = None;
    if let Some(Value::Array(managers)) = metadata.remove("managedFields") {
        if kind.role != Role::Replica {
            owned = ownership::of_applier(&managers);
        }
        // A cluster is selected by its labels, so those count as much as its spec.
        let counts_labels = !kind.namespaced && kind.role == Role::State;
        let writers = managers.iter().filter(|entry| {
            let fields = &entry["fieldsV1"];
            fields.get("f:spec").is_some()
                || (counts_labels && fields["f:metadata"].get("f:labels").is_some())
        });
        let times = writers.filter_map(|entry| entry["time"].as_str()?.parse().ok());
        if let Some(time) = times.max_by_key(|time: &jiff::Timestamp| *time) {
            metadata.insert(
                "managedFields".into(),
                json!([{"fieldsV1": {"f:spec": {}}, "time": time}]),
            );
        }
    }
    let applied = metadata
        .get_mut("annotations")
        .and_then(Value::as_object_mut)
        .and_then(|notes| {
            let (full, keys) = (notes.remove(LAST_APPLIED), notes.remove(APPLIED_FIELDS));
            serde_json::from_str(full.or(keys)?.as_str()?).ok()
        });
    metadata.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
    applied.as_ref().map(apply::shape).or(owned)
}

fn find_nulls(value: &Value, path: &mut Vec<String>, found: &mut Vec<Vec<String>>) {
    for (key, child) in value.as_object().into_iter().flatten() {
        path.push(key.clone());
        if child.is_null() {
            found.push(path.clone());
        }
        find_nulls(child, path, found);
        path.pop();
    }
}

/// Makes equal JSON values equal text, and drops nulls as the API server does.
fn tidy(value: &mut Value, keep_nulls: bool) {
    match value {
        Value::Object(fields) => {
            let mut has_null = false;
            for (key, child) in fields.iter_mut() {
                has_null |= child.is_null();
                let embeds = child.is_array() && EMBEDDED.contains(&key.as_str());
                tidy(child, keep_nulls || embeds);
            }
            if has_null && !keep_nulls {
                fields.retain(|_, child| !child.is_null());
            }
        }
        Value::Array(items) => {
            items.retain(|item| keep_nulls || !item.is_null());
            items.iter_mut().for_each(|item| tidy(item, keep_nulls));
        }
        // Kubernetes holds a number beyond 63 bits as a float.
        Value::Number(number) if !number.is_i64() => {
            *value = number.as_f64().and_then(yaml::number).unwrap_or_default();
        }
        _ => {}
    }
}

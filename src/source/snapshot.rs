//! The snapshot file: a header, the objects, and an end marker that shows it is whole.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::num::NonZeroU32;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::yaml;
use crate::k8s::{APPLIED_FIELDS, Coverage, Edit, Kind, Object, Store, redact};
use crate::problem::{Origin, Problem};
use crate::report::Model;

pub const API_VERSION: &str = "mwrs/v1";
/// Version 2 adds `rounds`, and the markers that go with it. Version 3 keeps enough of each delivery to compare it.
const FORMAT_VERSION: u64 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub captured_at: Timestamp,
    /// By controller, the release that was modelled.
    #[serde(default)]
    pub releases: BTreeMap<String, Model>,
    /// Absent if Secret values were saved as they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub salt: Option<String>,
    /// Of PBKDF2, for each credential. Absent if only Secrets were digested, with one SHA-256.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<NonZeroU32>,
    /// The add-on variables that a template puts into a Secret, whose values are digests too.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub secret_variables: BTreeSet<String>,
    #[serde(skip)]
    predates_deliveries: bool,
    /// Absent if it covers every namespace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespaces: Option<BTreeSet<String>>,
    /// By resource, whether the hub listed it, so that having none means that none exist.
    #[serde(default)]
    coverage: BTreeMap<String, Coverage>,
    /// Objects that a file was laid over, so that what the hub derived from them is outdated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<SavedEdit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedEdit {
    resource: String,
    namespace: String,
    name: String,
    added: bool,
}

impl SavedEdit {
    fn new(edit: &Edit) -> Self {
        let Object {
            kind,
            namespace,
            name,
            ..
        } = &**edit.object();
        let added = matches!(edit, Edit::Added(_));
        Self {
            resource: kind.resource(),
            namespace: namespace.clone(),
            name: name.clone(),
            added,
        }
    }

    fn restore(&self, store: &Store, kinds: &[&Kind]) -> Option<Edit> {
        let kind = kinds.iter().find(|kind| kind.resource() == self.resource)?;
        let after = store.get(kind, &self.namespace, &self.name)?.clone();
        Some(if self.added {
            Edit::Added(after)
        } else {
            Edit::Changed {
                before: after.clone(),
                after,
            }
        })
    }
}

#[derive(Clone)]
pub enum Marker {
    Start(Box<Header>),
    End { objects: usize },
}

impl Header {
    pub fn new(store: &Store, kinds: &[&Kind], captured_at: Timestamp) -> Self {
        Self {
            captured_at,
            releases: BTreeMap::new(),
            salt: None,
            rounds: None,
            secret_variables: BTreeSet::new(),
            predates_deliveries: store.predates_deliveries,
            namespaces: store.namespaces.clone(),
            coverage: kinds
                .iter()
                .filter_map(|kind| Some((kind.resource(), store.coverage(kind)?.clone())))
                .collect(),
            edits: store.edits.iter().map(SavedEdit::new).collect(),
        }
    }

    pub fn restore(&self, store: &mut Store, kinds: &[&Kind]) {
        store.namespaces.clone_from(&self.namespaces);
        store.predates_deliveries = self.predates_deliveries;
        if self.predates_deliveries {
            // What it kept of a delivery is no whole object.
            let is_consumer = |it: &Object| {
                kinds
                    .iter()
                    .any(|kind| kind.is_consumer() && kind.key() == (it.group(), it.kind_name()))
            };
            store.unmodelled.retain(|it| !is_consumer(it));
        }
        let edits: Vec<Edit> = self
            .edits
            .iter()
            .filter_map(|edit| edit.restore(store, kinds))
            .collect();
        for edit in edits {
            store.edits.push(edit);
        }
        for kind in kinds {
            if let Some(coverage) = self.coverage.get(&kind.resource()) {
                store.set_coverage(kind, coverage.clone());
            }
        }
    }
}

impl Marker {
    /// Reads a document whose `apiVersion` is [`API_VERSION`].
    pub fn read(value: &Value) -> Result<Self, Problem> {
        let marker = match (value["kind"].as_str(), value["formatVersion"].as_u64()) {
            (Some("Snapshot"), Some(version @ 1..=FORMAT_VERSION)) => Header::deserialize(value)
                .ok()
                .filter(|header| {
                    header
                        .rounds
                        .is_none_or(|it| it.get() <= redact::MOST_ROUNDS)
                })
                .map(|header| {
                    Self::Start(Box::new(Header {
                        predates_deliveries: version < 3,
                        ..header
                    }))
                }),
            (Some("Snapshot"), Some(version)) => {
                let message = format!(
                    "this snapshot has format version {version}, and this mwrs reads up to {FORMAT_VERSION}"
                );
                return Err(Problem::new(message, "Upgrade mwrs."));
            }
            (Some("SnapshotEnd"), _) => usize::deserialize(&value["objects"])
                .ok()
                .map(|objects| Self::End { objects }),
            _ => None,
        };
        marker.ok_or_else(|| damaged("its header or end marker cannot be read"))
    }
}

fn damaged(why: &str) -> Problem {
    Problem::new(
        format!("this snapshot is incomplete: {why}"),
        "Take it again with `mwrs snapshot`. To try a change, apply a file on top of it with another -f.",
    )
}

pub fn second_snapshot() -> Problem {
    Problem::new(
        "two snapshots cannot be read together",
        "Pass one snapshot, and plain manifests for the rest.",
    )
}

/// The header, if a file with these markers and `found` objects is a whole snapshot.
pub fn verify(markers: &[(Marker, Origin)], found: usize) -> Result<Option<Header>, Problem> {
    match markers {
        [] => Ok(None),
        [
            (Marker::Start(header), _),
            (Marker::End { objects }, origin),
        ] => {
            // Manifests may follow it in one stream, so only too few is a fault.
            if found >= *objects {
                return Ok(Some(Header::clone(header)));
            }
            Err(
                damaged(&format!("it contains {found} of its {objects} objects"))
                    .at(origin.clone()),
            )
        }
        [(_, origin)] => Err(damaged("it was truncated").at(origin.clone())),
        [.., (_, origin)] => Err(second_snapshot().at(origin.clone())),
    }
}

pub fn write(out: &mut dyn Write, header: &Header, objects: &[&Object]) -> anyhow::Result<()> {
    // What an earlier format left out cannot be made up for.
    let version = if header.predates_deliveries {
        2
    } else {
        FORMAT_VERSION
    };
    writeln!(
        out,
        "apiVersion: {API_VERSION}\nkind: Snapshot\nformatVersion: {version}"
    )?;
    out.write_all(yaml::to_string(&serde_json::to_value(header)?).as_bytes())?;
    for object in objects {
        let mut value: Value = object.decode()?;
        let applied = object
            .authored
            .as_ref()
            .and_then(|authored| authored.applied.as_ref());
        if let (Some(applied), Some(Value::Object(metadata))) = (applied, value.get_mut("metadata"))
            && let Value::Object(annotations) = metadata.entry("annotations").or_insert(json!({}))
        {
            annotations.insert(APPLIED_FIELDS.into(), applied.to_string().into());
        }
        write!(out, "---\n{}", yaml::to_string(&value))?;
    }
    write!(
        out,
        "---\napiVersion: {API_VERSION}\nkind: SnapshotEnd\nobjects: {}\n",
        objects.len()
    )?;
    Ok(())
}

//! One file while it is edited: where its objects are, and whether they may be touched.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::Value;

use super::Destination;
use crate::disk::{self, Obstacle};
use crate::edit::{self, Document, Unsafe};
use crate::k8s::FieldPath;
use crate::report::{Finding, Operation, Patch};
use crate::source::texts::{Medium, Text};
use crate::source::{is_ignored, is_stored};

/// Helm writes it above each document.
const RENDERED_FROM: &str = "# Source: ";

/// A file whose text has changed.
pub struct Edited {
    pub name: String,
    pub medium: Medium,
    pub old: String,
    pub new: String,
}

/// The number of a document, and the path of an object in it.
type Place = (usize, FieldPath);

pub struct Draft {
    documents: Vec<Document>,
    /// By the title that findings give an object.
    places: HashMap<String, Vec<Place>>,
    default_namespace: String,
}

/// A diff is still of use on a read-only mount, or in a clone that belongs to someone else.
fn check_file(path: &Path, destination: Destination) -> Result<(), Unsafe> {
    let is_written = destination == Destination::Files;
    let is_read_only = path.metadata().is_ok_and(|it| it.permissions().readonly());
    let obstacle = match is_written {
        true => disk::obstacle(path),
        false => is_read_only.then_some(Obstacle::ReadOnly),
    };
    if let Some(obstacle) = obstacle {
        return Err(Unsafe::Irreplaceable(obstacle));
    }
    match is_ignored(path) {
        Some(true) => Err(Unsafe::Ignored),
        None if is_written => Err(Unsafe::MaybeIgnored),
        _ => Ok(()),
    }
}

impl Draft {
    pub fn open(
        text: &Text,
        destination: Destination,
        has_stream: bool,
        default_namespace: &str,
    ) -> Result<Self, Unsafe> {
        let content = str::from_utf8(&text.bytes).map_err(|_| Unsafe::Encoding)?;
        let is_header =
            |line: &str| line.starts_with(RENDERED_FROM) && line.contains("/templates/");
        match &text.medium {
            _ if text.is_snapshot => return Err(Unsafe::Stored),
            // Fixing a renderer's output on its way to a cluster is what a stream is for.
            Medium::Stdin => {}
            Medium::Rendered => return Err(Unsafe::Output),
            Medium::Pipe => return Err(Unsafe::NoFile),
            _ if content.lines().any(is_header) => return Err(Unsafe::Rendered),
            _ if text.store.objects().all(|object| object.stored) => return Err(Unsafe::Stored),
            _ if has_stream => return Err(Unsafe::BesideStream),
            Medium::File(path) => check_file(path, destination)?,
        }
        let documents = edit::documents(content);
        let mut values = documents.iter().flat_map(|it| &it.value);
        if values.any(|value| value["sops"]["mac"].is_string()) {
            return Err(Unsafe::Encrypted);
        }
        let mut draft = Self {
            documents,
            places: HashMap::new(),
            default_namespace: default_namespace.to_owned(),
        };
        draft.index();
        Ok(draft)
    }

    pub fn text(&self) -> String {
        let parts = self.documents.iter().flat_map(|it| [&it.lead, &it.text]);
        parts.map(String::as_str).collect()
    }

    fn index(&mut self) {
        self.places.clear();
        for (number, document) in self.documents.iter().enumerate() {
            let mut pending = Vec::from_iter(document.value.iter().map(|it| (it, "", "".into())));
            while let Some((value, inherited, path)) = pending.pop() {
                let path: FieldPath = path;
                let kind = value["kind"].as_str().unwrap_or(inherited);
                if let Some(of_items) = kind.strip_suffix("List") {
                    let items = value["items"].as_array().into_iter().flatten().enumerate();
                    let within = |index| path.key("items").index(index);
                    pending.extend(items.map(|(index, item)| (item, of_items, within(index))));
                }
                let field = |key| value["metadata"][key].as_str().filter(|it| !it.is_empty());
                let name = field("name").unwrap_or_default();
                let namespace = field("namespace").unwrap_or(&self.default_namespace);
                for title in [
                    format!("{kind} {name}"),
                    format!("{kind} {namespace}/{name}"),
                ] {
                    let places = self.places.entry(title).or_default();
                    places.push((number, path.clone()));
                }
            }
        }
    }

    fn value(&self, (number, path): &Place) -> Option<&Value> {
        edit::at(
            self.documents.get(*number)?.value.as_ref()?,
            path.segments(),
        )
    }

    /// Equal copies of an object are all edited, as the reader refuses two that differ.
    fn places(&self, finding: &Finding) -> Result<&[Place], Unsafe> {
        let places = finding.object.as_ref().and_then(|it| self.places.get(it));
        let places = places.ok_or(Unsafe::Layout)?;
        let mut values = places.iter().map(|place| self.value(place));
        let first = values.next().flatten().ok_or(Unsafe::Layout)?;
        if is_stored(first) {
            return Err(Unsafe::Stored);
        }
        let are_equal = values.all(|value| value == Some(first));
        are_equal.then_some(&places[..]).ok_or(Unsafe::Layout)
    }

    /// A finding knows only the parsed value, but `1.10` and `yes` must be quoted as they are written.
    pub fn respell(&self, finding: &mut Finding) {
        let Some(place) = self.places(finding).ok().and_then(<[_]>::first) else {
            return;
        };
        for Patch {
            path, operation, ..
        } in &mut finding.edits
        {
            let place = (place.0, place.1.join(&*path));
            let old = self
                .value(&place)
                .filter(|it| it.is_number() || it.is_boolean());
            if let Operation::Replace { value } = operation
                && old.map(Value::to_string).is_some_and(|old| *value == old)
                && let Some(document) = self.documents.get(place.0)
                && let Some(spelling) = document.spelling(place.1.segments())
            {
                *value = spelling.into();
            }
        }
    }

    /// The findings' edits do not touch each other.
    pub fn edit(&mut self, findings: &[Finding]) -> Vec<Result<(), Unsafe>> {
        let mut results = Vec::new();
        let mut by_document: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (index, finding) in findings.iter().enumerate() {
            let places = self.places(finding);
            results.push(places.map(drop));
            for (number, path) in places.unwrap_or_default() {
                let job = (index, path.clone(), finding.edits.as_slice());
                by_document.entry(*number).or_default().push(job);
            }
        }
        for (number, jobs) in by_document {
            let edits: Vec<_> = jobs.iter().map(|(_, path, edits)| (path, *edits)).collect();
            let done = self.documents.get_mut(number).map(|it| it.edit(&edits));
            for ((index, ..), done) in jobs.iter().zip(done.unwrap_or_default()) {
                if let Some(result) = results.get_mut(*index) {
                    *result = result.and(done);
                }
            }
        }
        self.index();
        results
    }
}

//! Parses one piece of a file into objects.

use std::sync::Arc;

use serde_json::Value;

use super::piece::{Cut, ITEMS_MARK, Part};
use super::record::{Recorder, is_stored};
use super::snapshot::{self, Marker};
use super::syntax::{SyntaxError, SyntaxErrorKind};
use super::yaml::{self, SpecCut};
use super::{json, limits, unrendered};
use crate::k8s::{Kind, LazyLines, Lines, Object, Role, group_of};
use crate::problem::{Origin, Problem};

pub const JOINED: &str = "Put `---` between objects and Lists that were joined into one file.";

pub enum Decoded {
    Object(Object),
    /// Its summary, and the whole of it if that is wanted.
    Consumer(Object, Option<Box<Object>>),
    /// A Kubernetes object of a kind that no controller reads.
    Unmodelled(Object),
    /// A List with no items, which is what kubectl prints when it finds nothing.
    EmptyList,
    Snapshot(Marker, Origin),
    /// An item that needs the rest of its List: an anchor, or the kind and version.
    Deferred(Part, Cut),
    Envelope(Value, Origin),
    Problem(Problem),
    /// In an object of a commonplace kind, such as Service: it matters only if a rollout needs that kind.
    ProblemIfNeeded(&'static Kind, Problem),
}

pub struct Decoder<'a> {
    recorder: &'a Recorder,
    /// Spec text that has been parsed before. `None` turns the fast paths off.
    specs: Option<foldhash::HashMap<Box<str>, Arc<str>>>,
    spec_bytes: usize,
    json_specs: json::SpecSkipper,
}

impl<'a> Decoder<'a> {
    pub fn new(recorder: &'a Recorder, is_fast: bool) -> Self {
        Self {
            recorder,
            specs: is_fast.then(Default::default),
            spec_bytes: 0,
            json_specs: json::SpecSkipper::default(),
        }
    }

    pub fn piece(&mut self, part: Part, cut: Cut, file: &Origin, out: &mut Vec<Decoded>) {
        let origin = file.at_line(cut.line);
        if let Err(error) = SyntaxError::check_size(&cut.text) {
            return out.push(Decoded::Problem(error.problem(part, &cut, file)));
        }
        if part == Part::YamlDocument
            && let Some(problem) = second_object(&cut, file)
            && self.recorder.is_relevant(&cut.text)
        {
            return out.push(Decoded::Problem(problem));
        }
        if let Some(decoded) = self.replica(part, &cut, &origin) {
            return out.push(decoded);
        }
        let parsed = match self.parse_quickly(part, &cut.text) {
            Some(parsed) => parsed.map(|value| (value, None)),
            None => parse_with_lines(part, &cut).map(|(value, lines)| (value, Some(lines))),
        };
        match parsed {
            Err(error) if part.is_item() && error.kind == SyntaxErrorKind::UnknownAnchor => {
                out.push(Decoded::Deferred(part, cut))
            }
            Err(error) => out.push(Decoded::Problem(error.problem(part, &cut, file))),
            Ok((value, _)) if part.is_envelope() => {
                out.push(self.envelope(value, part, &cut, file))
            }
            Ok((value, _)) if part.is_item() && !is_object(&value) => {
                out.push(Decoded::Deferred(part, cut))
            }
            Ok((value, lines)) => self.value(value, lines, part, &cut, file, out),
        }
    }

    /// By a reader that knows no lines, if one takes the text.
    fn parse_quickly(&self, part: Part, text: &str) -> Option<Result<Value, SyntaxError>> {
        if part.is_json() {
            return Some(parse(part, text));
        }
        self.specs.as_ref()?;
        yaml::parse_outline(text).map(|value| unwrap_item(part, value))
    }

    fn envelope(&self, list: Value, part: Part, cut: &Cut, file: &Origin) -> Decoded {
        let origin = file.at_line(cut.file_line(usize::MAX));
        let message: String = if list["items"] != ITEMS_MARK {
            "the key `items` appears twice in the List that ends here".into()
        } else if let Some(kind) = self.recorder.kind_of(&list) {
            format!("a {} has no field `items`", kind.name)
        } else if part == Part::YamlEnvelope
            && let Some(problem) = second_object(cut, file)
        {
            return Decoded::Problem(problem);
        } else {
            return Decoded::Envelope(list, origin);
        };
        Decoded::Problem(Problem::new(message, JOINED).at(origin))
    }

    /// Takes a document or an item that has been parsed from `cut`.
    pub fn value(
        &self,
        value: Value,
        lines: Option<Lines>,
        part: Part,
        cut: &Cut,
        file: &Origin,
        out: &mut Vec<Decoded>,
    ) {
        let origin = file.at_line(first_line(cut));
        let has_lines = *file != Origin::Hub && has_lines(cut);
        let find = move |cut: &Cut| {
            parse_with_lines(part, cut).map_or_else(|_| Lines::default(), |it| it.1)
        };
        let kind = self.recorder.kind_of(&value);
        let lines = match kind {
            Some(kind) if has_lines && kind.needs_lines(is_stored(&value)) => match lines {
                None if !kind.is_consumer() => {
                    let cut = cut.clone();
                    let lines = LazyLines::new(move || find(&cut));
                    return out.push(self.record(kind, value, None, origin, lines));
                }
                known => known,
            },
            None if has_lines && value.get("items").is_some() => lines.or_else(|| Some(find(cut))),
            _ => None,
        };
        self.flatten(value, lines.unwrap_or_default(), &origin, out);
    }

    fn flatten(&self, mut value: Value, mut lines: Lines, origin: &Origin, out: &mut Vec<Decoded>) {
        let origin = if lines.line > 0 {
            origin.at_line(lines.line)
        } else {
            origin.clone()
        };
        if let Some(kind) = self.recorder.kind_of(&value) {
            return match kind.is_consumer() {
                true => out.extend(self.consumer(kind, value, origin)),
                false if kind.needs_lines(is_stored(&value)) => {
                    out.push(self.record(kind, value, None, origin, LazyLines::new(|| lines)))
                }
                false => out.push(self.record(kind, value, None, origin, LazyLines::default())),
            };
        }
        match value.get_mut("items").map(Value::take) {
            Some(Value::Array(items)) => {
                if let Some(problem) =
                    envelope_problem(&value, items.iter().any(is_object), &origin)
                {
                    return out.push(Decoded::Problem(problem));
                }
                if items.is_empty() && is_object(&value) {
                    out.push(Decoded::EmptyList);
                }
                let mut lines = lines.children.remove("items").unwrap_or_default().children;
                for (index, mut item) in items.into_iter().enumerate() {
                    inherit_kind(&mut item, &value);
                    self.flatten(
                        item,
                        lines.remove(&index.to_string()).unwrap_or_default(),
                        &origin,
                        out,
                    );
                }
            }
            _ => out.extend(self.other_kind(&value, origin)),
        }
    }

    fn record(
        &self,
        kind: &'static Kind,
        value: Value,
        spec: Option<Arc<str>>,
        origin: Origin,
        lines: LazyLines,
    ) -> Decoded {
        match self.recorder.record(kind, value, spec, origin, lines) {
            Ok(object) => Decoded::Object(object),
            Err(problem) if kind.is_commonplace() => Decoded::ProblemIfNeeded(kind, problem),
            Err(problem) => Decoded::Problem(problem),
        }
    }

    fn consumer(&self, kind: &'static Kind, value: Value, origin: Origin) -> Option<Decoded> {
        let recorder = self.recorder;
        let whole =
            (recorder.keeps_whole(kind, &value)).then(|| recorder.other(&value, origin.clone()));
        match recorder.record(kind, value, None, origin, LazyLines::default()) {
            Ok(summary) => Some(Decoded::Consumer(summary, whole.map(Box::new))),
            Err(_) => whole.map(Decoded::Unmodelled),
        }
    }

    /// Something that is not of a kind that is read, though it may have been meant to be.
    fn other_kind(&self, value: &Value, origin: Origin) -> Option<Decoded> {
        let (api_version, name) = (value["apiVersion"].as_str(), value["kind"].as_str());
        let kinds = || {
            self.recorder
                .kinds
                .iter()
                .filter(|kind| !kind.is_commonplace())
        };
        let of_group = |version| kinds().filter(move |kind| kind.group == group_of(version));
        let (message, hint) = match (api_version, name) {
            (Some(snapshot::API_VERSION), _) => {
                return Some(match Marker::read(value) {
                    Ok(marker) => Decoded::Snapshot(marker, origin),
                    Err(problem) => Decoded::Problem(problem.at(origin)),
                });
            }
            (Some(version), Some(name)) => match of_group(version).find(|kind| kind.name.eq_ignore_ascii_case(name)) {
                Some(kind) => (format!("there is no kind {name}"), format!("Did you mean {}?", kind.name)),
                None => return Some(Decoded::Unmodelled(self.recorder.other(value, origin))),
            },
            (Some(version), None) if of_group(version).next().is_some() => {
                ("an object has no kind".into(), "Add it. If this is a dump, it was truncated: take it again.".into())
            }
            (None, Some(name)) if kinds().any(|kind| kind.name == name) && value.get("metadata").is_some() => {
                (format!("a {name} has no apiVersion"), "Add it; kubectl would reject the object too.".into())
            }
            _ if value.as_array().is_some_and(|items| items.iter().any(is_object)) => (
                "this is a plain list of objects, which kubectl would reject".into(),
                "Wrap it in a List (apiVersion: v1, kind: List, items: …), or put `---` between the objects.".into(),
            ),
            _ => return None,
        };
        Some(Decoded::Problem(Problem::new(message, hint).at(origin)))
    }

    /// The fast path for a `Replica`. Anything unusual gives `None`, and takes the plain path.
    fn replica(&mut self, part: Part, cut: &Cut, origin: &Origin) -> Option<Decoded> {
        self.specs.as_ref()?;
        let (value, spec) = match part {
            Part::YamlDocument | Part::YamlItem => self.yaml_without_spec(part, &cut.text)?,
            Part::JsonDocument | Part::JsonItem => self.json_without_spec(&cut.text)?,
            Part::YamlEnvelope | Part::JsonEnvelope => return None,
        };
        // A manifest's spec has to be searched for placeholders and nulls.
        if !is_stored(&value) {
            return None;
        }
        let kind = self
            .recorder
            .kind_of(&value)
            .filter(|kind| kind.role == Role::Replica)?;
        Some(self.record(
            kind,
            value,
            Some(spec),
            origin.at_line(first_line(cut)),
            LazyLines::default(),
        ))
    }

    fn replica_names(&self) -> impl Iterator<Item = &'static str> {
        let kinds = self.recorder.kinds.iter();
        kinds
            .filter(|kind| kind.role == Role::Replica)
            .map(|kind| kind.name)
    }

    fn yaml_without_spec(&mut self, part: Part, text: &str) -> Option<(Value, Arc<str>)> {
        let pieces = yaml::cut_spec(text)?;
        self.replica_names().find(|name| *name == pieces.kind)?;
        let rest = pieces.rest();
        let parsed = self.parse_quickly(part, &rest);
        let mut value = parsed.unwrap_or_else(|| parse(part, &rest)).ok()?;
        let stand_in = value.as_object_mut()?.remove("spec")?;
        if !SpecCut::is_mark(&stand_in) {
            return None;
        }
        let parse_spec = |text: &str| {
            let mut document = yaml::parse_outline(text).or_else(|| yaml::parse(text).ok())?;
            let fields = document.as_object_mut()?;
            fields.remove("spec").filter(|_| fields.is_empty())
        };
        Some((value, self.spec(pieces.spec, parse_spec)?))
    }

    fn json_without_spec(&mut self, text: &str) -> Option<(Value, Arc<str>)> {
        // Only a guess, which spares other kinds being parsed twice.
        self.replica_names().find(|name| text.contains(name))?;
        let (value, spec) = self.json_specs.parse(text)?;
        self.replica_names().find(|name| value["kind"] == *name)?;
        let parse_spec = |text: &str| serde_json::from_str(text).ok();
        Some((value, self.spec(spec, parse_spec)?))
    }

    fn spec(&mut self, text: &str, parse: impl Fn(&str) -> Option<Value>) -> Option<Arc<str>> {
        let specs = self.specs.as_mut()?;
        if let Some(spec) = specs.get(text) {
            return Some(spec.clone());
        }
        let spec = self.recorder.spec(parse(text)?)?;
        self.spec_bytes += text.len();
        if self.spec_bytes > limits::OBJECT_BYTES {
            self.spec_bytes = 0;
            specs.clear();
        }
        specs.insert(text.into(), spec.clone());
        Some(spec)
    }
}

/// Finds `apiVersion` and `kind` both standing twice in YAML, as after `cat a.yaml b.yaml`.
fn second_object(cut: &Cut, file: &Origin) -> Option<Problem> {
    let second_line_with = |key: &str| {
        let numbered = cut.text.lines().zip(1..);
        let (_, number) = numbered.filter(|(line, _)| line.starts_with(key)).nth(1)?;
        Some(number)
    };
    let line = second_line_with("kind:")?.min(second_line_with("apiVersion:")?);
    // A template may have a head in each of its branches.
    if let Some(first) = unrendered::in_text(&cut.text).filter(|first| *first < line) {
        return Some(unrendered::problem(file.at_line(cut.file_line(first))));
    }
    let message =
        "a second object starts here with no `---` before it, so kubectl would lose the first";
    Some(Problem::new(message, JOINED).at(file.at_line(cut.file_line(line))))
}

/// Where the content starts, after any comments.
fn first_line(cut: &Cut) -> usize {
    let is_filler =
        |line: &&str| line.trim_start().is_empty() || line.trim_start().starts_with('#');
    cut.line + cut.text.lines().take_while(is_filler).count()
}

pub fn is_object(value: &Value) -> bool {
    value.get("apiVersion").is_some() && value.get("kind").is_some()
}

pub fn parse(part: Part, text: &str) -> Result<Value, SyntaxError> {
    if part.is_json() {
        return serde_json::from_str(text).map_err(|error| SyntaxError::of_json(&error));
    }
    unwrap_item(part, yaml::parse(text)?)
}

/// The lines of a large text would take as much memory again as its values.
fn has_lines(cut: &Cut) -> bool {
    cut.text.len() <= limits::PARALLEL_OBJECT_BYTES
}

fn parse_with_lines(part: Part, cut: &Cut) -> Result<(Value, Lines), SyntaxError> {
    let first_line = has_lines(cut).then_some(cut.line);
    let (value, mut lines) = yaml::parse_with_lines(&cut.text, first_line)?;
    if part == Part::YamlItem {
        lines = lines.children.remove("0").unwrap_or_default();
    }
    Ok((unwrap_item(part, value)?, lines))
}

fn unwrap_item(part: Part, value: Value) -> Result<Value, SyntaxError> {
    if part == Part::YamlItem {
        return yaml::last_item(value, 1);
    }
    Ok(value)
}

/// Items of a typed list, such as a `ManifestWorkList`, may leave their kind out.
pub fn inherit_kind(item: &mut Value, list: &Value) {
    let name = list["kind"]
        .as_str()
        .and_then(|kind| kind.strip_suffix("List"));
    if let (Some(name), Value::Object(item)) = (name.filter(|name| !name.is_empty()), item) {
        item.entry("kind").or_insert(name.into());
        item.entry("apiVersion")
            .or_insert(list["apiVersion"].clone());
    }
}

/// kubectl prints `kind: List` after the items, so only its absence shows a dump cut short.
pub fn envelope_problem(list: &Value, holds_objects: bool, origin: &Origin) -> Option<Problem> {
    let is_list = list["kind"]
        .as_str()
        .is_some_and(|kind| kind.ends_with("List"));
    let message = if list["metadata"]["continue"]
        .as_str()
        .is_some_and(|token| !token.is_empty())
    {
        "this List is one page of several, so part of the fleet is missing"
    } else if !is_list
        && (holds_objects || (list.get("apiVersion").is_some() && list.get("kind").is_none()))
    {
        "this List has no `kind: List`, so it was probably truncated"
    } else {
        return None;
    };
    Some(
        Problem::new(
            message,
            "Take the dump again: a plan for part of a fleet would be wrong.",
        )
        .at(origin.clone()),
    )
}

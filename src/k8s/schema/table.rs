//! A kind's fields: a table derived from its CRD, and what has been written over that by hand.

use std::fmt;
use std::sync::OnceLock;

use serde_json::Value;

use super::limits::Limits;
use super::{Fault, Issue, parse};
use crate::k8s::FieldPath;
use crate::words;

/// A release of the project that defines a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl Version {
    /// Has every field of its table.
    pub const NEWEST: Self = Self {
        major: u32::MAX,
        minor: 0,
    };
}

/// Parsed when it is first used.
pub struct Table {
    source: Source,
    root: OnceLock<Option<Field>>,
}

enum Source {
    Text(&'static str, &'static [Amendment]),
    Part(&'static Table, &'static str),
}

/// What a CRD cannot tell. It is made to each field whose path ends so, as in `refs[].name`.
pub type Amendment = (&'static str, Change);

#[derive(Clone, Copy)]
pub enum Change {
    Since(Version),
    RequiredBefore(Version),
    /// A name from older docs or proposals, which is too unlike the real one to be guessed.
    Formerly(&'static str),
    /// A key that people write in this map, and what to do in its place.
    Mistaken(&'static str, &'static str),
    /// Where a stray field would fit in several places, this is the way to the likeliest.
    Likeliest,
    /// Judges a string or a number. Its words come before those of the CRD's limits.
    Check(fn(&Value) -> Option<Fault>),
    /// Judges a map or a list in which nothing else is refused.
    Rule(fn(&Value, &FieldPath) -> Vec<Issue>),
}

pub struct Field {
    pub(super) name: &'static str,
    pub(super) of: Node,
    pub(super) is_required: bool,
    pub(super) default: Option<Value>,
}

pub struct Node {
    pub shape: Shape,
    pub(super) limits: Limits,
    pub(super) changes: Vec<Change>,
}

pub enum Shape {
    Map(Vec<Field>),
    /// A map with any keys.
    Dictionary(Box<Node>),
    List(Box<Node>),
    Text,
    Time,
    /// An integer or a string.
    Size,
    Int32,
    Int64,
    Bool,
    /// A whole Kubernetes object, kept as it is.
    Manifest,
    /// Any map, kept as it is.
    Open,
    Any,
}

impl Table {
    pub const fn new(text: &'static str, amendments: &'static [Amendment]) -> Self {
        Self {
            source: Source::Text(text, amendments),
            root: OnceLock::new(),
        }
    }

    /// One field of another table.
    pub const fn part(whole: &'static Self, name: &'static str) -> Self {
        Self {
            source: Source::Part(whole, name),
            root: OnceLock::new(),
        }
    }

    /// `None` only for a malformed table, which the tests rule out.
    pub(super) fn root(&self) -> Option<&Field> {
        match self.source {
            Source::Text(text, amendments) => {
                let root = self.root.get_or_init(|| parse::table(text, amendments));
                root.as_ref()
            }
            Source::Part(whole, name) => whole.root()?.of.field(name),
        }
    }
}

impl Node {
    pub(super) fn fields(&self) -> &[Field] {
        match &self.shape {
            Shape::Map(fields) => fields,
            _ => &[],
        }
    }

    pub(super) fn field(&self, name: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    /// Whether the value is of the right type, whatever lies inside it.
    pub(super) fn takes(&self, value: &Value) -> bool {
        match self.shape {
            Shape::Map(_) | Shape::Dictionary(_) | Shape::Manifest | Shape::Open => {
                value.is_object()
            }
            Shape::List(_) => value.is_array(),
            Shape::Text | Shape::Time => value.is_string(),
            Shape::Size => {
                value.is_string() || value.as_i64().is_some_and(|n| i32::try_from(n).is_ok())
            }
            Shape::Int32 | Shape::Int64 => value.is_i64(),
            Shape::Bool => value.is_boolean(),
            Shape::Any => true,
        }
    }

    fn fill_defaults(&self, value: &mut Value) {
        match (&self.shape, value) {
            (Shape::Map(fields), Value::Object(map)) => {
                for field in fields {
                    if let Some(child) = map.get_mut(field.name) {
                        field.of.fill_defaults(child);
                    } else if let Some(default) = field.default_value() {
                        map.insert(field.name.to_owned(), default);
                    }
                }
            }
            (Shape::List(item), Value::Array(items)) => {
                items.iter_mut().for_each(|value| item.fill_defaults(value));
            }
            _ => {}
        }
    }
}

impl Field {
    pub(super) fn default_value(&self) -> Option<Value> {
        let mut value = self.default.clone()?;
        self.of.fill_defaults(&mut value);
        Some(value)
    }

    /// The release that brought it, if that is after `version`.
    pub(super) fn too_new_for(&self, version: Version) -> Option<Version> {
        self.of.changes.iter().find_map(|change| match change {
            Change::Since(since) if *since > version => Some(*since),
            _ => None,
        })
    }

    pub(super) fn is_required_in(&self, version: Version) -> bool {
        let requires =
            |change: &Change| matches!(change, Change::RequiredBefore(end) if version < *end);
        self.is_required || self.of.changes.iter().any(requires)
    }
}

/// Adds defaults, and takes nothing away.
pub fn fill_defaults(table: &Table, value: &mut Value) {
    if let Some(root) = table.root() {
        root.of.fill_defaults(value);
    }
}

/// What a value of the type must be.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.shape {
            Shape::Map(fields) => {
                let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
                return write!(f, "a map, with keys from {}", words::list(&names, 4));
            }
            Shape::Dictionary(_) | Shape::Manifest | Shape::Open => "a map",
            Shape::List(_) => "a list",
            Shape::Text | Shape::Time => "a string",
            Shape::Size => "a 32-bit integer or a percentage",
            Shape::Int32 | Shape::Int64 => "an integer",
            Shape::Bool => "true or false",
            Shape::Any => "any value",
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[cfg(test)]
impl Table {
    /// For tables that share their amendments: each parses, each amendment finds a field, and
    /// each of the CRDs' CEL rules has something written for it.
    pub fn assert_sound(tables: &[&Self]) {
        fn visit(node: &Node, path: String, paths: &mut Vec<String>) {
            let judges = |change: &Change| matches!(change, Change::Check(_) | Change::Rule(_));
            let is_covered = node.limits.rules == 0 || node.changes.iter().any(judges);
            assert!(is_covered, "{path} has a CEL rule that nothing stands for");
            assert!(node.limits.compiles(), "{path} has a bad pattern");
            for field in node.fields() {
                visit(&field.of, format!("{path}.{}", field.name), paths);
            }
            if let Shape::List(item) | Shape::Dictionary(item) = &node.shape {
                visit(item, format!("{path}[]"), paths);
            }
            paths.push(path);
        }
        let mut paths = Vec::new();
        for table in tables {
            let root = table.root();
            assert!(root.is_some(), "a table does not parse");
            root.inspect(|root| visit(&root.of, root.name.into(), &mut paths));
        }
        for table in tables {
            if let Source::Text(_, amendments) = table.source {
                for (end, _) in amendments {
                    let is_found = paths.iter().any(|path| parse::ends_with(path, end));
                    assert!(is_found, "no field is at {end}");
                }
            }
        }
    }
}

//! The fields and values that a table is made of.

use serde_json::Value;

use super::limits::Limits;
use super::{Fault, Issue, Version};
use crate::k8s::FieldPath;
use crate::words;

/// Adds what a CRD cannot tell to each field whose path has this ending, such as `refs[].name`.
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
    pub(super) shape: Shape,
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
    Integer,
    Bool,
    /// A whole Kubernetes object, kept as it is.
    Manifest,
    /// Any map, kept as it is.
    Open,
    Any,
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
            Shape::Integer => value.is_i64(),
            Shape::Bool => value.is_boolean(),
            Shape::Any => true,
        }
    }

    /// The fault of a value that this node does not take.
    pub(super) fn wrong_type(&self) -> Fault {
        let wanted = match &self.shape {
            Shape::Map(fields) => {
                let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
                &format!("a map, with keys from {}", words::list(&names, 4))
            }
            Shape::Dictionary(_) | Shape::Manifest | Shape::Open => "a map",
            Shape::List(_) => "a list",
            Shape::Text | Shape::Time => "a string",
            Shape::Size => "a 32-bit integer or a percentage",
            Shape::Integer => "an integer",
            Shape::Bool => "true or false",
            Shape::Any => "any value",
        };
        Fault::WrongType {
            wanted: wanted.to_owned(),
            wants_text: matches!(self.shape, Shape::Text),
        }
    }

    pub(super) fn fill_defaults(&self, value: &mut Value) {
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

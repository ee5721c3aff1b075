//! The terms in which a kind's fields are listed.

use std::fmt;

use serde_json::Value;

use crate::words;

/// A release of the project that defines a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

pub enum Type {
    Map(&'static [Field]),
    List(&'static Type),
    /// A map of strings.
    Labels,
    Text(Rule),
    /// An integer or a string.
    Size(Rule),
    Int(i64, i64),
    Bool,
    /// Any object, kept as it is.
    Manifest,
}

pub struct Field {
    pub(super) name: &'static str,
    pub(super) of: Type,
    pub(super) is_required: bool,
    /// As JSON.
    default: Option<&'static str>,
    pub(super) since: Option<Version>,
    pub(super) former_name: Option<&'static str>,
}

/// Which strings a field takes.
pub enum Rule {
    Any,
    NotEmpty,
    OneOf(&'static [&'static str], Consequence),
    StartsWith(&'static str),
    Custom(fn(&str) -> Option<Fault>),
}

pub const fn field(name: &'static str, of: Type) -> Field {
    Field {
        name,
        of,
        is_required: false,
        default: None,
        since: None,
        former_name: None,
    }
}

pub const fn required(name: &'static str, of: Type) -> Field {
    Field {
        is_required: true,
        ..field(name, of)
    }
}

pub const fn defaulted(name: &'static str, of: Type, json: &'static str) -> Field {
    Field {
        default: Some(json),
        ..field(name, of)
    }
}

pub const fn one_of(choices: &'static [&'static str]) -> Type {
    Type::Text(Rule::OneOf(choices, Consequence::Refused))
}

impl Field {
    pub const fn since(self, version: Version) -> Self {
        Self {
            since: Some(version),
            ..self
        }
    }

    /// A name from older docs or proposals, which is too unlike the real one to be guessed.
    pub const fn formerly(self, name: &'static str) -> Self {
        Self {
            former_name: Some(name),
            ..self
        }
    }

    pub(super) fn default_value(&self) -> Option<Value> {
        let mut value = serde_json::from_str(self.default?).ok()?;
        fill_defaults(&self.of, &mut value);
        Some(value)
    }
}

/// Adds defaults, and takes nothing away.
pub fn fill_defaults(of: &Type, value: &mut Value) {
    match (of, value) {
        (Type::Map(fields), Value::Object(map)) => {
            for field in *fields {
                if let Some(child) = map.get_mut(field.name) {
                    fill_defaults(&field.of, child);
                } else if let Some(default) = field.default_value() {
                    map.insert(field.name.to_owned(), default);
                }
            }
        }
        (Type::List(item), Value::Array(items)) => {
            items
                .iter_mut()
                .for_each(|value| fill_defaults(item, value));
        }
        _ => {}
    }
}

impl Rule {
    pub(super) fn fault(&self, text: &str) -> Option<Fault> {
        let (wanted, consequence) = match *self {
            Self::Custom(fault) => return fault(text),
            Self::NotEmpty if text.is_empty() => ("a name".into(), Consequence::Refused),
            Self::OneOf(choices, consequence) if !choices.contains(&text) => {
                match words::closest(text, choices.iter().copied()) {
                    Some(near) => (near.to_owned(), consequence),
                    None => (format!("one of {}", choices.join(", ")), consequence),
                }
            }
            Self::StartsWith(prefix) if !text.starts_with(prefix) => (
                format!("a name that starts with {prefix}"),
                Consequence::Refused,
            ),
            _ => return None,
        };
        Some(Fault::invalid_text(text, wanted, consequence))
    }
}

/// What a value of the type must be.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Map(fields) => {
                let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
                return write!(f, "a map, with keys from {}", words::list(&names, 4));
            }
            Self::Labels | Self::Manifest => "a map",
            Self::List(_) => "a list",
            Self::Text(_) => "a string",
            Self::Size(_) => "a 32-bit integer or a percentage",
            Self::Int(..) => "an integer",
            Self::Bool => "true or false",
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// How a value breaks its field's rule.
#[derive(Clone)]
pub enum Fault {
    Unknown(Option<Meant>),
    /// Known only from this release on.
    TooNew(Version),
    Missing,
    /// A duration beyond what Go can hold.
    Overflow(Consequence),
    WrongType(&'static Type),
    Invalid {
        /// As JSON.
        value: String,
        wanted: String,
        consequence: Consequence,
    },
}

/// The field that an unknown one was probably meant to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meant {
    Sibling(&'static str),
    /// The right name, but it belongs inside `parent`.
    Inside {
        parent: &'static str,
        name: &'static str,
    },
    /// The right name, but it belongs one level further out.
    Outside(&'static str),
}

/// What follows from a bad value. In all cases but the first, the API server stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    Refused,
    /// The controller skips the entry that holds it.
    SkipsEntry,
    /// The controller cannot decode the object, and stops.
    StopsController,
    /// The selector that holds it selects nothing.
    SelectsNothing,
}

impl Fault {
    pub fn invalid_text(text: &str, wanted: impl Into<String>, consequence: Consequence) -> Self {
        let value = format!("{:?}", words::clip(text, 40));
        Self::Invalid {
            value,
            wanted: wanted.into(),
            consequence,
        }
    }

    /// `None` for a field that a lenient client would merely drop.
    pub fn consequence(&self) -> Option<Consequence> {
        match self {
            Self::Unknown(_) | Self::TooNew(_) => None,
            Self::Missing | Self::WrongType(_) => Some(Consequence::Refused),
            Self::Overflow(consequence) | Self::Invalid { consequence, .. } => Some(*consequence),
        }
    }
}

impl Meant {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sibling(name) | Self::Inside { name, .. } | Self::Outside(name) => name,
        }
    }
}

impl fmt::Display for Meant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sibling(name) => f.write_str(name),
            Self::Inside { parent, name } => write!(f, "{parent}.{name}"),
            Self::Outside(name) => write!(f, "{name} one level further out"),
        }
    }
}

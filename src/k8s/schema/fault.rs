//! The ways in which a value can fail to fit its table.

use crate::k8s::names::Name;
use std::fmt;

use serde_json::Value;

use super::Version;
use crate::k8s::FieldPath;
use crate::words;

/// A field that does not fit its table.
#[derive(Clone)]
pub struct Issue {
    pub path: FieldPath,
    pub fault: Fault,
    /// Only where there is one right answer.
    pub correction: Option<Correction>,
}

#[derive(Clone)]
pub enum Fault {
    Unknown {
        meant: Option<Meant>,
        /// The names that its map does take.
        known: Vec<&'static str>,
    },
    /// The path is that of a Secret's metadata: the key itself may be a stray one of its data.
    UnknownInSecret,
    /// Known only from this release on.
    TooNew(Version),
    Missing,
    /// A duration beyond what Go can hold.
    Overflow(Consequence),
    WrongType {
        wanted: String,
        /// Whether any string would do, so that quoting the value may help.
        wants_text: bool,
    },
    Invalid {
        /// As JSON.
        value: String,
        wanted: String,
        consequence: Consequence,
    },
    /// A list has this very item already.
    Repeated(Consequence),
    /// It breaks a rule that takes in more than one value.
    Broken {
        /// Follows the path in a sentence.
        how: String,
        fix: String,
        consequence: Consequence,
    },
}

/// What follows from a bad value. In all cases but the first two, the API server stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    Refused,
    RefusedByWebhook,
    /// The controller skips the entry that holds it.
    SkipsEntry,
    /// The controller cannot decode the object, and stops.
    StopsController,
    /// No cluster of the add-on gets new configs.
    HaltsAddOn,
    /// The add-on manager cannot decode the object, and stops.
    StopsAddOnManager,
    /// The controller cannot decode the object, and what else then stops has not been observed.
    Undecodable,
    /// The scheduler panics, so that the decisions stay as they are.
    StopsScheduler,
    /// The selector that holds it selects nothing.
    SelectsNothing,
    /// The controller finds nothing to do.
    Idle,
    /// The set that it defines has no members.
    EmptiesSet,
}

/// The field that an unknown one stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meant {
    Sibling(&'static str),
    /// A sibling that the map has already, so that renaming would overwrite it.
    Present(&'static str),
    /// The right name, but it belongs inside `parent`. `[]` there stands for an item of a list.
    Inside {
        parent: String,
        name: &'static str,
    },
    /// The right name, but it belongs one level further out.
    Outside(&'static str),
    /// It has to be said in another way, which this advice gives.
    Rewritten(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Correction {
    Value(Value),
    Move {
        to: FieldPath,
        /// A map that has to be made first.
        new_parent: Option<FieldPath>,
    },
}

impl Issue {
    pub fn new(path: impl Into<FieldPath>, fault: Fault) -> Self {
        Self {
            path: path.into(),
            fault,
            correction: None,
        }
    }

    pub fn corrected(self, correction: Option<Correction>) -> Self {
        Self { correction, ..self }
    }
}

impl Fault {
    pub fn invalid_text(text: &str, wanted: impl Into<String>, consequence: Consequence) -> Self {
        Self::Invalid {
            value: format!("{:?}", words::clip(text, 40)),
            wanted: wanted.into(),
            consequence,
        }
    }

    /// For a string or a number.
    pub fn invalid(value: &Value, wanted: impl Into<String>, consequence: Consequence) -> Self {
        match value {
            Value::String(text) => Self::invalid_text(text, wanted, consequence),
            other => Self::Invalid {
                value: other.to_string(),
                wanted: wanted.into(),
                consequence,
            },
        }
    }

    pub fn broken(
        how: impl Into<String>,
        fix: impl Into<String>,
        consequence: Consequence,
    ) -> Self {
        Self::Broken {
            how: how.into(),
            fix: fix.into(),
            consequence,
        }
    }

    /// A field that a lenient client would merely drop has no consequence.
    pub fn consequence(&self) -> Option<Consequence> {
        match self {
            Self::Unknown { .. } | Self::UnknownInSecret | Self::TooNew(_) => None,
            Self::Missing | Self::WrongType { .. } => Some(Consequence::Refused),
            Self::Overflow(consequence)
            | Self::Repeated(consequence)
            | Self::Invalid { consequence, .. }
            | Self::Broken { consequence, .. } => Some(*consequence),
        }
    }

    /// Whether not even a lenient client gets the object stored.
    pub fn refuses(&self) -> bool {
        matches!(
            self.consequence(),
            Some(Consequence::Refused | Consequence::RefusedByWebhook)
        )
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown { .. })
    }

    /// Whether fields that a partial manifest leaves out could fix it.
    pub fn is_of_the_whole(&self) -> bool {
        matches!(self, Self::Missing | Self::Broken { .. })
    }
}

impl Meant {
    /// Advice to rewrite a key names no single field.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Sibling(name)
            | Self::Present(name)
            | Self::Inside { name, .. }
            | Self::Outside(name) => Some(name),
            Self::Rewritten(_) => None,
        }
    }
}

impl fmt::Display for Meant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sibling(text) | Self::Present(text) | Self::Rewritten(text) => f.write_str(text),
            Self::Inside { parent, name } => write!(f, "{parent}.{name}"),
            Self::Outside(name) => write!(f, "{name} one level higher"),
        }
    }
}

impl Name {
    pub fn fault(self, text: &str, consequence: Consequence) -> Option<Fault> {
        (!self.allows(text)).then(|| Fault::invalid_text(text, self.wanted(), consequence))
    }
}

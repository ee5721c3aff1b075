//! The ways in which a value can fail to fit its table.

use serde_json::Value;

use super::{Correction, Meant, Node, Version};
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
    WrongType(&'static Node),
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
    /// The same, in a project where what else stops has not been observed.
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

    /// `None` for a field that a lenient client would merely drop.
    pub fn consequence(&self) -> Option<Consequence> {
        match self {
            Self::Unknown { .. } | Self::UnknownInSecret | Self::TooNew(_) => None,
            Self::Missing | Self::WrongType(_) => Some(Consequence::Refused),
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

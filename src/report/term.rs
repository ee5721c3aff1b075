//! Finding codes and target reasons. Each controller declares its reasons as an enum.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

/// The stable name of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Code(pub &'static str);

impl Code {
    // A code is named here only if more than its rule needs it.
    pub const APPLY_ORDER: Self = Self("apply-order");
    pub const INPUT_INCOMPLETE: Self = Self("input-incomplete");
    pub const NOT_JUDGED: Self = Self("not-judged");
    pub const RELEASE_TOO_NEW: Self = Self("release-too-new");
    pub const UNKNOWN_FIELD: Self = Self("unknown-field");
    pub const INVALID_VALUE: Self = Self("invalid-value");
    pub const UPDATE_REFUSED: Self = Self("update-refused");
}

/// How much a target's reason should worry the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// Counts for `--fail-on failed`, whatever the status.
    Failure,
    Trouble,
    Routine,
}

/// Why a target has its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reason {
    pub concern: Concern,
    pub name: &'static str,
    /// For a row that stands for many targets.
    pub label: &'static str,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

// `mwrs schema` fills in the values, from the controllers.
macro_rules! string_schema {
    ($($name:ident),*) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string"})
            }
        }
    )*};
}
string_schema!(Code, Reason);

/// Declares a controller's `Reason` enum: name, concern and label.
macro_rules! reasons {
    ($($variant:ident = ($name:literal, $concern:ident, $label:literal),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Reason { $($variant),* }

        impl Reason {
            pub const ALL: &[$crate::report::Reason] = &[$(Self::$variant.term()),*];

            pub const fn term(self) -> $crate::report::Reason {
                use $crate::report::{Concern, Reason as Term};
                match self {
                    $(Self::$variant => Term { name: $name, concern: Concern::$concern, label: $label }),*
                }
            }
        }

        impl From<Reason> for $crate::report::Reason {
            fn from(reason: Reason) -> Self {
                reason.term()
            }
        }
    };
}

pub(crate) use reasons;

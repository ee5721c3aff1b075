//! Finding codes and target reasons. Each controller declares its own as an enum.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

/// The stable name of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Code(pub &'static str);

impl Code {
    pub const INPUT_INCOMPLETE: Self = Self("input-incomplete");
    pub const RELEASE_ASSUMED: Self = Self("release-assumed");
    pub const NOT_JUDGED: Self = Self("not-judged");
    pub const UNKNOWN_FIELD: Self = Self("unknown-field");
    pub const INVALID_VALUE: Self = Self("invalid-value");
    pub const HUB_REPORTS_FAILURE: Self = Self("hub-reports-failure");
    pub const HUB_DISAGREES: Self = Self("hub-disagrees");
    pub const RULE_NOT_RUN: Self = Self("rule-not-run");
    pub const UPDATE_REFUSED: Self = Self("update-refused");
    /// Those that any controller's rollout can get.
    pub const SHARED: [Self; 9] = [
        Self::INPUT_INCOMPLETE,
        Self::RELEASE_ASSUMED,
        Self::NOT_JUDGED,
        Self::UNKNOWN_FIELD,
        Self::INVALID_VALUE,
        Self::HUB_REPORTS_FAILURE,
        Self::HUB_DISAGREES,
        Self::RULE_NOT_RUN,
        Self::UPDATE_REFUSED,
    ];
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

pub struct Vocabulary {
    pub codes: &'static [Code],
    pub reasons: &'static [Reason],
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

/// Declares a controller's `Code` enum.
macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[$crate::report::Code] = &[$($crate::report::Code($name)),*];
        }

        impl From<Code> for $crate::report::Code {
            fn from(code: Code) -> Self {
                match code { $(Code::$variant => Self($name)),* }
            }
        }
    };
}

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

pub(crate) use {codes, reasons};

//! What to do about a finding.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::k8s::FieldPath;
use crate::k8s::schema::Meant;

/// In the JSON it is the sentence that a person reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    Remove(FieldPath),
    Set(FieldPath),
    /// Write the field that was meant in place of this one.
    Rename(FieldPath, Meant),
    /// A name is much like one that exists. `otherwise` is for a reader who did mean it.
    Respell {
        near: String,
        otherwise: Option<String>,
    },
    /// What no single edit of the object does.
    Advice(String),
}

impl From<String> for Fix {
    fn from(advice: String) -> Self {
        Self::Advice(advice)
    }
}

impl From<&str> for Fix {
    fn from(advice: &str) -> Self {
        Self::Advice(advice.to_owned())
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remove(path) => write!(f, "Remove {}.", path.last_field()),
            Self::Set(path) => write!(f, "Set {}.", path.last_field()),
            Self::Rename(path, meant) => {
                write!(f, "Write {meant} instead of {}.", path.last_field())
            }
            Self::Respell {
                near,
                otherwise: None,
            } => write!(f, "Did you mean {near}?"),
            Self::Respell {
                near,
                otherwise: Some(advice),
            } => write!(f, "Did you mean {near}? {advice}"),
            Self::Advice(advice) => f.write_str(advice),
        }
    }
}

impl Serialize for Fix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

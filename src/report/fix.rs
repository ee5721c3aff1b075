//! What to do about a finding.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::k8s::FieldPath;
use crate::k8s::schema::Meant;

/// In the JSON it is the sentence that a person reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Only where the object means the same without it.
    Remove(FieldPath),
    Set(FieldPath),
    /// Write the field that was meant in place of this one, or move it to where it belongs.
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
            Self::Rename(path, meant) => rename(f, &path.last_field(), meant),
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

fn rename(f: &mut fmt::Formatter<'_>, field: &FieldPath, meant: &Meant) -> fmt::Result {
    match meant {
        Meant::Sibling(name) => write!(f, "Write {name} instead of {field}."),
        Meant::Present(name) => write!(f, "Merge {field} into {name}, which is there already."),
        Meant::Outside(_) => write!(f, "Move {field}, with its value, one level further out."),
        Meant::Inside { parent, name } => {
            write!(f, "Move {field}, with its value, under {parent}")?;
            if field.to_string() != *name {
                write!(f, ", and call it {name}")?;
            }
            // One more item of a list of selectors would select more, not less.
            if parent.contains("[]") {
                f.write_str(", in each item that the list has, or in a new item if it has none")?;
            }
            f.write_str(".")
        }
        Meant::Rewritten(advice) => f.write_str(advice),
    }
}

impl Serialize for Fix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

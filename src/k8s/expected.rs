//! What a field that could not be decoded should have held.

use std::fmt;

/// Never holds the value that was found, which could be a Secret's.
pub enum Expected {
    Map,
    Integer,
    Text,
    /// In serde's words.
    Other(String),
    Field(String),
    Unknown,
}

impl Expected {
    /// serde has no typed errors, and its message quotes the value. This is all that reads it.
    pub fn of(error: &serde_json::Error) -> Self {
        let text = error.to_string();
        let text = text
            .rsplit_once(" at line ")
            .map_or(&*text, |(text, _)| text);
        match text.rsplit_once(", expected ").map(|(_, wanted)| wanted) {
            Some(wanted) if wanted.starts_with("struct") => Self::Map,
            Some("i32" | "i64" | "u32" | "u64" | "usize") => Self::Integer,
            Some("u16") => Self::Other(format!("an integer from 0 to {}", u16::MAX)),
            Some("a string") => Self::Text,
            Some(wanted) => Self::Other(wanted.into()),
            None => match text.strip_prefix("missing field ") {
                Some(field) => Self::Field(field.into()),
                None => Self::Unknown,
            },
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Text => "Quote it, if YAML reads it as a number or a boolean.",
            _ => "Correct the field. If this is a dump, take it again.",
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map => f.write_str("must be a map"),
            Self::Integer => f.write_str("must be an integer in range"),
            Self::Text => f.write_str("must be a string"),
            Self::Other(wanted) => write!(f, "must be {wanted}"),
            Self::Field(field) => write!(f, "has a missing field {field}"),
            Self::Unknown => f.write_str("has a value that cannot be read"),
        }
    }
}

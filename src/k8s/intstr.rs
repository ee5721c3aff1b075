//! A number or a percentage.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IntOrString {
    Int(i64),
    String(String),
}

impl Default for IntOrString {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl IntOrString {
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(Self::String(text.clone())),
            other => i32::try_from(other.as_i64()?)
                .ok()
                .map(|number| Self::Int(number.into())),
        }
    }

    /// As Kubernetes scales a percentage. `None` for a string that is no whole percentage.
    pub fn scaled(&self, total: i64, round: fn(f64) -> f64) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::String(text) => Some(round(
                text.strip_suffix('%')?.parse::<i32>().ok()? as f64 * total as f64 / 100.0,
            ) as i64),
        }
    }

    /// The number that it comes to, and what was written if that is not the same: `3 (25%)`.
    pub fn describe(&self, number: i64) -> String {
        if *self == Self::Int(number) {
            number.to_string()
        } else {
            format!("{number} ({self})")
        }
    }

    /// The `p` of `p%`.
    pub fn percent(&self) -> Option<f64> {
        match self {
            Self::Int(_) => None,
            Self::String(text) => text.strip_suffix('%')?.parse().ok(),
        }
    }
}

impl<'de> Deserialize<'de> for IntOrString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("invalid type, expected an integer or a percentage"))
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(f, "{number}"),
            Self::String(text) if self.percent().is_some() => f.write_str(text),
            Self::String(text) => write!(f, "{text:?}"),
        }
    }
}

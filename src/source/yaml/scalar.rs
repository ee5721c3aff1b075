//! What a scalar is to kubectl, which follows YAML 1.1.

use std::borrow::Cow;

use base64::Engine as _;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use granit_parser::Tag;
use serde_json::{Number, Value};

use crate::source::syntax::SyntaxErrorKind;

/// Go does not look at the spare bits of the last character.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// `int` for `!!int`.
pub fn standard_name(tag: &Tag) -> Option<Cow<'_, str>> {
    tag.suffix_in_namespace("tag:yaml.org,2002:")
}

pub fn value(text: String, is_plain: bool, tag: Option<&Tag>) -> Result<Value, SyntaxErrorKind> {
    let fits: fn(&Value) -> bool = match tag.and_then(standard_name).as_deref() {
        None if is_plain && tag.is_none() => |_| true,
        Some("null") => Value::is_null,
        Some("bool") => Value::is_boolean,
        Some("int") if integer(&text.replace('_', "")).is_none() => |_| false,
        Some("int" | "float") => Value::is_number,
        Some("binary") => return binary(&text).ok_or(SyntaxErrorKind::NotBase64),
        _ => return Ok(text.into()),
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(&*text, ".nan" | ".NaN" | ".NAN") {
        return Err(SyntaxErrorKind::NotFinite);
    }
    let value = resolve(&text).unwrap_or_else(|| text.into());
    Some(value).filter(fits).ok_or(SyntaxErrorKind::TagMismatch)
}

/// kubectl replaces each byte that is not UTF-8 by itself.
fn binary(text: &str) -> Option<Value> {
    let bytes = BASE64.decode(text.replace(['\n', '\r'], "")).ok()?;
    let characters = bytes.utf8_chunks().flat_map(|chunk| {
        let replaced = chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER);
        chunk.valid().chars().chain(replaced)
    });
    Some(String::from_iter(characters).into())
}

/// JSON's keys are strings.
pub fn key(value: Value) -> Result<String, SyntaxErrorKind> {
    match value {
        Value::String(key) => Ok(key),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err(SyntaxErrorKind::KeyNotScalar),
    }
}

/// What it is with no quotes and no tag. `None` if it is a string.
pub fn resolve(text: &str) -> Option<Value> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(true.into())
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(false.into())
        }
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| float(&digits))
        }
        _ if text.starts_with('.') && !text.starts_with("._") => float(&text.replace('_', "")),
        _ => None,
    }
}

fn integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Number::from_i128(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
    .map(Value::Number)
}

fn float(text: &str) -> Option<Value> {
    let numeric = text
        .bytes()
        .all(|b| b.is_ascii_digit() || b"+-.eE".contains(&b));
    number(text.parse().ok().filter(|_| numeric)?)
}

/// A whole float is the same JSON number as the integer. Infinities have no JSON form.
pub fn number(value: f64) -> Option<Value> {
    if value.fract() == 0.0 && value.abs() < 9e18 {
        return Some((value as i64).into());
    }
    Number::from_f64(value).map(Value::Number)
}

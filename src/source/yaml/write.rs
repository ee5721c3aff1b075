//! Writes YAML that kubectl reads back as the same value.
//!
//! serde_yaml's writer leaves `yes` and `1_000` unquoted, which changes their type.

use std::fmt::Write as _;

use serde_json::Value;

use super::scalar;

/// YAML allows no longer key without `?`.
const SIMPLE_KEY_BYTES: usize = 1000;

pub fn to_string(value: &Value) -> String {
    let mut out = String::new();
    block(&mut out, value, 0);
    out
}

/// Whether it takes lines of its own in block style.
pub fn is_block(value: &Value) -> bool {
    match value {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    }
}

/// Starts at the cursor, which stands at column `indent`, and ends the line.
fn block(out: &mut String, value: &Value, indent: usize) {
    let pad = |out: &mut String, indent: usize| out.extend(std::iter::repeat_n(' ', indent));
    match value {
        Value::Object(fields) if is_block(value) => {
            for (index, (key, child)) in fields.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                let start = out.len();
                string(out, key);
                if out.len() - start > SIMPLE_KEY_BYTES {
                    out.insert_str(start, "? ");
                    out.push('\n');
                    pad(out, indent);
                }
                out.push_str(if is_block(child) { ":\n" } else { ": " });
                let inner = if child.is_array() { indent } else { indent + 2 };
                pad(out, if is_block(child) { inner } else { 0 });
                block(out, child, inner);
            }
            return;
        }
        Value::Array(items) if is_block(value) => {
            for (index, item) in items.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                out.push_str("- ");
                block(out, item, indent + 2);
            }
            return;
        }
        Value::String(text) => string(out, text),
        other => out.push_str(&other.to_string()),
    }
    out.push('\n');
}

fn string(out: &mut String, text: &str) {
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || " -_./".contains(c))
        && scalar::resolve(text).is_none();
    if plain {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\u{feff}' | '\u{fffe}' | '\u{ffff}' => drop(write!(out, "\\u{:04x}", u32::from(c))),
            _ if crate::words::is_unsafe(c) => drop(write!(out, "\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out.push('"');
}

//! Writes new nodes the way that the rest of their document is written.

use granit_parser::ScalarStyle;
use serde_json::{Map, Value};

use super::lines::{column, margin, starts_line};
use super::tree::{Entry, Form, Node};
use crate::source::yaml::{self, is_block};
use crate::words;

/// The order in which people write keys. Any others follow, by the alphabet.
const ORDER: [&str; 19] = [
    "apiVersion",
    "kind",
    "metadata",
    "resourceIdentifier",
    "group",
    "resource",
    "namespace",
    "name",
    "condition",
    "type",
    "celExpressions",
    "message",
    "messageExpression",
    "workload",
    "manifestConfigs",
    "updateStrategy",
    "feedbackRules",
    "conditionRules",
    "spec",
];

fn rank(key: &str) -> usize {
    let known = ORDER.iter().position(|known| *known == key);
    known.unwrap_or(ORDER.len())
}

fn in_order(map: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_by_key(|(key, _)| rank(key));
    entries
}

/// How many of the map's entries a new key should follow.
pub fn position_for(key: &str, map: &Node, is_metadata: bool) -> usize {
    let precedes = |name: &str| match key {
        "namespace" if is_metadata => name == "name",
        _ => rank(name) <= rank(key),
    };
    let mut entries = map.entries.iter();
    let last = entries.rposition(|entry| entry.name().is_some_and(precedes));
    last.map_or(0, |last| last + 1)
}

pub struct Style {
    pub is_json: bool,
    pub line_break: &'static str,
    /// How far a map stands in from its key.
    pub map_step: usize,
    /// How far a list's dashes stand in from its key.
    list_step: usize,
    /// One level of JSON's indentation, unless it is all on one line.
    json_step: Option<String>,
}

fn first<T>(node: &Node, pick: &impl Fn(&Entry) -> Option<T>) -> Option<T> {
    let mut entries = node.entries.iter();
    entries.find_map(|entry| pick(entry).or_else(|| first(&entry.value, pick)))
}

impl Style {
    pub fn of(text: &str, root: &Node, is_json: bool) -> Self {
        let step = |of_list: bool| {
            first(root, &|entry| {
                let value = &entry.value;
                let is_wanted = value.is_block() && matches!(value.form, Form::List(_)) == of_list;
                entry.key.as_ref().filter(|_| is_wanted)?;
                column(text, value.start).checked_sub(column(text, entry.start))
            })
        };
        let first_key = root.entries.first().map(|entry| entry.start);
        let line_break = match text.find('\n') {
            Some(at) if text.get(..at).is_some_and(|line| line.ends_with('\r')) => "\r\n",
            None if text.contains('\r') => "\r",
            _ => "\n",
        };
        Self {
            is_json,
            line_break,
            map_step: step(false).unwrap_or(2),
            list_step: step(true).unwrap_or(0),
            json_step: first_key
                .filter(|at| is_json && starts_line(text, *at))
                .map(|at| margin(text, at).to_owned()),
        }
    }

    /// For text that is shown, and belongs to no document.
    pub fn usual() -> Self {
        Self {
            is_json: false,
            line_break: "\n",
            map_step: 2,
            list_step: 0,
            json_step: None,
        }
    }

    pub fn new_line(&self, column: usize) -> String {
        format!("{}{}", self.line_break, " ".repeat(column))
    }

    /// For a cursor that stands at `column`. It does not end the last line.
    pub fn block(&self, value: &Value, column: usize) -> String {
        let entries: Vec<String> = match value {
            Value::Object(map) if is_block(value) => (in_order(map).into_iter())
                .map(|(key, value)| self.block_entry(Some(key), value, column))
                .collect(),
            Value::Array(items) if is_block(value) => (items.iter())
                .map(|item| self.block_entry(None, item, column))
                .collect(),
            _ => return self.flow(value, None),
        };
        entries.join(&self.new_line(column))
    }

    pub fn block_entry(&self, key: Option<&str>, value: &Value, column: usize) -> String {
        match key.map(|key| self.string(key, ScalarStyle::Plain)) {
            None => format!("- {}", self.block(value, column + 2)),
            Some(key) if is_block(value) => format!("{key}:{}", self.below(value, column)),
            Some(key) => format!("{key}: {}", self.flow(value, None)),
        }
    }

    /// The lines under a key that stands at `column`.
    pub fn below(&self, value: &Value, column: usize) -> String {
        let step = match value {
            Value::Array(_) => self.list_step,
            _ => self.map_step,
        };
        self.new_line(column + step) + &self.block(value, column + step)
    }

    /// Indented JSON is spread over lines if it is given the `margin` of the line that it starts on.
    pub fn flow(&self, value: &Value, margin: Option<&str>) -> String {
        let margins = (margin.zip(self.json_step.as_ref()))
            .map(|(outer, step)| (outer, format!("{outer}{step}")));
        let inner = margins.as_ref().map(|(_, inner)| inner.as_str());
        let (open, close, entries): (_, _, Vec<String>) = match value {
            Value::Object(map) => {
                let entries = in_order(map).into_iter();
                let entries = entries.map(|(key, value)| self.flow_entry(Some(key), value, inner));
                ('{', '}', entries.collect())
            }
            Value::Array(items) => {
                let items = items.iter().map(|item| self.flow(item, inner));
                ('[', ']', items.collect())
            }
            Value::String(text) => return self.string(text, ScalarStyle::Plain),
            other => return other.to_string(),
        };
        match margins.filter(|_| !entries.is_empty()) {
            Some((outer, inner)) => {
                let line_break = self.line_break;
                let entries = entries.join(&format!(",{line_break}{inner}"));
                format!("{open}{line_break}{inner}{entries}{line_break}{outer}{close}")
            }
            None => format!("{open}{}{close}", entries.join(", ")),
        }
    }

    pub fn flow_entry(&self, key: Option<&str>, value: &Value, margin: Option<&str>) -> String {
        let key = key.map(|key| self.string(key, ScalarStyle::Plain) + ": ");
        key.unwrap_or_default() + &self.flow(value, margin)
    }

    /// In the `wanted` style if that can hold it, and otherwise with the fewest escapes.
    pub fn string(&self, text: &str, wanted: ScalarStyle) -> String {
        let is_odd = |c: char| words::is_unsafe(c) || ('\u{feff}'..='\u{ffff}').contains(&c);
        let may_be_single = !self.is_json && !text.contains(is_odd);
        match wanted {
            ScalarStyle::Plain if !self.is_json && is_plain(text) => return text.to_owned(),
            ScalarStyle::DoubleQuoted => {}
            _ if !may_be_single => {}
            ScalarStyle::SingleQuoted if !text.contains('\'') => return format!("'{text}'"),
            _ if text.contains(['"', '\\']) => return format!("'{}'", text.replace('\'', "''")),
            _ => {}
        }
        let escape = |c: char| match is_odd(c) {
            true => format!("\\u{:04x}", u32::from(c)),
            false => c.to_string(),
        };
        Value::from(text).to_string().chars().map(escape).collect()
    }
}

/// What starts with a digit may be a date or a number to some reader, unless it ends in a unit.
fn is_plain(text: &str) -> bool {
    let is_measure =
        text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(['h', 'm', 's', '%']);
    (is_measure || text.starts_with(|c: char| c.is_ascii_alphabetic()))
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || " -_./%".contains(c))
        && yaml::parse(text).is_ok_and(|read| read == text)
}

/// A value as block YAML, for a person to copy.
pub fn shown(value: &Value) -> String {
    Style::usual().block(value, 0)
}

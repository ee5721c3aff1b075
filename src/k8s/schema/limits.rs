//! What a CRD asks of a value besides its type.

use std::collections::HashMap;
use std::sync::OnceLock;

use jiff::Timestamp;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::{Consequence, Fault, Issue};
use crate::k8s::FieldPath;
use crate::k8s::names::Name;
use crate::words;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Limits {
    r#enum: Vec<String>,
    pattern: Option<String>,
    minimum: Option<i64>,
    maximum: Option<i64>,
    min_length: usize,
    max_length: Option<usize>,
    min_items: usize,
    max_items: Option<usize>,
    min_properties: usize,
    /// The fields that tell a list's items apart. With none, the items themselves must differ.
    keys: Option<Vec<String>>,
    /// How many CEL rules the CRD applies here on create.
    #[cfg(test)]
    pub rules: usize,
    #[serde(skip)]
    is_int32: bool,
    #[serde(skip)]
    is_time: bool,
    #[serde(skip)]
    regex: OnceLock<Option<Regex>>,
}

impl Limits {
    /// Adds the limits that come with a table's name for a shape.
    pub fn of_shape(self, name: &str) -> Self {
        Self {
            is_int32: name == "int32",
            is_time: name == "time",
            ..self
        }
    }

    /// Whether a string or a number is among those that the field can mean anything by.
    pub fn range_fault(&self, value: &Value) -> Option<Fault> {
        let wanted = match value {
            Value::String(text) if !self.r#enum.is_empty() => choice(text, &self.r#enum)?,
            _ => self.bounds(value.as_i64()?)?,
        };
        Some(Fault::invalid(value, wanted, Consequence::Refused))
    }

    fn bounds(&self, number: i64) -> Option<String> {
        let (lowest, highest) = match self.is_int32 {
            true => (i32::MIN.into(), i32::MAX.into()),
            false => (i64::MIN, i64::MAX),
        };
        let (least, most) = (
            self.minimum.unwrap_or(lowest),
            self.maximum.unwrap_or(highest),
        );
        if number < least && self.minimum.is_some() && self.maximum.is_none() {
            return Some(format!("{least} or more"));
        }
        (number < least || number > most).then(|| format!("between {least} and {most}"))
    }

    pub fn form_fault(&self, text: &str) -> Option<Fault> {
        let length = text.chars().count();
        let wanted = if length < self.min_length {
            format!("at least {}", words::count(self.min_length, "character"))
        } else if let Some(most) = self.max_length.filter(|most| length > *most) {
            format!("at most {}", words::count(most, "character"))
        } else if self.is_time && !is_time(text) {
            "a time such as 2026-01-31T09:00:00Z".into()
        } else if self.regex().is_some_and(|regex| !regex.is_match(text)) {
            describe(self.pattern.as_ref()?)
        } else {
            return None;
        };
        Some(Fault::invalid_text(text, wanted, Consequence::Refused))
    }

    fn regex(&self) -> Option<&Regex> {
        let pattern = self.pattern.as_ref()?;
        self.regex.get_or_init(|| Regex::new(pattern).ok()).as_ref()
    }

    #[cfg(test)]
    pub fn compiles(&self) -> bool {
        self.pattern.is_none() || self.regex().is_some()
    }

    /// Of a map or a list as a whole.
    pub fn issues(&self, value: &Value, path: &FieldPath) -> Vec<Issue> {
        let broken = |how: String, fix: String| {
            vec![Issue::new(
                path,
                Fault::broken(how, fix, Consequence::Refused),
            )]
        };
        let too_few = |count: usize, least: usize, noun: &str| {
            broken(
                format!("has {}", words::count(count, noun)),
                format!("Give it at least {}.", words::count(least, noun)),
            )
        };
        match (value, self.max_items) {
            (Value::Object(map), _) if map.len() < self.min_properties => {
                too_few(map.len(), self.min_properties, "field")
            }
            (Value::Array(items), _) if items.len() < self.min_items => {
                too_few(items.len(), self.min_items, "item")
            }
            (Value::Array(items), Some(most)) if items.len() > most => broken(
                format!("has {} items, over the limit of {most}", items.len()),
                format!("Reduce the list to at most {most} items."),
            ),
            (Value::Array(items), _) => match &self.keys {
                Some(keys) => repeats(items, keys, path, Consequence::Refused),
                None => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

/// What to write, unless the text is one of the choices.
pub fn choice(text: &str, choices: &[impl AsRef<str>]) -> Option<String> {
    let choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
    if choices.contains(&text) {
        return None;
    }
    let named: Vec<&str> = choices
        .into_iter()
        .filter(|name| !name.is_empty())
        .collect();
    Some(match words::closest(text, named.iter().copied()) {
        Some(near) => near.to_owned(),
        None => format!("one of {}", named.join(", ")),
    })
}

/// The items that agree with an earlier one in `keys`, or in everything if there are no keys.
pub fn repeats(
    items: &[Value],
    keys: &[impl AsRef<str>],
    list: &FieldPath,
    consequence: Consequence,
) -> Vec<Issue> {
    let keys: Vec<&str> = keys.iter().map(AsRef::as_ref).collect();
    let mut firsts: HashMap<Vec<&Value>, usize> = HashMap::new();
    let mut issues = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let identity = match keys.as_slice() {
            [] => vec![item],
            keys => keys.iter().map(|key| &item[*key]).collect(),
        };
        let first = *firsts.entry(identity).or_insert(index);
        if first == index {
            continue;
        }
        let fault = if items[first] == *item {
            Fault::Repeated(consequence)
        } else {
            let keys = keys.join(" and ");
            Fault::broken(
                format!("has the same {keys} as item {first}"),
                format!("Merge the two, or give each its own {keys}."),
                consequence,
            )
        };
        issues.push(Issue::new(list.index(index), fault));
    }
    issues
}

fn is_time(text: &str) -> bool {
    text.contains(['T', 't']) && text.parse::<Timestamp>().is_ok()
}

fn describe(pattern: &str) -> String {
    const DNS_LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    let body = pattern.trim_start_matches('^').trim_end_matches('$');
    let subdomain = format!(r"{DNS_LABEL}(\.{DNS_LABEL})*");
    if body == DNS_LABEL {
        Name::DnsLabel.wanted().into()
    } else if body == subdomain || body == format!("({subdomain})") {
        Name::Subdomain.wanted().into()
    } else if pattern == format!("^{body}") && body.chars().all(|c| c.is_alphabetic() || c == '-') {
        format!("a name that starts with {body}")
    } else {
        format!("a value that matches {pattern}")
    }
}

//! What the API server does to a spec: it fills in defaults, drops unknown fields, refuses bad values.

mod rules;
mod tables;

use serde_json::{Map, Value};

pub use rules::Effect;
pub use tables::{PLACEMENT, REPLICA_SET, TEMPLATE};

use self::rules::Rule;
use super::Release;
use crate::words;

pub enum Type {
    Map(&'static [Field]),
    List(&'static Type),
    /// A map of strings.
    Labels,
    Text(Rule),
    /// An integer or a string.
    Size(Rule),
    Int(i64, i64),
    Bool,
    /// Any object, kept as it is.
    Manifest,
}

pub struct Field {
    name: &'static str,
    of: Type,
    required: bool,
    /// As JSON.
    default: Option<&'static str>,
    since: Release,
}

#[derive(Clone, Debug)]
pub struct Issue {
    pub path: String,
    pub fault: Fault,
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// With the field that was probably meant.
    Unknown(Option<String>),
    /// Known only from this release on.
    TooNew(Release),
    Missing,
    /// A duration beyond what Go can hold.
    Overflow(Effect),
    /// With what it must be.
    WrongType(String),
    Invalid {
        value: String,
        wanted: String,
        effect: Effect,
    },
}

/// Names from older docs and proposals, which are too unlike the real ones to be guessed.
const RENAMED: [(&str, &str); 3] = [
    ("rolloutType", "type"),
    ("timeout", "progressDeadline"),
    ("clusterSelector", "groupClusterSelector"),
];

pub struct Conform {
    pub release: Release,
    /// For objects that a hub has stored: it may know fields that these tables do not.
    pub keep_unknown: bool,
}

impl Conform {
    /// Leaves `value` as a lenient client would get it stored, less any field of the wrong type.
    pub fn apply(&self, of: &Type, value: &mut Value, path: &str) -> Vec<Issue> {
        let mut issues = Vec::new();
        if !self.walk(of, value, path, &[], &mut issues) {
            *value = Value::Object(Map::new());
        }
        issues
    }

    /// Whether the value is of the right type.
    fn walk(
        &self,
        of: &Type,
        value: &mut Value,
        path: &str,
        outer: &[Field],
        issues: &mut Vec<Issue>,
    ) -> bool {
        let mut report = |fault| {
            issues.push(Issue {
                path: path.to_owned(),
                fault,
            })
        };
        match (of, value) {
            (Type::Map(fields), Value::Object(map)) => self.map(fields, map, path, outer, issues),
            (Type::List(item), Value::Array(items)) => {
                let mut indexes = 0..;
                items.retain_mut(|value| {
                    self.walk(
                        item,
                        value,
                        &format!("{path}[{}]", indexes.next().unwrap_or(0)),
                        outer,
                        issues,
                    )
                });
            }
            (Type::Labels, Value::Object(map)) => {
                map.retain(|key, value| {
                    self.walk(
                        &Type::Text(Rule::Any),
                        value,
                        &format!("{path}.{key}"),
                        outer,
                        issues,
                    )
                });
            }
            (Type::Text(rule) | Type::Size(rule), Value::String(text)) => {
                rule.fault(text).into_iter().for_each(report)
            }
            (Type::Size(_), Value::Number(number))
                if number.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) => {}
            (Type::Int(least, most), Value::Number(number)) if number.is_i64() => {
                if number.as_i64().is_some_and(|n| n < *least || n > *most) {
                    let wanted = format!("between {least} and {most}");
                    report(Fault::Invalid {
                        value: number.to_string(),
                        wanted,
                        effect: Effect::Refused,
                    });
                }
            }
            (Type::Bool, Value::Bool(_)) | (Type::Manifest, Value::Object(_)) => {}
            _ => {
                report(Fault::WrongType(of.describe()));
                return false;
            }
        }
        true
    }

    fn map(
        &self,
        fields: &[Field],
        map: &mut Map<String, Value>,
        path: &str,
        outer: &[Field],
        issues: &mut Vec<Issue>,
    ) {
        let mut accounted: Vec<&str> = Vec::new();
        map.retain(|key, value| {
            let path = format!("{path}.{key}");
            if let Some(field) = fields.iter().find(|field| field.name == key) {
                accounted.push(field.name);
                if field.since > self.release {
                    issues.push(Issue {
                        path,
                        fault: Fault::TooNew(field.since),
                    });
                    return false;
                }
                return self.walk(&field.of, value, &path, fields, issues);
            }
            let meant = sibling(fields, key);
            let suggestion = meant
                .map(|field| field.name.to_owned())
                .or_else(|| misplaced(fields, outer, key));
            issues.push(Issue {
                path: path.clone(),
                fault: Fault::Unknown(suggestion),
            });
            // Mending the name should not uncover a new round of errors.
            if let Some(field) = meant {
                accounted.push(field.name);
                self.walk(&field.of, &mut value.clone(), &path, fields, issues);
            }
            self.keep_unknown
        });
        for field in fields.iter().filter(|field| field.since <= self.release) {
            if let Some(default) = field
                .default_value()
                .filter(|_| !map.contains_key(field.name))
            {
                map.insert(field.name.to_owned(), default);
            } else if field.required && !accounted.contains(&field.name) {
                issues.push(Issue {
                    path: format!("{path}.{}", field.name),
                    fault: Fault::Missing,
                });
            }
        }
    }
}

fn sibling<'a>(fields: &'a [Field], key: &str) -> Option<&'a Field> {
    let find = |name: &str| fields.iter().find(|field| field.name == name);
    let renamed = RENAMED
        .iter()
        .find(|(old, _)| old.eq_ignore_ascii_case(key))
        .and_then(|(_, new)| find(new));
    renamed.or_else(|| find(words::closest(key, fields.iter().map(|field| field.name))?))
}

/// A right name at the wrong depth.
fn misplaced(fields: &[Field], outer: &[Field], key: &str) -> Option<String> {
    let holds = |field: &&Field| matches!(field.of, Type::Map(inner) if inner.iter().any(|f| f.name == key));
    let deeper = fields
        .iter()
        .find(holds)
        .map(|field| format!("{}.{key}", field.name));
    deeper.or_else(|| {
        outer
            .iter()
            .any(|field| field.name == key)
            .then(|| format!("{key} one level further out"))
    })
}

impl Field {
    fn default_value(&self) -> Option<Value> {
        let mut value = serde_json::from_str(self.default?).ok()?;
        fill_defaults(&self.of, &mut value);
        Some(value)
    }
}

impl Type {
    fn describe(&self) -> String {
        match self {
            Self::Map(fields) => {
                let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
                format!("a map, with keys from {}", words::list(&names, 4))
            }
            Self::Labels | Self::Manifest => "a map".into(),
            Self::List(_) => "a list".into(),
            Self::Text(_) => "a string".into(),
            Self::Size(_) => "a 32-bit integer or a percentage".into(),
            Self::Int(..) => "an integer".into(),
            Self::Bool => "true or false".into(),
        }
    }
}

/// Adds defaults, and takes nothing away.
pub fn fill_defaults(of: &Type, value: &mut Value) {
    match (of, value) {
        (Type::Map(fields), Value::Object(map)) => {
            for field in *fields {
                match map.get_mut(field.name) {
                    Some(child) => fill_defaults(&field.of, child),
                    None => map.extend(
                        field
                            .default_value()
                            .map(|default| (field.name.to_owned(), default)),
                    ),
                }
            }
        }
        (Type::List(item), Value::Array(items)) => items
            .iter_mut()
            .for_each(|value| fill_defaults(item, value)),
        _ => {}
    }
}

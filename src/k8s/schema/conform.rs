//! Walks a value along its table.

use serde_json::{Map, Value};

use super::table::{Consequence, Fault, Field, Meant, Rule, Type, Version};
use crate::k8s::FieldPath;
use crate::words;

/// A field that does not fit its table.
#[derive(Clone)]
pub struct Issue {
    pub path: FieldPath,
    pub fault: Fault,
}

#[derive(Clone, Copy)]
pub struct Conform {
    pub version: Version,
    /// For objects that a hub has stored: it may know fields that the tables do not.
    pub keeps_unknown: bool,
}

impl Conform {
    /// Leaves `value` as a lenient client would get it stored, less any field of the wrong type.
    pub fn apply(self, of: &'static Type, value: &mut Value, path: &FieldPath) -> Vec<Issue> {
        let mut walk = Walk {
            conform: self,
            issues: Vec::new(),
        };
        if !walk.value(of, value, path, &[]) {
            *value = Value::Object(Map::new());
        }
        walk.issues
    }
}

struct Walk {
    conform: Conform,
    issues: Vec<Issue>,
}

impl Walk {
    fn report(&mut self, path: &FieldPath, fault: Fault) {
        self.issues.push(Issue {
            path: path.clone(),
            fault,
        });
    }

    /// Whether the value is of the right type. `outer` are the fields of the map around it.
    fn value(
        &mut self,
        of: &'static Type,
        value: &mut Value,
        path: &FieldPath,
        outer: &[Field],
    ) -> bool {
        match (of, value) {
            (Type::Map(fields), Value::Object(map)) => self.map(fields, map, path, outer),
            (Type::List(item), Value::Array(items)) => {
                let mut indexes = 0..;
                items.retain_mut(|value| {
                    self.value(item, value, &path.index(indexes.next().unwrap_or(0)), outer)
                });
            }
            (Type::Labels, Value::Object(map)) => {
                map.retain(|key, value| {
                    self.value(&Type::Text(Rule::Any), value, &path.key(key), outer)
                });
            }
            (Type::Text(rule) | Type::Size(rule), Value::String(text)) => {
                if let Some(fault) = rule.fault(text) {
                    self.report(path, fault);
                }
            }
            (Type::Size(_), Value::Number(number))
                if number.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) => {}
            (Type::Int(least, most), Value::Number(number)) if number.is_i64() => {
                if number.as_i64().is_some_and(|n| n < *least || n > *most) {
                    let fault = Fault::Invalid {
                        value: number.to_string(),
                        wanted: format!("between {least} and {most}"),
                        consequence: Consequence::Refused,
                    };
                    self.report(path, fault);
                }
            }
            (Type::Bool, Value::Bool(_)) | (Type::Manifest, Value::Object(_)) => {}
            _ => {
                self.report(path, Fault::WrongType(of));
                return false;
            }
        }
        true
    }

    fn map(
        &mut self,
        fields: &'static [Field],
        map: &mut Map<String, Value>,
        path: &FieldPath,
        outer: &[Field],
    ) {
        let mut accounted: Vec<&str> = Vec::new();
        map.retain(|key, value| {
            let path = path.key(key);
            if let Some(field) = named(fields, key) {
                accounted.push(field.name);
                if let Some(since) = self.too_new(field) {
                    self.report(&path, Fault::TooNew(since));
                    return false;
                }
                return self.value(&field.of, value, &path, fields);
            }
            let sibling = misspelt(fields, key);
            let meant = sibling.map(|field| Meant::Sibling(field.name));
            self.report(
                &path,
                Fault::Unknown(meant.or_else(|| misplaced(fields, outer, key))),
            );
            // Correcting the name should not uncover a new round of errors.
            if let Some(field) = sibling {
                accounted.push(field.name);
                self.value(&field.of, &mut value.clone(), &path, fields);
            }
            self.conform.keeps_unknown
        });
        for field in fields {
            if self.too_new(field).is_some() || map.contains_key(field.name) {
                continue;
            }
            if let Some(default) = field.default_value() {
                map.insert(field.name.to_owned(), default);
            } else if field.is_required && !accounted.contains(&field.name) {
                self.report(&path.key(field.name), Fault::Missing);
            }
        }
    }

    fn too_new(&self, field: &Field) -> Option<Version> {
        field.since.filter(|since| *since > self.conform.version)
    }
}

fn named<'f>(fields: &'f [Field], name: &str) -> Option<&'f Field> {
    fields.iter().find(|field| field.name == name)
}

fn misspelt<'f>(fields: &'f [Field], key: &str) -> Option<&'f Field> {
    let was_called_so = |field: &&Field| {
        field
            .former_name
            .is_some_and(|name| name.eq_ignore_ascii_case(key))
    };
    let renamed = fields.iter().find(was_called_so);
    renamed.or_else(|| {
        named(
            fields,
            words::closest(key, fields.iter().map(|field| field.name))?,
        )
    })
}

/// A right name at the wrong depth.
fn misplaced(fields: &[Field], outer: &[Field], key: &str) -> Option<Meant> {
    let inside = |parent: &Field| match parent.of {
        Type::Map(inner) => Some(Meant::Inside {
            parent: parent.name,
            name: named(inner, key)?.name,
        }),
        _ => None,
    };
    let outside = || Some(Meant::Outside(named(outer, key)?.name));
    fields.iter().find_map(inside).or_else(outside)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::table::{defaulted, field, required};
    use super::*;

    const SETTINGS: Type = Type::Map(&[defaulted("retries", Type::Int(0, 9), "3")]);
    const TABLE: Type = Type::Map(&[
        required("name", Type::Text(Rule::NotEmpty)),
        field("settings", SETTINGS),
        field("fast", Type::Bool).since(Version { major: 1, minor: 2 }),
    ]);

    fn conform(mut value: Value, minor: u32) -> (Value, Vec<Issue>) {
        let version = Version { major: 1, minor };
        let issues = Conform {
            version,
            keeps_unknown: false,
        }
        .apply(&TABLE, &mut value, &"spec".into());
        (value, issues)
    }

    #[test]
    fn defaults_are_filled_in_and_newer_fields_dropped() {
        let written = json!({"name": "a", "settings": {}, "fast": true});
        let (stored, issues) = conform(written.clone(), 1);
        assert_eq!(stored, json!({"name": "a", "settings": {"retries": 3}}));
        assert!(matches!(
            issues.as_slice(),
            [Issue {
                fault: Fault::TooNew(_),
                ..
            }]
        ));
        assert!(conform(written, 2).1.is_empty());
    }

    #[test]
    fn an_unknown_field_says_which_was_meant() {
        let (_, issues) = conform(
            json!({"nmae": "a", "retries": 1, "settings": {"fast": true}}),
            2,
        );
        let meant = |issue: &Issue| match &issue.fault {
            Fault::Unknown(meant) => (issue.path.to_string(), meant.clone()),
            _ => (issue.path.to_string(), None),
        };
        assert_eq!(
            issues.iter().map(meant).collect::<Vec<_>>(),
            [
                ("spec.nmae".into(), Some(Meant::Sibling("name"))),
                (
                    "spec.retries".into(),
                    Some(Meant::Inside {
                        parent: "settings",
                        name: "retries"
                    })
                ),
                ("spec.settings.fast".into(), Some(Meant::Outside("fast"))),
            ]
        );
    }
}

//! Walks a value along its table.

use serde_json::{Map, Value};

use super::meant::{self, Meant, Scope};
use super::table::{Change, Node, Shape, Table, Version};
use super::{Correction, Fault, Issue, correction, metadata};
use crate::k8s::FieldPath;

/// The search for a field's home is spared once an object has this many faults.
const MOST_GUESSES: usize = 200;

#[derive(Clone, Copy)]
pub struct Conform {
    pub version: Version,
    /// For objects that a hub has stored: it may know fields that the tables do not, and it has
    /// applied its own patterns, sizes and rules.
    pub keeps_unknown: bool,
}

impl Conform {
    /// Leaves `value` as a lenient client would get it stored, less any field of the wrong type.
    pub fn apply(self, table: &'static Table, value: &mut Value, path: &FieldPath) -> Vec<Issue> {
        let mut walk = Walk {
            conform: self,
            scopes: Vec::new(),
            issues: Vec::new(),
        };
        if let Some(root) = table.root()
            && !walk.value(&root.of, value, path)
        {
            *value = Value::Object(Map::new());
        }
        correction::drop_rivals(&mut walk.issues);
        walk.issues
    }
}

struct Walk {
    conform: Conform,
    scopes: Vec<Scope>,
    issues: Vec<Issue>,
}

impl Walk {
    fn report(&mut self, path: &FieldPath, fault: Fault) {
        self.issues.push(Issue::new(path, fault));
    }

    fn report_value(&mut self, node: &Node, value: &Value, path: &FieldPath, fault: Fault) {
        let fits = |value: &Value| node.takes(value) && self.scalar_fault(node, value).is_none();
        let right = correction::of_value(value, path, &fault, fits);
        let issue = Issue::new(path, fault).corrected(right.map(Correction::Value));
        self.issues.push(issue);
    }

    /// Whether the value is of the right type.
    fn value(&mut self, node: &'static Node, value: &mut Value, path: &FieldPath) -> bool {
        // Nulls are left only in a manifest's metadata, where they stand for an empty value.
        if value.is_null() {
            return true;
        }
        if !node.takes(value) {
            self.report_value(node, value, path, Fault::WrongType(node));
            return false;
        }
        let earlier = self.issues.len();
        match (&node.shape, &mut *value) {
            (Shape::Map(_), Value::Object(map)) => self.map(node, map, path),
            (Shape::List(item), Value::Array(items)) => {
                let mut indexes = 0..;
                items.retain_mut(|value| {
                    self.value(item, value, &path.index(indexes.next().unwrap_or(0)))
                });
            }
            (Shape::Dictionary(item), Value::Object(map)) => {
                map.retain(|key, value| self.value(item, value, &path.key(key)));
            }
            (Shape::Manifest, manifest) if !self.conform.keeps_unknown => {
                self.issues.extend(metadata::of_manifest(manifest, path));
            }
            (Shape::Manifest | Shape::Open | Shape::Any, _) => {}
            (_, scalar) => {
                if let Some(fault) = self.scalar_fault(node, scalar) {
                    self.report_value(node, scalar, path, fault);
                }
                return true;
            }
        }
        if !self.conform.keeps_unknown {
            self.whole(node, value, path, earlier);
        }
        true
    }

    fn scalar_fault(&self, node: &Node, value: &Value) -> Option<Fault> {
        let by_hand = node.changes.iter().find_map(|change| match change {
            Change::Check(check) => check(value),
            _ => None,
        });
        let by_crd = || {
            let text = value.as_str().filter(|_| !self.conform.keeps_unknown);
            let range = node.limits.range_fault(&node.shape, value);
            range.or_else(|| node.limits.form_fault(&node.shape, text?))
        };
        match by_hand {
            Some(fault) if fault.refuses() => Some(fault),
            stored_anyway => by_crd().or(stored_anyway),
        }
    }

    /// The issues from `earlier` on lie inside the value. Rules would only echo them.
    fn whole(&mut self, node: &Node, value: &Value, path: &FieldPath, earlier: usize) {
        let is_refused = |issues: &[Issue]| issues[earlier..].iter().any(|i| i.fault.refuses());
        if is_refused(&self.issues) {
            return;
        }
        if self.issues.len() == earlier || value.is_array() {
            self.issues.extend(node.limits.issues(value, path));
        }
        if is_refused(&self.issues) {
            return;
        }
        for change in &node.changes {
            if let Change::Rule(rule) = change {
                self.issues.extend(rule(value, path));
            }
        }
    }

    fn map(&mut self, node: &'static Node, map: &mut Map<String, Value>, path: &FieldPath) {
        let version = self.conform.version;
        let names = node.fields().iter().map(|field| field.name);
        let mut accounted: Vec<&str> = names.filter(|name| map.contains_key(*name)).collect();
        self.scopes.push(Scope {
            node,
            path: path.clone(),
            r#type: map.get("type").and_then(Value::as_str).map(str::to_owned),
            keys: accounted.clone(),
        });
        let has_unknown = map.len() > accounted.len() && !self.conform.keeps_unknown;
        let written = has_unknown.then(|| map.clone());
        map.retain(|key, value| {
            let path = path.key(key);
            let Some(field) = node.field(key) else {
                accounted.extend(self.unknown(node, key, value, &path, written.as_ref()));
                return self.conform.keeps_unknown;
            };
            if let Some(since) = field.too_new_for(version) {
                self.report(&path, Fault::TooNew(since));
                return false;
            }
            self.value(&field.of, value, &path)
        });
        self.scopes.pop();
        for field in node.fields() {
            if field.too_new_for(version).is_some() || map.contains_key(field.name) {
                continue;
            }
            if let Some(default) = field.default_value() {
                map.insert(field.name.to_owned(), default);
            } else if field.is_required_in(version) && !accounted.contains(&field.name) {
                self.report(&path.key(field.name), Fault::Missing);
            }
        }
    }

    /// Gives the field of `node` that it stands for, if it is only misspelt.
    fn unknown(
        &mut self,
        node: &'static Node,
        key: &str,
        value: &Value,
        path: &FieldPath,
        written: Option<&Map<String, Value>>,
    ) -> Option<&'static str> {
        let guesses = self.issues.len() < MOST_GUESSES;
        let meant = guesses
            .then(|| meant::find(&self.scopes, key, value))
            .flatten();
        let sibling = match meant {
            Some(Meant::Sibling(name)) => node.field(name),
            _ => None,
        };
        let known = node.fields().iter().map(|field| field.name).collect();
        let correction = meant.as_ref().zip(written).and_then(|(meant, written)| {
            let home = correction::of_key(&self.scopes, written, key, meant)?;
            self.settles(&home, value).then_some(home.correction)
        });
        let issue = Issue::new(path, Fault::Unknown { meant, known });
        self.issues.push(issue.corrected(correction));
        // Correcting the name should not uncover a new round of errors.
        let field = sibling?;
        self.value(&field.of, &mut value.clone(), path);
        Some(field.name)
    }

    /// kubectl refuses an unknown field. Under its right name, a bad value could be stored and do
    /// harm, and one of another type suggests that something else was meant.
    fn settles(&self, home: &correction::Home, value: &Value) -> bool {
        let mut trial = Self {
            conform: self.conform,
            scopes: Vec::new(),
            issues: Vec::new(),
        };
        let path = FieldPath::default().key(home.field.name);
        trial.value(&home.field.of, &mut value.clone(), &path);
        let is_harmless = |issue: &Issue| match issue.fault {
            _ if issue.correction.is_some() => true,
            Fault::WrongType(_) if issue.path == path => home.is_certain,
            _ => issue.fault.refuses() || issue.fault.consequence().is_none(),
        };
        home.field.too_new_for(self.conform.version).is_none()
            && trial.issues.iter().all(is_harmless)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TEXT: &str = r#"spec map
  fast bool
  name string {"required":true,"minLength":1}
  ports list {"keys":["port"]}
    - map
      port int32
      probe map
        timeout string
  settings map
    retries int32 {"default":3,"minimum":0,"maximum":9}
"#;
    static TABLE: Table = Table::new(
        TEXT,
        &[("fast", Change::Since(Version { major: 1, minor: 2 }))],
    );

    fn conform(mut value: Value, minor: u32) -> (Value, Vec<Issue>) {
        let conform = Conform {
            version: Version { major: 1, minor },
            keeps_unknown: false,
        };
        let issues = conform.apply(&TABLE, &mut value, &"spec".into());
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
        let settings = json!({"fast": true, "timeout": "1s"});
        let (_, issues) = conform(json!({"nmae": "a", "retries": 1, "settings": settings}), 2);
        let meant = |issue: &Issue| match &issue.fault {
            Fault::Unknown {
                meant: Some(meant), ..
            } => format!("{}: {meant}", issue.path),
            _ => issue.path.to_string(),
        };
        assert_eq!(
            issues.iter().map(meant).collect::<Vec<_>>(),
            [
                "spec.nmae: name",
                "spec.retries: settings.retries",
                "spec.settings.fast: fast one level higher",
                "spec.settings.timeout: spec.ports[].probe.timeout",
            ]
        );
    }

    #[test]
    fn only_an_exact_repeat_may_simply_go() {
        let ports = json!([{"port": 1}, {"port": 1}, {"port": 1, "probe": {}}]);
        let (_, issues) = conform(json!({"name": "a", "ports": ports}), 2);
        let faults: Vec<&Fault> = issues.iter().map(|issue| &issue.fault).collect();
        assert!(matches!(
            faults.as_slice(),
            [Fault::Repeated(_), Fault::Broken { .. }]
        ));
    }
}

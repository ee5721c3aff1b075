//! Walks a value along its table.

use serde_json::{Map, Value};

use super::meant::{self, Scope};
use super::node::{Change, Node, Shape};
use super::{Correction, Fault, Issue, Meant, Table, Version, correction};
use crate::k8s::FieldPath;

/// The search for a field's home is spared once an object has this many faults.
const MOST_GUESSES: usize = 200;

/// Judges a Kubernetes object inside a spec. That takes a walk of its own, so it is passed in.
type OfManifest = fn(&Value, &FieldPath) -> Vec<Issue>;

pub struct Walk {
    version: Version,
    keeps_unknown: bool,
    of_manifest: OfManifest,
    scopes: Vec<Scope>,
    issues: Vec<Issue>,
}

impl Walk {
    pub fn new(version: Version, keeps_unknown: bool, of_manifest: OfManifest) -> Self {
        Self {
            version,
            keeps_unknown,
            of_manifest,
            scopes: Vec::new(),
            issues: Vec::new(),
        }
    }

    pub fn run(mut self, table: &'static Table, value: &mut Value, path: &FieldPath) -> Vec<Issue> {
        if let Some(root) = table.root()
            && !self.value(&root.of, value, path)
        {
            *value = Value::Object(Map::new());
        }
        correction::drop_rivals(&mut self.issues);
        self.issues
    }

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
            self.report_value(node, value, path, node.wrong_type());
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
            (Shape::Manifest, manifest) if !self.keeps_unknown => {
                self.issues.extend((self.of_manifest)(manifest, path));
            }
            (Shape::Manifest | Shape::Open | Shape::Any, _) => {}
            (_, scalar) => {
                if let Some(fault) = self.scalar_fault(node, scalar) {
                    self.report_value(node, scalar, path, fault);
                }
                return true;
            }
        }
        if !self.keeps_unknown {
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
            let text = value.as_str().filter(|_| !self.keeps_unknown);
            let range = node.limits.range_fault(value);
            range.or_else(|| node.limits.form_fault(text?))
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
        let version = self.version;
        let names = node.fields().iter().map(|field| field.name);
        let mut accounted: Vec<&str> = names.filter(|name| map.contains_key(*name)).collect();
        self.scopes.push(Scope {
            node,
            path: path.clone(),
            r#type: map.get("type").and_then(Value::as_str).map(str::to_owned),
            keys: accounted.clone(),
        });
        let has_unknown = map.len() > accounted.len() && !self.keeps_unknown;
        let written = has_unknown.then(|| map.clone());
        map.retain(|key, value| {
            let path = path.key(key);
            let Some(field) = node.field(key) else {
                accounted.extend(self.unknown(node, key, value, &path, written.as_ref()));
                return self.keeps_unknown;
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
        let mut trial = Self::new(self.version, self.keeps_unknown, self.of_manifest);
        let path = FieldPath::default().key(home.field.name);
        trial.value(&home.field.of, &mut value.clone(), &path);
        let is_harmless = |issue: &Issue| match issue.fault {
            _ if issue.correction.is_some() => true,
            Fault::WrongType { .. } if issue.path == path => home.is_certain,
            _ => issue.fault.refuses() || issue.fault.consequence().is_none(),
        };
        home.field.too_new_for(self.version).is_none() && trial.issues.iter().all(is_harmless)
    }
}

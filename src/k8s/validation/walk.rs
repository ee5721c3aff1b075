//! Walks an object along its types, and runs each type's rules.

use std::collections::HashSet;

use base64::Engine as _;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use serde_json::Value;

use super::types::{Field, TYPES, Type};
use super::{Flaw, Outcome, Request, entries, forms, is_set, is_stand_in, items, text};
use super::{objects, pods, workloads};
use crate::k8s::FieldPath;
use crate::words;

/// As lenient as Go's.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    PAD.with_decode_allow_trailing_bits(true),
);

/// Collects the flaws in and below one map.
pub struct Check<'a> {
    path: &'a FieldPath,
    walk: &'a mut Walk,
}

struct Walk {
    request: Request,
    flaws: Vec<Flaw>,
    /// How many of the flaws are not `Dropped`.
    refusals: usize,
}

pub fn object(of: &Type, manifest: &Value, request: Request) -> Vec<Flaw> {
    let mut walk = Walk {
        request,
        flaws: Vec::new(),
        refusals: 0,
    };
    let root = FieldPath::default();
    walk.map(of, manifest, &root);
    let metadata = &manifest["metadata"];
    if let Some(wanted) = objects::name_fault(manifest) {
        walk.refuse("metadata.name".into(), format!("must be {wanted}"));
    }
    let (outcome, of_a_dump) = match request {
        Request::Plain => (Outcome::NotCreated, &["resourceVersion"][..]),
        Request::ServerSideApply => (Outcome::Refused, &["resourceVersion", "managedFields"][..]),
    };
    for key in of_a_dump {
        if is_set(&metadata[key]) && metadata[key] != "0" {
            let problem = "belongs to a stored object, and must be left out";
            walk.add(root.key("metadata").key(key), problem.into(), outcome);
        }
    }
    walk.flaws
}

impl Check<'_> {
    pub fn refuse_if(&mut self, is_wrong: bool, field: impl Into<FieldPath>, problem: &str) {
        if is_wrong {
            self.walk.refuse(self.path.join(field), problem.into());
        }
    }

    /// Exactly one of the space-separated `fields` must be set.
    pub fn one_of(&mut self, map: &Value, fields: &str) {
        let fields = Vec::from_iter(fields.split(' '));
        if fields.iter().filter(|it| is_set(&map[**it])).count() != 1 {
            let problem = format!("must have exactly one of {}", fields.join(", "));
            self.walk.refuse(self.path.clone(), problem);
        }
    }

    /// No two items of the list may agree in all of the comma-separated `keys`.
    pub fn distinct(&mut self, map: &Value, list: &str, keys: &str) {
        let mut seen = HashSet::new();
        for (index, item) in items(&map[list]).iter().enumerate() {
            let value = |key| match &item[key] {
                it if is_set(it) => it.to_string(),
                _ if key == "protocol" => "\"TCP\"".into(),
                _ => String::new(),
            };
            let identity = Vec::from_iter(keys.split(',').map(value));
            if !identity[0].is_empty() && !seen.insert(identity) {
                let problem = format!("has the {} of an earlier item", keys.replace(',', " and "));
                self.walk.refuse(self.path.key(list).index(index), problem);
            }
        }
    }
}

impl Walk {
    fn add(&mut self, path: FieldPath, problem: String, outcome: Outcome) {
        self.refusals += usize::from(outcome != Outcome::Dropped);
        self.flaws.push(Flaw {
            path,
            problem,
            outcome,
        });
    }

    fn refuse(&mut self, path: FieldPath, problem: String) {
        self.add(path, problem, Outcome::Refused);
    }

    fn map(&mut self, of: &Type, map: &Value, path: &FieldPath) {
        let earlier = self.refusals;
        for (key, value) in entries(map) {
            if !of.fields.contains_key(key.as_str()) && !value.is_null() && !is_stand_in(key) {
                self.unknown(of, key, path);
            }
        }
        for (key, field) in &of.fields {
            // The hub has judged the manifest's own metadata.
            if !(*key == "metadata" && path.segments().is_empty()) {
                self.field(field, &map[key], path, key);
            }
        }
        // Rules would only echo what is wrong further in.
        if self.refusals > earlier {
            return;
        }
        let applies = self.request == Request::ServerSideApply;
        let mut check = Check { path, walk: self };
        for rules in [pods::rules, workloads::rules, objects::rules] {
            rules(of.name, map, &mut check);
        }
        if applies && check.walk.refusals == earlier {
            for (key, field) in &of.fields {
                field.keys.inspect(|keys| check.distinct(map, key, keys));
            }
        }
    }

    fn unknown(&mut self, of: &Type, key: &str, path: &FieldPath) {
        let problem = match words::closest(key, of.fields.keys().copied()) {
            Some(meant) => format!("is not a field, though {meant} is"),
            None => "is not a field".into(),
        };
        let outcome = match self.request {
            Request::Plain => Outcome::Dropped,
            Request::ServerSideApply => Outcome::Refused,
        };
        self.add(path.key(key), problem, outcome);
    }

    fn field(&mut self, field: &Field, value: &Value, parent: &FieldPath, key: &str) {
        if value.is_null() && !field.is_required {
            return;
        }
        let (path, earlier) = (parent.key(key), self.refusals);
        self.value(field.shape, value, &path);
        if self.refusals > earlier {
            return;
        }
        if is_set(value) {
            for (path, problem) in field.form.iter().flat_map(|it| it.faults(value, &path)) {
                self.refuse(path, problem);
            }
            return;
        }
        // A number that is left out is 0, and a boolean is false.
        let is_missed = match field.shape {
            "boolean" => false,
            "int32" | "int64" => field.form.is_some_and(|it| it.wanted(&0.into()).is_some()),
            _ => true,
        };
        if field.is_required && is_missed {
            self.refuse(path, "is required".into());
        }
    }

    fn value(&mut self, shape: &str, value: &Value, path: &FieldPath) {
        if value.is_null() || is_stand_in(text(value)) {
            return;
        }
        if let (Some(shape), Value::Array(items)) = (shape.strip_prefix("[]"), value) {
            for (index, item) in items.iter().enumerate() {
                self.value(shape, item, &path.index(index));
            }
        } else if let (Some(shape), Value::Object(map)) = (shape.strip_prefix("{}"), value) {
            for (key, item) in map {
                self.value(shape, item, &path.key(key));
            }
        } else if let Some(of) = TYPES.get(shape).filter(|_| value.is_object()) {
            self.map(of, value, path);
        } else if let Some(wanted) = misfit(shape, value) {
            self.refuse(path.clone(), format!("must be {wanted}"));
        }
    }
}

/// What the shape wants, unless the value is a scalar of that sort.
fn misfit(shape: &str, value: &Value) -> Option<String> {
    let is_whole =
        |most: f64| (value.as_f64()).is_some_and(|n| n.fract() == 0.0 && n.abs() <= most);
    let is_int32 = is_whole(i32::MAX.into());
    let (fits, wanted) = match shape {
        "any" => return None,
        "string" if value.is_array() || value.is_object() => (false, "a string"),
        "string" => (value.is_string(), "a string, so it needs quotes"),
        "boolean" => (value.is_boolean(), "true or false, without quotes"),
        "int32" => (is_int32, "a 32-bit integer, without quotes"),
        "int64" => (is_whole(i64::MAX as f64), "an integer, without quotes"),
        "number" => (value.is_number(), "a number"),
        "size" => (is_int32 || value.is_string(), "an integer or a string"),
        "quantity" => (
            forms::amount(value).is_some(),
            "a quantity, such as 500m or 2Gi",
        ),
        "byte" => {
            let decodes = |text: &str| BASE64.decode(text.replace(['\r', '\n'], "")).is_ok();
            (value.as_str().is_some_and(decodes), "base64")
        }
        _ if shape.starts_with('|') => {
            // The first choice is the empty string, for which there is a default.
            let is_choice = shape.split('|').any(|choice| value == choice);
            let choices = || Vec::from_iter(shape.split('|').skip(1));
            return (!is_choice).then(|| format!("one of {}", choices().join(", ")));
        }
        _ if shape.starts_with("[]") => (false, "a list"),
        _ => (false, "a map"),
    };
    (!fits).then(|| wanted.into())
}

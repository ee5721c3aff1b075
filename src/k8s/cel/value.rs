//! Turns JSON into the interpreter's values.

use std::collections::HashMap;

use kube_cel::cel::Value;
use serde_json::{Value as Json, json};

use super::reads::Reads;

pub struct Variable {
    pub name: &'static str,
    /// As the environment declares it, such as `dyn` or `map(string, dyn)`.
    pub of_type: &'static str,
    /// The paths of the structs that Go writes even when they are empty.
    pub always_present: &'static [&'static [&'static str]],
}

/// As much of the variable as the expression reads.
pub fn of_variable(variable: &Variable, json: &str, reads: &Reads) -> Value {
    let Some(reads) = reads.field(variable.name) else {
        return Value::Null;
    };
    let mut json = reads.decode(json);
    for path in variable.always_present {
        add_empty_maps(&mut json, path);
    }
    of_json(json)
}

fn add_empty_maps(mut json: &mut Json, path: &[&str]) {
    for key in path {
        let Json::Object(fields) = json else { return };
        json = fields.entry(*key).or_insert_with(|| json!({}));
    }
}

/// A number is an `int` if it is written as one and fits, and else a `double`.
pub fn of_json(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Value::Int(whole),
            None => Value::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => text.into(),
        Json::Array(items) => Vec::from_iter(items.into_iter().map(of_json)).into(),
        Json::Object(fields) => {
            let entries = fields.into_iter().map(|(key, value)| (key, of_json(value)));
            entries.collect::<HashMap<_, _>>().into()
        }
    }
}

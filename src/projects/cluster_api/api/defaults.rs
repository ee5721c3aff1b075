//! What the hub adds to a manifest, or drops from it, so that the difference is not taken for an edit.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::conversion::{each_part, round_trip};
use super::fields::{list, text};
use crate::k8s::{each, retain};

pub fn of_cluster(spec: &mut Value) {
    let Some(topology) = spec.get_mut("topology") else {
        return;
    };
    if let Some(Value::String(version)) = topology.get_mut("version")
        && version.starts_with(|first: char| first.is_ascii_digit())
    {
        version.insert(0, 'v');
    }
    // v1beta2 refuses the empty values that v1beta1 takes and does not store.
    if topology.get("class").is_none() {
        return;
    }
    each_part(topology, |part| {
        round_trip(part);
        drop_empty(part, &["metadata", "variables"]);
    });
    drop_empty(topology, &["controlPlane", "workers", "variables"]);
    if let Some(fields) = spec.as_object_mut() {
        fields.retain(|key, value| key != "paused" || *value != false);
    }
}

pub fn of_class(spec: &mut Value) {
    retain(spec, "/infrastructure/ref", &["apiVersion", "kind", "name"]);
    each_part(spec, |part| {
        round_trip(part);
        drop_empty(part, &["metadata"]);
        (part.get_mut("template").into_iter()).for_each(|it| drop_empty(it, &["metadata"]));
    });
    each(spec, "/variables").for_each(|variable| drop_empty(variable, &["metadata"]));
}

fn drop_empty(holder: &mut Value, keys: &[&str]) {
    let is_bare = |value: &Value| {
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
    };
    let Some(fields) = holder.as_object_mut() else {
        return;
    };
    fields.retain(|key, value| {
        if !keys.contains(&key.as_str()) {
            return true;
        }
        if let Some(inner) = value.as_object_mut() {
            inner.retain(|_, value| !is_bare(value));
        }
        !is_bare(value)
    });
}

/// Gives both forms of a Cluster the defaults of their class's variables.
pub fn of_variables(before: &mut Value, after: &mut Value, class: &Value) {
    let schemas = schemas(class);
    for cluster in [&mut *before, &mut *after] {
        if let Some(topology) = cluster.pointer_mut("/spec/topology") {
            fill_topology(topology, &schemas);
        }
    }
    // The variables' order means nothing, and depends on when each default was added.
    const VARIABLES: &str = "/spec/topology/variables";
    let places = list(after, VARIABLES).enumerate();
    let places: HashMap<&Value, usize> = places.map(|(place, it)| (&it["name"], place)).collect();
    if let Some(Value::Array(variables)) = before.pointer_mut(VARIABLES) {
        variables.sort_by_key(|variable| places.get(&variable["name"]).copied());
    }
}

/// A class's status has the variables of external patches too. A class that no hub has seen has only a spec.
fn schemas(class: &Value) -> Vec<(&str, &Value)> {
    let (variables, schema) = match class.pointer("/status/variables") {
        Some(_) => ("/status/variables", "/definitions/0/schema/openAPIV3Schema"),
        None => ("/spec/variables", "/schema/openAPIV3Schema"),
    };
    list(class, variables)
        .filter_map(|variable| Some((text(variable, "/name")?, variable.pointer(schema)?)))
        .collect()
}

fn fill_topology(topology: &mut Value, schemas: &[(&str, &Value)]) {
    let given: HashSet<&str> = list(topology, "/variables")
        .filter_map(|it| text(it, "/name"))
        .collect();
    let left_out = schemas.iter().filter(|(name, _)| !given.contains(name));
    let added: Vec<Value> = left_out
        .filter_map(|(name, schema)| Some(json!({"name": name, "value": schema.get("default")?})))
        .collect();
    if let Some(fields) = topology.as_object_mut().filter(|_| !added.is_empty())
        && let Value::Array(variables) = fields.entry("variables").or_insert(json!([]))
    {
        variables.extend(added);
    }
    let by_name: HashMap<&str, &Value> = schemas.iter().copied().collect();
    let fill_variable = |variable: &mut Value| {
        let schema = text(variable, "/name").and_then(|name| by_name.get(name).copied());
        if let Some((value, schema)) = variable.get_mut("value").zip(schema) {
            fill(value, schema);
        }
    };
    each(topology, "/variables").for_each(fill_variable);
    each_part(topology, |part| {
        each(part, "/variables/overrides").for_each(fill_variable)
    });
}

/// Adds defaults only inside what is there, as the API server does for a custom resource.
fn fill(value: &mut Value, schema: &Value) {
    match value {
        Value::Object(fields) => {
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                if let Some(default) = property.get("default") {
                    fields.entry(key).or_insert_with(|| default.clone());
                }
            }
            for (key, child) in fields {
                let property = schema["properties"].get(key);
                fill(child, property.unwrap_or(&schema["additionalProperties"]));
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| fill(item, &schema["items"])),
        _ => {}
    }
}

//! The variables of an add-on that its template puts into a Secret.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::k8s::secret::{VARIABLES, digest};
use crate::k8s::{Object, Store};

/// How often each `{{NAME}}` stands in the value.
pub fn placeholders(value: &Value) -> BTreeMap<String, usize> {
    let text = value.to_string();
    let mut counts = BTreeMap::<String, usize>::new();
    for (name, _) in text.split("{{").filter_map(|it| it.split_once("}}")) {
        *counts.entry(name.trim().to_owned()).or_default() += 1;
    }
    counts
}

/// Templates that are already sealed tell of none.
pub fn secret_variables(store: &Store) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let specs = store.objects().filter(|it| it.kind.is_on_request);
    for spec in specs.filter_map(|it| it.spec.as_ref().filter(|it| it.contains("{{"))) {
        let spec: Value = serde_json::from_str(spec).unwrap_or_default();
        let public = placeholders(&digest::masked(&spec));
        let all = placeholders(&spec).into_iter();
        names.extend(
            all.filter(|(name, count)| public.get(name) != Some(count))
                .map(|it| it.0),
        );
    }
    names
}

/// Puts a digest in place of the value of each variable in the spec that is to be hidden.
pub fn mask_variables(spec: &mut Value, salt: &str, is_hidden: impl Fn(&str) -> bool) {
    let variables = spec.get_mut(VARIABLES).and_then(Value::as_array_mut);
    for variable in variables.into_iter().flatten() {
        let is_hidden = variable["name"].as_str().is_some_and(&is_hidden);
        if let Some(value) = variable.get_mut("value").filter(|_| is_hidden) {
            digest::seal_one(value, salt);
        }
    }
}

pub fn seal_variables(store: &mut Store, salt: &str, names: &BTreeSet<String>) {
    if names.is_empty() {
        return;
    }
    store.rewrite(|object| {
        let spec = object.spec.as_ref().filter(|it| it.contains(VARIABLES))?;
        let mut spec: Value = serde_json::from_str(spec).ok()?;
        mask_variables(&mut spec, salt, |name| names.contains(name));
        Some(Object {
            spec: Some(spec.to_string().into()),
            ..object.clone()
        })
    });
}

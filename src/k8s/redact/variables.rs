//! The variables of an add-on that its template puts into a Secret, or uses as a credential.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::k8s::secret::{VARIABLES, credential, digest};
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
        names.extend(used_as_credentials(&spec));
        let public = placeholders(&digest::masked(&spec));
        let all = placeholders(&spec).into_iter();
        names.extend(
            all.filter(|(name, count)| public.get(name) != Some(count))
                .map(|it| it.0),
        );
    }
    names
}

/// Fills each variable in with a value that tells its name, and sees which would be hidden.
fn used_as_credentials(spec: &Value) -> Vec<String> {
    const EDGE: &str = "Mwrs0Variable";
    let json = spec.to_string();
    let mut pieces = json.split("{{");
    let first = pieces.next().unwrap_or_default().to_owned();
    let filled = pieces.fold(first, |text, piece| {
        text + EDGE + &piece.replacen("}}", EDGE, 1)
    });
    let mut names = Vec::new();
    credential::replace(
        &mut serde_json::from_str(&filled).unwrap_or_default(),
        &mut |value| {
            names.extend(
                value
                    .split(EDGE)
                    .skip(1)
                    .step_by(2)
                    .map(|it| it.trim().to_owned()),
            );
            String::new()
        },
    );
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

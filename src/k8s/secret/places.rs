//! Each string of an object, with what it is called there.

use serde_json::{Map, Value};

use super::{is_digest, marker};

/// Models match and run these, so that hiding a part of one would change a prediction.
fn is_structural(key: &str) -> bool {
    matches!(
        key,
        "apiVersion"
            | "kind"
            | "name"
            | "namespace"
            | "uid"
            | "labels"
            | "matchLabels"
            | "matchExpressions"
            | "selector"
            | "nodeSelector"
            | "celExpressions"
            | "ownerReferences"
            | "finalizers"
            | "version"
            | "image"
            | "clusterClaims"
            | "taints"
            | "tolerations"
            | "open-cluster-management.io/config-spec-hash"
    )
}

#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    /// The kind and name of the innermost manifest.
    pub manifest: &'a str,
    /// Its key, the name that it is the value of, or the flag before it.
    pub name: &'a str,
    pub is_structural: bool,
    /// Whether it is the value of a variable, or an entry of a ConfigMap.
    pub is_setting: bool,
    /// The items of a list share their address.
    pub is_item: bool,
}

impl Place<'_> {
    /// What finds the same field in another copy of the manifest, whatever wraps it.
    pub fn address(&self) -> String {
        format!("{} {}", self.manifest, self.name)
    }
}

type Visitor<'v> = dyn FnMut(&mut String, &Place<'_>) + 'v;

pub fn visit(value: &mut Value, found: &mut Visitor<'_>) {
    visit_at(value, Place::default(), found);
}

/// A number is visited as text, and is a number again once its marker is gone.
pub fn visit_at(value: &mut Value, place: Place<'_>, found: &mut Visitor<'_>) {
    match value {
        Value::String(text) if marker::is_number(text) => {
            text.truncate(text.len() - marker::NUMBER.len());
            found(text, &place);
            *value = (text.parse().map(Value::Number))
                .unwrap_or_else(|_| format!("{text}{}", marker::NUMBER).into());
        }
        Value::String(text) => found(text, &place),
        Value::Number(number)
            if number.as_u64().is_some_and(|it| it > 999)
                && super::named::is_credential(place.name, &number.to_string()) =>
        {
            let mut text = number.to_string();
            found(&mut text, &place);
            if marker::is_in(&text) {
                *value = (text + marker::NUMBER).into();
            }
        }
        Value::Array(items) => {
            let mut flag: Option<String> = None;
            for item in items {
                let own = item.as_str().filter(|it| it.starts_with('-'));
                let name = flag.take().filter(|_| own.is_none());
                flag = own.filter(|it| !it.contains(['=', ' '])).map(Into::into);
                let is_item = !name.as_ref().is_some_and(|it| it.starts_with("--"));
                let name = name.as_deref().unwrap_or(place.name);
                visit_at(
                    item,
                    Place {
                        name,
                        is_item,
                        ..place
                    },
                    found,
                );
            }
        }
        Value::Object(fields) => visit_fields(fields, place, found),
        _ => {}
    }
}

fn visit_fields(fields: &mut Map<String, Value>, outer: Place<'_>, found: &mut Visitor<'_>) {
    let text = |key: &str| fields.get(key)?.as_str();
    let name = fields.get("metadata").and_then(|it| it["name"].as_str());
    let manifest = (text("kind").zip(name)).map(|(kind, name)| format!("{kind} {name}"));
    let manifest = manifest.as_deref().unwrap_or(outer.manifest);
    // A variable, a header or a patch says beside its value what that is.
    let label = ["name", "key", "path"].into_iter().find_map(text);
    let label = label.unwrap_or(outer.name).to_owned();
    let is_data = matches!(outer.name, "data" | "binaryData");
    for (key, child) in fields.iter_mut() {
        let place = Place {
            manifest,
            name: if matches!(key.as_str(), "value" | "values" | "default") {
                &label
            } else {
                key
            },
            is_setting: is_data || key == "value",
            is_item: false,
            is_structural: outer.is_structural
                || (!is_data && is_structural(key) && (key != "image" || child.is_string())),
        };
        visit_at(child, place, found);
    }
    // A slip can make a Secret's value a key.
    if fields.keys().any(|key| is_digest(key)) {
        for (mut key, child) in std::mem::take(fields) {
            if is_digest(&key) {
                found(&mut key, &Place { manifest, ..outer });
            }
            fields.insert(key, child);
        }
    }
}

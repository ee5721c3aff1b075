//! What a merge's files leave out, where nothing tells whether they once set it.

use std::collections::HashMap;

use serde_json::Value;

use super::{Merge, Models};
use crate::controller::Claims;
use crate::k8s::{FieldPath, Object};
use crate::words;

/// Each field with the title of its object.
pub fn of(models: &Models, merge: &Merge) -> Vec<String> {
    let mut is_read = HashMap::new();
    let mut kept = Vec::new();
    for new in merge.incoming.objects().filter(|new| !new.stored) {
        let versions = merge
            .before
            .version_of(new)
            .zip(merge.after.version_of(new));
        let Some((old, after)) = versions else {
            continue;
        };
        let has_record = (old.authored.as_ref()).is_some_and(|authored| authored.applied.is_some());
        if has_record || merge.previous.version_of(new).is_some() {
            continue;
        }
        let claims = models.readers(new.kind).next().map(|it| it.about().claims);
        for (key, value) in (after.labels.iter()).filter(|(key, _)| new.label(key).is_none()) {
            let mut implicit = claims.into_iter().flat_map(|it| it.implicit_labels);
            if implicit.any(|(own, default)| own == key && default != value)
                || *is_read
                    .entry(key)
                    .or_insert_with(|| is_selected_by(merge, key))
            {
                kept.push(format!("the label {key} of {}", old.title()));
            }
        }
        let taints = claims.and_then(|it| kept_taints(it, new, after));
        let fields = kept_fields(new, after).into_iter().chain(taints);
        kept.extend(fields.map(|field| format!("{field} of {}", old.title())));
    }
    kept
}

fn is_selected_by(merge: &Merge, label: &str) -> bool {
    let all = merge.after.everything();
    let authored = all.filter(|it| it.kind.is_checked() || it.kind.is_consumer());
    let specs = authored.filter_map(|object| object.spec.as_ref());
    let mut specs = specs.filter(|spec| spec.contains(label));
    specs.any(|spec| serde_json::from_str(spec).is_ok_and(|it| selects_by(&it, label)))
}

/// A label can have the name of any field, so only selectors count, and not those of workloads.
fn selects_by(value: &Value, label: &str) -> bool {
    let in_field = |(key, child): (&String, &Value)| match key.to_lowercase() {
        key if key == "manifests" => false,
        key if key.contains("selector") || key.contains("label") => {
            words::names_label(&child.to_string(), label)
        }
        _ => selects_by(child, label),
    };
    match value {
        Value::Object(fields) => fields.iter().any(in_field),
        Value::Array(items) => items.iter().any(|it| selects_by(it, label)),
        _ => false,
    }
}

/// The hub sets the taints of its project's domain itself.
fn kept_taints(claims: &Claims, new: &Object, after: &Object) -> Option<FieldPath> {
    if !claims.hub_wide.contains(&new.kind) || new.kind.is_commonplace() {
        return None;
    }
    let [sent, held] = [new, after].map(|it| it.decode_spec::<Value>().unwrap_or_default());
    let mut keys = held["taints"]
        .as_array()?
        .iter()
        .filter_map(|it| it["key"].as_str());
    let is_of_hub = |key: &str| claims.has_group(key.split('/').next().unwrap_or_default());
    (sent.get("taints").is_none() && !keys.all(is_of_hub)).then(|| "spec.taints".into())
}

fn kept_fields(new: &Object, after: &Object) -> Vec<FieldPath> {
    let spec = |object: &Object| object.with_defaults().ok()?.decode_spec::<Value>().ok();
    let mut found = Vec::new();
    let Some((sent, held)) = spec(new).zip(spec(after)) else {
        return found;
    };
    if new.kind.is_checked() || new.kind.is_on_request {
        find_unsent(&sent, &held, &"spec".into(), &mut found);
    } else if new.kind.is_commonplace() {
        // The API server fills in much of a Service, but never its selector.
        let path = "spec.selector".into();
        find_unsent(&sent["selector"], &held["selector"], &path, &mut found);
    }
    found
}

/// Controllers fill in references and endpoints, so those are no news.
fn find_unsent(sent: &Value, held: &Value, path: &FieldPath, found: &mut Vec<FieldPath>) {
    for (key, child) in held.as_object().into_iter().flatten() {
        match sent.get(key) {
            Some(own) => find_unsent(own, child, &path.key(key), found),
            None if key.ends_with("Ref") || key.ends_with("Endpoint") => {}
            None => found.push(path.key(key)),
        }
    }
}

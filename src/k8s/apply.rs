//! Laying one set of objects over another, as `kubectl apply` would.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::ownership::ONLY_NAMED_KEYS;
use super::{Authored, Edit, Kind, ManifestEdit, Object, Role, Store};
use crate::problem::Problem;

/// The API server owns these, so a file does not change them.
const SERVER_METADATA: [&str; 5] = [
    "uid",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "managedFields",
];

/// The keys of a value, down to its lists: all that a three-way merge needs of the old file.
pub fn shape(value: &Value) -> Value {
    let keys = value.as_object().into_iter().flatten();
    Value::Object(
        keys.map(|(key, child)| (key.clone(), shape(child)))
            .collect(),
    )
}

/// `previous` holds the manifests that were applied before `layer`, where those are known.
pub fn overlay(store: &mut Store, layer: &Store, previous: &Store) -> Result<(), Problem> {
    // A dump that brings a kind for the first time completes the picture; it changes nothing.
    let is_dump = layer.objects().any(|object| object.stored);
    let mut first_seen: Vec<&Kind> = layer.objects().map(|object| object.kind).collect();
    first_seen.dedup();
    first_seen.retain(|kind| is_dump && !store.is_loaded(kind));
    store.unmodelled.extend(layer.unmodelled.iter().cloned());
    (store.manifest_edits).extend(ManifestEdit::applied(layer, previous));
    for consumer in layer.consumers() {
        store.insert(consumer.clone());
    }
    for new in layer.objects() {
        match store.version_of(new).cloned() {
            None => {
                store.insert(new.clone());
                if !first_seen.contains(&new.kind) {
                    store.edits.push(Edit::Added(new.clone()));
                }
            }
            Some(before) if before.same_content(new) => {}
            Some(before) => {
                let previous = previous.version_of(new).map(Arc::as_ref);
                let (before, after, changed) = merge(before, new, previous, store)?;
                let after = Arc::new(after);
                store.insert(after.clone());
                if changed {
                    store.edits.push(Edit::Changed { before, after });
                }
            }
        }
    }
    Ok(())
}

/// A deleted rollout stays, terminating, so that its controller can say what goes with it.
pub fn delete(store: &mut Store, object: &Object, now: Timestamp) -> Result<(), Problem> {
    let Some(old) = store.remove(object) else {
        return Ok(());
    };
    if old.kind.role == Role::Rollout {
        let mut head: Value = old.decode_head()?;
        if let Some(Value::Object(metadata)) = head.get_mut("metadata") {
            metadata.entry("deletionTimestamp").or_insert(json!(now));
        }
        store.insert(Arc::new(Object {
            head: head.to_string().into(),
            ..Object::clone(&old)
        }));
    }
    store.edits.push(Edit::Removed(old));
    Ok(())
}

/// The old object in the form in which it was compared, the merged one, and whether they differ.
fn merge(
    old: Arc<Object>,
    new: &Object,
    previous: Option<&Object>,
    store: &Store,
) -> Result<(Arc<Object>, Object, bool), Problem> {
    let mut patch: Value = new.decode()?;
    let mut before = in_version_of(&patch, &old)?;
    let sent = shape(&patch);
    keep_server_fields(&before, &mut patch);
    let applied = match previous {
        Some(previous) => Some(shape(&in_version_of(&patch, previous)?)),
        None => match old
            .authored
            .as_ref()
            .and_then(|authored| authored.applied.clone())
        {
            // A manifest is its own record of what was applied.
            None if !old.stored && old.kind.is_authored() => Some(shape(&before)),
            applied => applied,
        },
    };
    with_defaults(&old, &mut before);
    let mut after = before.clone();
    match &applied {
        Some(applied) => remove_dropped(&mut after, applied, &sent),
        None if patch.get("spec").is_some_and(old.kind.is_whole) => {
            remove_dropped(&mut after, &json!({"spec": shape(&before["spec"])}), &sent);
        }
        None => {}
    }
    for path in new.authored.iter().flat_map(|authored| &authored.cleared) {
        remove_path(&mut after, path);
    }
    merge_patch(&mut after, patch);
    with_defaults(&old, &mut after);
    if let Some(webhooks) = old.kind.webhooks {
        (webhooks.mutate)(&mut before, &mut after, store);
    }
    keep_required(&before, &mut after);

    let spec_changed = before.get("spec") != after.get("spec");
    let changed = spec_changed
        || ["/metadata/labels", "/metadata/annotations", "/status"]
            .iter()
            .any(|pointer| before.pointer(pointer) != after.pointer(pointer));
    if let (true, Some(generation)) = (spec_changed, after.pointer_mut("/metadata/generation")) {
        *generation = generation.as_i64().unwrap_or(0).saturating_add(1).into();
    }
    let labels = after
        .pointer("/metadata/labels")
        .cloned()
        .unwrap_or_default();
    let spec = after
        .as_object_mut()
        .and_then(|fields| fields.remove("spec"));
    let authored = Authored {
        applied: if new.stored { applied } else { Some(sent) },
        written_spec: new.spec.clone().filter(|_| !new.stored),
        served_as: new.served_as().or_else(|| old.served_as()),
        ..new.authored.as_deref().cloned().unwrap_or_default()
    };
    let merged = Object {
        labels: Arc::new(serde_json::from_value(labels).unwrap_or_default()),
        stored: old.stored || new.stored,
        head: after.to_string().into(),
        spec: spec.map(|spec| spec.to_string().into()),
        authored: Some(Arc::new(authored)),
        ..new.clone()
    };
    if old.kind.webhooks.is_none() {
        return Ok((old, merged, changed));
    }
    let spec = (before.as_object_mut()).and_then(|fields| fields.remove("spec"));
    let compared = Object {
        head: before.to_string().into(),
        spec: spec.map(|spec| spec.to_string().into()),
        ..Object::clone(&old)
    };
    Ok((Arc::new(compared), merged, changed))
}

/// The API server applies a manifest to the object as it is served in the manifest's version.
fn in_version_of(manifest: &Value, object: &Object) -> Result<Value, Problem> {
    let mut value: Value = object.decode()?;
    if let Some(webhooks) = object.kind.webhooks
        && value["apiVersion"] != manifest["apiVersion"]
    {
        with_defaults(object, &mut value);
        (webhooks.convert)(&mut value, manifest);
        if let Some(version) = value.get_mut("apiVersion") {
            version.clone_from(&manifest["apiVersion"]);
        }
    }
    Ok(value)
}

fn with_defaults(object: &Object, value: &mut Value) {
    if let Some(spec) = value.get_mut("spec") {
        (object.kind.defaults)(spec);
    }
}

fn keep_server_fields(before: &Value, patch: &mut Value) {
    if let (Some(_), Some(fields)) = (before.get("status"), patch.as_object_mut()) {
        fields.remove("status");
    }
    if let Some(Value::Object(metadata)) = patch.get_mut("metadata") {
        metadata.retain(|key, _| {
            !SERVER_METADATA.contains(&key.as_str()) || before["metadata"].get(key).is_none()
        });
    }
}

/// An old file may have named these, but leaving them out of the new one removes nothing.
fn keep_required(before: &Value, after: &mut Value) {
    if let (Some(status), Some(fields)) = (before.get("status"), after.as_object_mut()) {
        fields.insert("status".into(), status.clone());
    }
    if let Some(Value::Object(metadata)) = after.get_mut("metadata") {
        for key in SERVER_METADATA {
            if let Some(value) = before["metadata"].get(key) {
                metadata.insert(key.into(), value.clone());
            }
        }
        metadata.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
    }
}

/// Removes what the old file named and the new one does not.
fn remove_dropped(target: &mut Value, applied: &Value, sent: &Value) {
    let (Value::Object(target), Value::Object(applied)) = (target, applied) else {
        return;
    };
    for (key, was) in applied {
        match (sent.get(key), target.get_mut(key)) {
            (Some(still), Some(child)) => remove_dropped(child, was, still),
            // kubectl always sends annotations, so others' are never dropped with the map.
            (None, Some(child)) if key == "annotations" => remove_dropped(child, was, &Value::Null),
            (None, Some(child)) if was.get(ONLY_NAMED_KEYS).is_some() => {
                remove_dropped(child, was, &Value::Null);
                if child.as_object().is_some_and(Map::is_empty) {
                    target.remove(key);
                }
            }
            (None, Some(_)) => drop(target.remove(key)),
            (_, None) => {}
        }
    }
}

fn remove_path(target: &mut Value, path: &[String]) {
    let Some((last, parents)) = path.split_last() else {
        return;
    };
    let parent = parents
        .iter()
        .try_fold(target, |node, key| node.get_mut(key));
    if let Some(Value::Object(fields)) = parent {
        fields.remove(last);
    }
}

/// RFC 7386, with the API server's quirk that a list which is sent loses the nulls inside it.
fn merge_patch(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                merge_patch(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, patch) if *target == patch => {}
        (target, mut patch) => {
            drop_nulls(&mut patch);
            *target = patch;
        }
    }
}

/// Adds what `defaults` has and `value` lacks, at any depth. For writing `Kind::defaults`.
pub fn fill(value: &mut Value, defaults: Value) {
    if let (Value::Object(fields), Value::Object(defaults)) = (value, defaults) {
        for (key, default) in defaults {
            match fields.get_mut(&key) {
                Some(child) => fill(child, default),
                None => drop(fields.insert(key, default)),
            }
        }
    }
}

/// Removes every `key: null`, as a merge patch does.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, child| !child.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

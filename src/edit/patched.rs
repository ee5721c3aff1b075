//! JSON Patch on a value, which is what an edited text has to read as.

use serde_json::Value;

use crate::k8s::{FieldPath, Segment};
use crate::report::{Operation, Patch};

pub fn at<'v>(value: &'v Value, path: &[Segment]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| match step {
        Segment::Key(key) => value.get(&**key),
        Segment::Index(index) => value.get(index),
    })
}

fn at_mut<'v>(value: &'v mut Value, path: &[Segment]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, step| match step {
        Segment::Key(key) => value.get_mut(&**key),
        Segment::Index(index) => value.get_mut(index),
    })
}

pub fn passes_empty_item(value: &Value, path: &[Segment]) -> bool {
    let mut value = Some(value);
    path.iter().any(|step| {
        let items = value.and_then(Value::as_array).into_iter().flatten();
        value = value.and_then(|value| at(value, std::slice::from_ref(step)));
        matches!(step, Segment::Index(index) if items.take(index + 1).any(Value::is_null))
    })
}

/// The patch fails if one of its paths leads nowhere.
pub fn apply(root: &mut Value, patch: &Patch) -> Option<()> {
    match &patch.operation {
        Operation::Add { value } => add(root, &patch.path, value.clone()),
        Operation::Replace { value } => {
            at_mut(root, patch.path.segments()).map(|old| old.clone_from(value))
        }
        Operation::Remove => take(root, &patch.path).map(drop),
        Operation::Move { from } => {
            let value = take(root, from)?;
            add(root, &patch.path, value)
        }
    }
}

fn add(root: &mut Value, path: &FieldPath, value: Value) -> Option<()> {
    let (last, parent) = path.segments().split_last()?;
    match (at_mut(root, parent)?, last) {
        (Value::Object(map), Segment::Key(key)) => drop(map.insert(key.to_string(), value)),
        (Value::Array(items), Segment::Index(index)) if *index <= items.len() => {
            items.insert(*index, value);
        }
        _ => return None,
    }
    Some(())
}

fn take(root: &mut Value, path: &FieldPath) -> Option<Value> {
    let (last, parent) = path.segments().split_last()?;
    match (at_mut(root, parent)?, last) {
        (Value::Object(map), Segment::Key(key)) => map.remove(&**key),
        (Value::Array(items), Segment::Index(index)) if *index < items.len() => {
            Some(items.remove(*index))
        }
        _ => None,
    }
}

/// The same change in steps that touch as little as they can, so that comments inside stay.
pub fn narrowed(root: &Value, patch: &Patch) -> Vec<Patch> {
    let mut steps = Vec::new();
    let is_key = matches!(patch.path.segments().last(), Some(Segment::Key(_)));
    match (&patch.operation, at(root, patch.path.segments())) {
        (Operation::Replace { value }, Some(old)) => differ(old, value, &patch.path, &mut steps),
        (Operation::Add { value }, Some(old)) if is_key => {
            differ(old, value, &patch.path, &mut steps);
        }
        (Operation::Move { from }, Some(_)) if is_key && !from.is_within(&patch.path) => {
            steps.extend([Patch::remove(patch.path.clone()), patch.clone()]);
        }
        _ => steps.push(patch.clone()),
    }
    steps
}

fn differ(old: &Value, new: &Value, path: &FieldPath, steps: &mut Vec<Patch>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) if old.keys().any(|key| new.contains_key(key)) => {
            for (key, value) in new {
                match old.get(&**key) {
                    Some(old) => differ(old, value, &path.key(key), steps),
                    None => steps.push(Patch::add(path.key(key), value.clone())),
                }
            }
            let gone = old.keys().filter(|key| !new.contains_key(*key));
            steps.extend(gone.map(|key| Patch::remove(path.key(key))));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                differ(old, new, &path.index(index), steps);
            }
        }
        _ => steps.push(Patch::replace(path.clone(), new.clone())),
    }
}

/// The patch of an object, as one of the document in which that stands at `object`.
pub fn within(object: &FieldPath, patch: &Patch) -> Patch {
    let operation = match &patch.operation {
        Operation::Move { from } => Operation::Move {
            from: object.join(from),
        },
        other => other.clone(),
    };
    Patch::new(object.join(&patch.path), operation)
}

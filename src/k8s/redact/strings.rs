//! Reads and rewrites the strings of a store, with one pass for each distinct spec.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use crate::k8s::secret::places::{self, Place};
use crate::k8s::{Object, Store};
use crate::parallel;

fn visit(
    object: &Object,
    value: &mut Value,
    is_spec: bool,
    found: &mut dyn FnMut(&mut String, &Place<'_>),
) {
    let manifest = format!("{} {}", object.kind_name(), object.name);
    let place = Place {
        manifest: &manifest,
        name: if is_spec { "spec" } else { "" },
        ..Place::default()
    };
    places::visit_at(value, place, found);
}

pub fn objects(store: &Store) -> impl Iterator<Item = &Arc<Object>> {
    store.everything().chain(&store.unmodelled)
}

/// Only the JSON that `is_wanted` is parsed.
pub fn read<'o>(
    objects: impl Iterator<Item = &'o Arc<Object>>,
    is_wanted: &(dyn Fn(&str) -> bool + Sync),
    found: &mut dyn FnMut(&str, &Place<'_>),
) {
    let (mut seen, mut texts) = (HashSet::new(), Vec::new());
    for object in objects {
        // People write few objects, and a place is known by its object's name.
        let is_new = |spec: &&str| seen.insert(spec.as_ptr()) || object.kind.is_authored();
        let spec = object.spec.as_deref().filter(is_new);
        texts.push((object, &*object.head, false));
        texts.extend(spec.map(|spec| (object, spec, true)));
    }
    let wanted = parallel::map(&texts, |(_, json, _)| is_wanted(json));
    for ((object, json, is_spec), _) in texts.into_iter().zip(wanted).filter(|it| it.1) {
        if let Ok(mut value) = serde_json::from_str(json) {
            visit(object, &mut value, is_spec, &mut |text, place| {
                found(text, place)
            });
        }
    }
}

pub fn rewrite(
    store: &mut Store,
    is_wanted: &dyn Fn(&str) -> bool,
    change: &mut dyn FnMut(&mut String, &Place<'_>),
) {
    let mut changed = |object: &Object, json: &str, is_spec| -> Option<String> {
        let mut value: Value = serde_json::from_str(is_wanted(json).then_some(json)?).ok()?;
        visit(object, &mut value, is_spec, change);
        Some(value.to_string()).filter(|it| it != json)
    };
    let mut specs: HashMap<Arc<str>, Option<Arc<str>>> = HashMap::new();
    let mut rewritten = |object: &Object| {
        let spec = object.spec.as_ref().and_then(|spec| {
            let known = specs.entry(spec.clone());
            (known.or_insert_with(|| changed(object, spec, true).map(Arc::from))).clone()
        });
        let head = changed(object, &object.head, false);
        (spec.is_some() || head.is_some()).then(|| Object {
            spec: spec.or_else(|| object.spec.clone()),
            head: head.map_or_else(|| object.head.clone(), Box::from),
            ..object.clone()
        })
    };
    for other in &mut store.unmodelled {
        if let Some(object) = rewritten(other) {
            *other = Arc::new(object);
        }
    }
    store.rewrite(rewritten);
}

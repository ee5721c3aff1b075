//! What a merge's files leave out, where nothing tells whether they once set it.

use std::collections::HashMap;

use serde_json::Value;

use super::Merge;
use crate::k8s::{FieldPath, Object};

/// Each field with the title of its object.
pub fn of(merge: &Merge) -> Vec<String> {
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
        for key in after.labels.keys().filter(|key| new.label(key).is_none()) {
            if *is_read
                .entry(key)
                .or_insert_with(|| is_selected_by(merge, key))
            {
                kept.push(format!("the label {key} of {}", old.title()));
            }
        }
        let fields = kept_fields(new, after).into_iter();
        kept.extend(fields.map(|field| format!("{field} of {}", old.title())));
    }
    kept
}

fn is_selected_by(merge: &Merge, label: &str) -> bool {
    let quoted = format!("\"{label}\"");
    let authored = merge.after.objects().filter(|it| it.kind.is_checked());
    let mut specs = authored.filter_map(|object| object.spec.as_ref());
    specs.any(|spec| spec.contains(&quoted))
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

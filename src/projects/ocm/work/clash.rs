//! Whether two works that ship one object undo each other's writes.

use serde_json::Value;

use super::equivalence::with_defaults;
use crate::controller::fields::without;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};

#[derive(PartialEq)]
enum Writer<'a> {
    /// It replaces the content, and merges the labels and annotations.
    Update,
    /// It removes only what was applied under the same field manager.
    Manager(&'a str),
}

fn writer<'t>(template: &'t Template, manifest: Manifest<'_>) -> Option<Writer<'t>> {
    match template.update_strategy(manifest) {
        UpdateStrategy::Update => Some(Writer::Update),
        UpdateStrategy::ServerSideApply => {
            let (_, setting) = template.setting(manifest, "updateStrategy")?;
            let manager = setting["serverSideApply"]["fieldManager"].as_str();
            Some(Writer::Manager(manager.unwrap_or("work-agent")))
        }
        UpdateStrategy::CreateOnly | UpdateStrategy::ReadOnly => None,
    }
}

pub fn clashes(sides: [(&Template, Manifest<'_>); 2]) -> bool {
    let [Some(one), Some(other)] = sides.map(|(template, it)| writer(template, it)) else {
        return false;
    };
    if sides[0].1.0 == sides[1].1.0 {
        return false;
    }
    let tags = sides.map(|(_, it)| ["labels", "annotations"].map(|key| &it.0["metadata"][key]));
    let [content, other_content] = sides.map(|(_, it)| {
        let mut content = without(&with_defaults(it), &["apiVersion", "metadata", "status"]);
        if let Value::Object(fields) = &mut content {
            fields.retain(|_, it| it.as_object().is_none_or(|it| !it.is_empty()));
        }
        content
    });
    let tags_contradict = (tags[0].iter().zip(tags[1])).any(|(one, other)| contradict(one, other));
    match (&one, &other) {
        (Writer::Manager(_), Writer::Manager(_)) if one == other => {
            content != other_content || tags[0] != tags[1]
        }
        (Writer::Manager(_), Writer::Manager(_)) => contradict(sides[0].1.0, sides[1].1.0),
        _ => tags_contradict || content != other_content,
    }
}

/// Whether both set a field, to different values. Items that have a name are merged by it.
fn contradict(one: &Value, other: &Value) -> bool {
    let is_named = |it: &Value| it.get("name").is_some();
    match (one, other) {
        (Value::Null, _) | (_, Value::Null) => false,
        (Value::Object(fields), Value::Object(_)) => {
            (fields.iter()).any(|(key, value)| contradict(value, &other[key]))
        }
        (Value::Array(one), Value::Array(other)) if one.iter().chain(other).all(is_named) => {
            one.iter().any(|item| {
                (other.iter()).any(|it| it["name"] == item["name"] && contradict(item, it))
            })
        }
        _ => one != other,
    }
}

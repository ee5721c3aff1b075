use serde_json::{Value, json};

use crate::projects::ocm::api::kinds::APPS_GROUP;
use crate::projects::ocm::api::summary::{digest_without, picked, text};

const KEPT: [&str; 6] = [
    "channel",
    "name",
    "placement",
    "hooksecretref",
    "allow",
    "deny",
];
/// These decide which of the source's objects are deployed, or under which names.
const FILTERS: [&str; 1] = ["packageFilter"];

pub fn of(whole: &Value) -> Value {
    let (spec, annotations) = (&whole["spec"], &whole["metadata"]["annotations"]);
    let first = |keys: &[&str]| {
        let mut values = keys
            .iter()
            .map(|key| text(&annotations[format!("{APPS_GROUP}/{key}")]));
        values.find(|it| !it.is_empty())
    };
    let mut kept = picked(spec, &KEPT);
    kept["path"] = json!(first(&["git-path", "github-path", "bucket-path"]));
    kept["revision"] = json!(first(&[
        "git-desired-commit",
        "git-tag",
        "git-branch",
        "github-branch"
    ]));
    let filter = &spec["packageFilter"];
    kept["packageFilter"] = json!({
        "filterRef": filter["filterRef"].as_object().map(|it| json!({"kind": "ConfigMap", "name": it.get("name")})),
        "version": filter["version"],
        "digest": digest_without(filter, &["version"]),
    });
    kept["digest"] = digest_without(spec, &[&KEPT[..], &FILTERS].concat());
    kept
}

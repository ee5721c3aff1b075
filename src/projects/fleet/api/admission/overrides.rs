//! What the webhook refuses in an override's rules.

use serde_json::Value;

use crate::k8s::FieldPath;
use crate::k8s::schema::Consequence::RefusedByWebhook;
use crate::k8s::schema::{Fault, Issue};

pub fn rule(rule: &Value, path: &FieldPath) -> Vec<Issue> {
    let has_patches = rule["jsonPatchOverrides"]
        .as_array()
        .is_some_and(|it| !it.is_empty());
    let (how, fix) = match (rule["overrideType"] == "Delete", has_patches) {
        (true, true) => (
            "is set although overrideType is Delete",
            "Remove the patches.",
        ),
        (false, false) => ("is empty", "Add a patch, or set overrideType to Delete."),
        _ => return Vec::new(),
    };
    vec![Issue::new(
        path.key("jsonPatchOverrides"),
        Fault::broken(how, fix, RefusedByWebhook),
    )]
}

pub fn patch(patch: &Value, path: &FieldPath) -> Vec<Issue> {
    let mut issues = Vec::new();
    if patch["op"] == "remove" && !patch["value"].is_null() {
        let fault = Fault::broken(
            "is set although op is remove",
            "Remove the value.",
            RefusedByWebhook,
        );
        issues.push(Issue::new(path.key("value"), fault));
    }
    let Some(pointer) = patch["path"].as_str() else {
        return issues;
    };
    let wanted = match Vec::from_iter(pointer.split('/')).as_slice() {
        ["", rest @ ..] if rest.is_empty() || rest.iter().any(|it| it.trim().is_empty()) => {
            "a path with no empty segment"
        }
        ["", "metadata", "labels" | "annotations", ..] => return issues,
        ["", "kind" | "apiVersion" | "status" | "metadata", ..] => {
            "a path outside kind, apiVersion, status and metadata, other than labels and annotations"
        }
        ["", ..] => return issues,
        _ => "a path that starts with /",
    };
    issues.push(Issue::new(
        path.key("path"),
        Fault::invalid_text(pointer, wanted, RefusedByWebhook),
    ));
    issues
}

//! What the JSON patches of overrides make of an object on a member.

use serde_json::Value;

use super::resources::ResourceId;
use crate::controller::fields;
use crate::k8s::Object;
use crate::report::{Change, ChangeKind};
use crate::words;

/// One object before and after an edit of its overrides, and the clusters that see it so.
pub struct Patched {
    pub id: ResourceId,
    pub before: Value,
    /// The error is the path of a patch that does not apply.
    pub after: Result<Value, String>,
    pub clusters: Vec<String>,
}

impl Patched {
    pub fn change(&self, show_secrets: bool) -> Change {
        let clusters = words::few(&self.clusters);
        let (fields, note) = match &self.after {
            Ok(after) => (
                fields::compare(&self.before, after, show_secrets),
                format!("as overridden on {clusters}"),
            ),
            Err(path) => (
                Vec::new(),
                format!(
                    "the patch of {path} does not apply on {clusters}, unless the hub fills in that field"
                ),
            ),
        };
        Change {
            note: Some(note),
            ..Change::new(self.id.title(), ChangeKind::Changed, fields)
        }
    }
}

/// Applies the patches in order, with the member's name and labels in place of Fleet's variables.
pub fn apply<'p>(
    object: &Value,
    patches: impl Iterator<Item = &'p Value>,
    member: &Object,
) -> Result<Value, String> {
    let mut object = object.clone();
    for patch in patches {
        let mut text = patch
            .to_string()
            .replace("${MEMBER-CLUSTER-NAME}", &member.name);
        for (key, value) in member.labels.iter() {
            text = text.replace(&format!("${{MEMBER-CLUSTER-LABEL-KEY-{key}}}"), value);
        }
        let operation = serde_json::from_str(&text)
            .ok()
            .filter(|_| !text.contains("${MEMBER-CLUSTER-LABEL-KEY-"));
        if operation.is_none_or(|it| json_patch::patch(&mut object, &[it]).is_err()) {
            return Err(patch["path"].as_str().unwrap_or_default().to_owned());
        }
    }
    Ok(object)
}

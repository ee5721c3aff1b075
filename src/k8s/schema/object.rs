//! A whole object against its kind's table.

use std::collections::HashSet;

use serde_json::Value;

use super::conform::{Conform, Issue};
use super::table::{Consequence, Fault, Meant, Type, Version};
use crate::k8s::{FieldPath, Object};
use crate::problem::Problem;
use crate::words;

const TOP_LEVEL: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
const METADATA: [&str; 13] = [
    "name",
    "namespace",
    "labels",
    "annotations",
    "finalizers",
    "ownerReferences",
    "generateName",
    "uid",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
];

/// A spec as the API server would store it, and what is wrong with it as it was written.
pub struct ConformedSpec {
    pub value: Value,
    pub issues: Vec<Issue>,
    /// Whether it comes straight from a hub, which has thus accepted it.
    pub is_stored: bool,
    /// How it was conformed, for values that are compared with it.
    pub conform: Conform,
    unknown_fields: HashSet<FieldPath>,
}

impl ConformedSpec {
    pub fn new(object: &Object, of: &'static Type, version: Version) -> Result<Self, Problem> {
        let written = object.written_spec();
        let is_stored = object.stored && written.is_none();
        let conform = Conform {
            version,
            keeps_unknown: is_stored,
        };
        let path = FieldPath::from("spec");
        let mut value: Value = object.decode_spec()?;
        let mut issues = conform.apply(of, &mut value, &path);
        if let Some(mut written) = written {
            // A file that is laid over an object need not repeat what is required.
            let is_missing = |issue: &Issue| matches!(issue.fault, Fault::Missing);
            let own = conform.apply(of, &mut written, &path);
            issues.retain(is_missing);
            issues.extend(own.into_iter().filter(|issue| !is_missing(issue)));
        }
        let unknown = issues
            .iter()
            .filter(|issue| matches!(issue.fault, Fault::Unknown(_)));
        Ok(Self {
            unknown_fields: unknown.map(|issue| issue.path.clone()).collect(),
            value,
            issues,
            is_stored,
            conform,
        })
    }

    /// Whether the path is that of an unknown field, or lies inside one.
    pub fn is_in_unknown_field(&self, path: &FieldPath) -> bool {
        let mut outer = (1..=path.segments().len())
            .map(|length| path.segments()[..length].iter().cloned().collect());
        outer.any(|outer: FieldPath| self.unknown_fields.contains(&outer))
    }

    /// A value that cannot be read at all, so that any plan would rest on a guess.
    pub fn unreadable(&self, object: &Object) -> Option<Problem> {
        self.issues.iter().find_map(|Issue { path, fault }| {
            let wanted = match fault {
                Fault::WrongType(wanted) => wanted.to_string(),
                Fault::Overflow(_) => "under 292 years".into(),
                _ => return None,
            };
            let message = format!("{}: {path} must be {wanted}", object.title());
            let hint = "Correct it. `mwrs check` lists every fault, and what the hub makes of it.";
            Some(Problem::new(message, hint).at(object.origin_at(path)))
        })
    }

    /// The first field for which the API server would refuse it. A lenient client does not help there.
    pub fn refused_field(&self) -> Option<&FieldPath> {
        let refuses = |issue: &&Issue| issue.fault.consequence() == Some(Consequence::Refused);
        let refused = self.issues.iter().find(refuses);
        refused.filter(|_| !self.is_stored).map(|issue| &issue.path)
    }
}

/// Unknown fields beside the spec and in the metadata, and a version that is not served.
pub fn outside_spec(object: &Object) -> Vec<Issue> {
    let head: Value = object.decode_head().unwrap_or_default();
    let mut issues = unknown_keys(&head, "".into(), &TOP_LEVEL);
    issues.extend(unknown_keys(
        &head["metadata"],
        "metadata".into(),
        &METADATA,
    ));
    let (group, versions) = (object.kind.group, object.kind.versions.iter());
    let served: Vec<String> = versions
        .map(|version| format!("{group}/{version}"))
        .collect();
    if !object.stored && !served.iter().any(|version| head["apiVersion"] == **version) {
        let fault = Fault::Invalid {
            value: head["apiVersion"].to_string(),
            wanted: served.join(" or "),
            consequence: Consequence::Refused,
        };
        issues.push(Issue {
            path: "apiVersion".into(),
            fault,
        });
    }
    issues
}

fn unknown_keys(map: &Value, path: FieldPath, known: &[&'static str]) -> Vec<Issue> {
    let keys = map.as_object().into_iter().flatten().map(|(key, _)| key);
    let issue = |key: &String| Issue {
        path: path.key(key),
        fault: Fault::Unknown(words::closest(key, known.iter().copied()).map(Meant::Sibling)),
    };
    keys.filter(|key| !known.contains(&key.as_str()))
        .map(issue)
        .collect()
}

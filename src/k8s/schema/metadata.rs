//! What the API server asks of everything but the spec: of an object, and of a manifest inside one.

use serde_json::Value;

use super::meant::{self, Scope};
use super::node::{Change, Node, Shape};
use super::walk::Walk;
use super::{Consequence, Correction, Fault, Issue, Meant, Table, Version, correction};
use crate::k8s::names::Name;
use crate::k8s::{FieldPath, Object, secret};
use crate::words;

const TOP_LEVEL: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
const MOST_ANNOTATION_BYTES: usize = 256 * 1024;

static METADATA: Table = Table::new(
    include_str!("metadata.txt"),
    &[
        ("metadata.namespace", Change::Check(namespace)),
        ("labels", Change::Rule(label_keys)),
        (
            "labels[]",
            Change::Check(|value| name(Name::LabelValue, value)),
        ),
        ("annotations", Change::Rule(annotations)),
        (
            "finalizers[]",
            Change::Check(|value| name(Name::LabelKey, value)),
        ),
    ],
);

fn name(rule: Name, value: &Value) -> Option<Fault> {
    rule.fault(value.as_str()?, Consequence::Refused)
}

fn namespace(value: &Value) -> Option<Fault> {
    name(Name::DnsLabel, value).filter(|_| value != "")
}

fn bad_keys(map: &Value, path: &FieldPath, is_valid: fn(&str) -> bool) -> Vec<Issue> {
    let keys = map.as_object().into_iter().flatten().map(|(key, _)| key);
    let fix = format!("Write {}.", Name::LabelKey.wanted());
    let fault = Fault::broken("is not a valid key", fix, Consequence::Refused);
    keys.filter(|key| !is_valid(key))
        .map(|key| Issue::new(path.key(key), fault.clone()))
        .collect()
}

fn label_keys(map: &Value, path: &FieldPath) -> Vec<Issue> {
    bad_keys(map, path, |key| Name::LabelKey.allows(key))
}

fn annotations(map: &Value, path: &FieldPath) -> Vec<Issue> {
    let mut issues = bad_keys(map, path, |key| Name::LabelKey.allows(&key.to_lowercase()));
    let size = |(key, value): (&String, &Value)| key.len() + value.as_str().map_or(0, str::len);
    let bytes: usize = map.as_object().into_iter().flatten().map(size).sum();
    if bytes > MOST_ANNOTATION_BYTES {
        let how = format!("is {bytes} bytes, over the limit of {MOST_ANNOTATION_BYTES}");
        let fault = Fault::broken(how, "Shorten the longest annotation.", Consequence::Refused);
        issues.push(Issue::new(path, fault));
    }
    issues
}

fn conform(metadata: &Value, path: &FieldPath) -> Vec<Issue> {
    // Metadata holds no manifest.
    let walk = Walk::new(Version::NEWEST, false, |_, _| Vec::new());
    walk.run(&METADATA, &mut metadata.clone(), path)
}

/// Faults beside the spec and in the metadata, and a version that is not `served`.
pub fn of_object(object: &Object, spec: Option<&'static Node>, served: &[&str]) -> Vec<Issue> {
    let head: Value = object.decode_head().unwrap_or_default();
    let fields = head.as_object().into_iter().flatten();
    let mut issues: Vec<Issue> = fields
        .filter(|(key, _)| !TOP_LEVEL.contains(&key.as_str()))
        .map(|(key, value)| beside_spec(object, spec, key, value))
        .collect();
    issues.extend(conform(&head["metadata"], &"metadata".into()));
    let bad_name = Name::Subdomain.fault(&object.name, Consequence::Refused);
    issues.extend(bad_name.map(|fault| Issue::new("metadata.name", fault)));
    let in_group = |version: &&str| format!("{}/{version}", object.kind.group);
    let served: Vec<String> = served.iter().map(in_group).collect();
    if !served.iter().any(|version| head["apiVersion"] == **version) {
        let fault = Fault::Invalid {
            value: head["apiVersion"].to_string(),
            wanted: served.join(" or "),
            consequence: Consequence::Refused,
        };
        issues.push(Issue::new("apiVersion", fault));
    }
    issues
}

fn beside_spec(object: &Object, spec: Option<&'static Node>, key: &str, value: &Value) -> Issue {
    let within = |parent: &'static str, node: Option<&'static Node>| {
        let scope = Scope {
            node: node?,
            path: parent.into(),
            r#type: None,
            keys: Vec::new(),
        };
        let (parent, name) = match meant::find(&[scope], key, value)? {
            Meant::Sibling(name) => (parent.to_owned(), name),
            Meant::Inside { parent: way, name } => (format!("{parent}.{way}"), name),
            other => return Some(other),
        };
        Some(Meant::Inside { parent, name })
    };
    let misspelt = words::closest(key, TOP_LEVEL).map(|name| match name {
        "spec" if object.spec.is_none() => Meant::Sibling(name),
        "status" => Meant::Sibling(name),
        _ => Meant::Present(name),
    });
    let meant = misspelt
        .or_else(|| within("metadata", METADATA.root().map(|root| &root.of)))
        .or_else(|| within("spec", spec));
    let is_spec = meant == Some(Meant::Sibling("spec")) && correction::is_slip(key, "spec");
    let correction = (is_spec && value.is_object()).then(|| Correction::Move {
        to: "spec".into(),
        new_parent: None,
    });
    let known = TOP_LEVEL.into();
    Issue::new(
        FieldPath::default().key(key),
        Fault::Unknown { meant, known },
    )
    .corrected(correction)
}

/// The API server reads an embedded object's type and metadata, and nothing else of it.
pub fn of_manifest(manifest: &Value, path: &FieldPath) -> Vec<Issue> {
    let metadata = &manifest["metadata"];
    let faults = [
        (
            "apiVersion",
            type_fault(&manifest["apiVersion"], api_version),
        ),
        ("kind", type_fault(&manifest["kind"], kind)),
        (
            "metadata.name",
            metadata["name"].as_str().and_then(path_segment),
        ),
    ];
    let mut issues: Vec<Issue> = faults
        .into_iter()
        .filter_map(|(field, fault)| Some(Issue::new(path.join(field), fault?)))
        .collect();
    issues.extend(conform(metadata, &path.key("metadata")));
    if may_be_secret(manifest) {
        issues = issues
            .into_iter()
            .map(|issue| withhold(issue, path))
            .collect();
        issues.dedup_by(|one, other| one.path == other.path);
    }
    // A correction repeats the value, and is printed.
    if !issues.is_empty() && secret::masked(manifest)["metadata"] != *metadata {
        issues.iter_mut().for_each(|issue| issue.correction = None);
    }
    issues
}

fn type_fault(value: &Value, check: fn(&str) -> Option<Fault>) -> Option<Fault> {
    match value {
        Value::Null => Some(Fault::Missing),
        Value::String(text) => check(text),
        _ => Some(METADATA.root()?.of.field("name")?.of.wrong_type()),
    }
}

fn api_version(text: &str) -> Option<Fault> {
    let wanted = "a version, or a group and a version, such as apps/v1";
    (text.is_empty() || text.matches('/').count() > 1)
        .then(|| Fault::invalid_text(text, wanted, Consequence::Refused))
}

fn kind(text: &str) -> Option<Fault> {
    (!Name::Dns1035Label.allows(&text.to_lowercase()))
        .then(|| Fault::invalid_text(text, "a kind, such as Deployment", Consequence::Refused))
}

fn path_segment(text: &str) -> Option<Fault> {
    let wanted = "a name with no / or %, other than . and ..";
    (text.contains(['/', '%']) || matches!(text, "." | ".."))
        .then(|| Fault::invalid_text(text, wanted, Consequence::Refused))
}

/// A manifest whose kind is spoilt may be one too.
fn may_be_secret(manifest: &Value) -> bool {
    let written = manifest["kind"].as_str().unwrap_or_default();
    kind(written).is_some()
        || written.to_lowercase().contains("secret")
        || manifest.get("stringData").is_some()
}

/// Data that has slipped under a Secret's metadata is still secret, keys and all.
fn withhold(issue: Issue, manifest: &FieldPath) -> Issue {
    let metadata = manifest.key("metadata");
    let known = METADATA.root().map_or(&[][..], |root| root.of.fields());
    let field = known
        .iter()
        .find(|field| issue.path.is_within(&metadata.key(field.name)));
    let path = field.map_or(metadata.clone(), |field| metadata.key(field.name));
    let is_whole_field = issue.path == path || !issue.path.is_within(&metadata);
    let fault = match issue.fault {
        Fault::Missing | Fault::WrongType { .. } if is_whole_field => return issue,
        Fault::Invalid { wanted, .. } if is_whole_field => {
            let fault = Fault::broken(
                "is not valid",
                format!("Write {wanted}."),
                Consequence::Refused,
            );
            return Issue::new(issue.path, fault);
        }
        // What lies inside an unknown field is dropped with it.
        _ if field.is_none() || issue.fault.is_unknown() => Fault::UnknownInSecret,
        _ => {
            let is_map = field.is_some_and(|field| matches!(field.of.shape, Shape::Dictionary(_)));
            let fix = if is_map {
                "Give each entry a key that is a valid label key, and a string value. The Secret's own data belongs under data or stringData."
            } else {
                "Correct it; kubectl apply with --dry-run=server names the entry."
            };
            let how = "has an entry that is not valid (not shown, as this may be a Secret)";
            Fault::broken(how, fix, Consequence::Refused)
        }
    };
    Issue::new(path, fault)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_sound() {
        super::Table::assert_sound(&[&super::METADATA]);
    }
}

//! What a cluster's API server refuses in an object of one of Kubernetes' own kinds.
//!
//! No flaw quotes a value, which may be a credential. A value that is hidden, or still to be filled
//! in, is taken to be right.

mod cron;
mod forms;
mod objects;
mod pods;
mod types;
mod versions;
mod walk;
mod workloads;

use serde_json::Value;

use super::{FieldPath, Segment, secret};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// A create or an update, without strict field validation.
    Plain,
    ServerSideApply,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flaw {
    pub path: FieldPath,
    /// Follows the path in a sentence.
    pub problem: String,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Refused,
    /// An object that exists already is not affected.
    NotCreated,
    /// The object is stored without the field.
    Dropped,
}

/// Of the manifest's own metadata it judges only what a hub does not. A custom kind has no flaws.
pub fn flaws(manifest: &Value, request: Request) -> Vec<Flaw> {
    let mut flaws = match versions::type_of(manifest) {
        Ok(Some(of)) => walk::object(of, manifest, request),
        Ok(None) => Vec::new(),
        Err(flaw) => vec![flaw],
    };
    if !flaws.is_empty() {
        let masked = secret::masked(manifest);
        for flaw in &mut flaws {
            flaw.path = printable(&flaw.path, &masked);
        }
        flaws.dedup();
    }
    flaws
}

/// A key may be a piece of a credential that lacks its quotes, or a Secret's stray data.
fn printable(path: &FieldPath, masked: &Value) -> FieldPath {
    let is_secret = masked["kind"] == "Secret";
    let is_own = |key| crate::words::lists("data stringData type immutable metadata", key);
    let (mut node, mut shown) = (masked, FieldPath::default());
    for (depth, segment) in path.segments().iter().enumerate() {
        (node, shown) = match segment {
            Segment::Index(index) => (&node[index], shown.index(*index)),
            Segment::Key(key) => {
                let is_stray = is_secret
                    && match depth {
                        0 => &**key != "apiVersion" && !is_own(key),
                        _ => !path.is_within(&"metadata".into()),
                    };
                if is_stray || node.is_string() {
                    return shown.key(secret::HIDDEN);
                }
                (&node[&**key], shown.key(key))
            }
        };
    }
    shown
}

/// Whether the text stands for another, which is not known.
fn is_stand_in(text: &str) -> bool {
    text.contains("{{") || secret::holds_digest(text)
}

fn holds_stand_in(value: &Value) -> bool {
    match value {
        Value::String(text) => is_stand_in(text),
        Value::Array(items) => items.iter().any(holds_stand_in),
        Value::Object(map) => (map.iter()).any(|(key, it)| is_stand_in(key) || holds_stand_in(it)),
        _ => false,
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Go cannot tell an empty string or list from one that is left out.
fn is_set(value: &Value) -> bool {
    !value.is_null() && value != "" && value.as_array().is_none_or(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Request, flaws, secret};

    #[test]
    fn a_digest_is_not_judged_as_base64() {
        let login = json!({"apiVersion": "v1", "kind": "Secret", "data": {"key": "?"}});
        assert_eq!(flaws(&login, Request::Plain).len(), 1);
        assert_eq!(flaws(&secret::masked(&login), Request::Plain), []);
    }
}

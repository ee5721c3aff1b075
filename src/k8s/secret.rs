//! Finding Secret values inside objects, in order to hide or digest them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::Engine as _;
use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::{Object, Store};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const HIDDEN: &str = "(hidden)";
/// Fleet's overrides can patch a Secret, and do not say so next to the value.
const PATCHES: &str = "jsonPatchOverrides";
/// Any other field of a Secret is hidden, so that a misspelt `stringdata` is safe.
const NOT_SECRET: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
const DIGEST: &str = "mwrs-sha256:";
/// Hiding every occurrence of a shorter value would garble messages and protect nothing.
const SHORTEST_ECHO: usize = 4;

/// Calls `found` on each secret value, however deeply its Secret is wrapped.
pub fn visit(value: &mut Value, found: &mut impl FnMut(&mut Value)) {
    visit_in(value, false, found);
}

fn visit_in(value: &mut Value, in_secret_list: bool, found: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Object(fields) => {
            let kind = fields
                .get("kind")
                .and_then(Value::as_str)
                .unwrap_or_default();
            // A mere reference to a Secret has neither data nor metadata.
            let is_object = fields
                .keys()
                .any(|key| key.ends_with("data") || key.ends_with("Data"));
            let is_secret = is_object && (in_secret_list || kind.eq_ignore_ascii_case("Secret"));
            let is_list = kind == "SecretList";
            for (key, child) in fields {
                if key == LAST_APPLIED
                    || key == PATCHES
                    || (is_secret && !NOT_SECRET.contains(&key.as_str()))
                {
                    match child {
                        Value::Object(data) => {
                            data.values_mut()
                                .filter(|v| !v.is_null())
                                .for_each(&mut *found);
                        }
                        Value::Null => {}
                        other => found(other),
                    }
                } else {
                    visit_in(child, is_list && key == "items", found);
                }
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|v| visit_in(v, in_secret_list, found)),
        Value::String(text) if embeds_secret(text) => found(value),
        _ => {}
    }
}

/// Policies and bootstrap ConfigMaps carry whole manifests as text.
fn embeds_secret(text: &str) -> bool {
    text.match_indices("Secret").any(|(at, _)| {
        let before = text[..at].trim_end_matches(['"', '\'', '\\', ' ', ':']);
        before.ends_with("kind") && (text.contains("data") || text.contains("Data"))
    })
}

fn may_hold_secret(json: &str) -> bool {
    ["ecret", "ECRET", LAST_APPLIED, PATCHES]
        .iter()
        .any(|sign| json.contains(sign))
}

pub fn is_digest(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with(DIGEST))
}

/// Whether any spec holds a digest in place of a value.
pub fn has_digests(store: &Store) -> bool {
    store
        .objects()
        .filter_map(|object| object.spec.as_ref())
        .any(|spec| spec.contains(DIGEST))
}

/// Replaces each secret value with a salted digest. Digests stay as they are.
pub fn seal(store: &mut Store, salt: &str) {
    let sealed = |json: &str| -> Option<String> {
        let mut value: Value =
            serde_json::from_str(Some(json).filter(|j| may_hold_secret(j))?).ok()?;
        visit(&mut value, &mut |secret| {
            if !is_digest(secret) {
                let digest = Sha256::new()
                    .chain_update(salt)
                    .chain_update(secret.to_string());
                *secret = format!("{DIGEST}{:x}", digest.finalize()).into();
            }
        });
        Some(value.to_string())
    };
    let mut specs: HashMap<Arc<str>, Option<Arc<str>>> = HashMap::new();
    store.rewrite(|object| {
        let spec = object.spec.as_ref().and_then(|spec| {
            specs
                .entry(spec.clone())
                .or_insert_with(|| sealed(spec).map(Arc::from))
                .clone()
        });
        let head = sealed(&object.head);
        (spec.is_some() || head.is_some()).then(|| Object {
            spec: spec.or_else(|| object.spec.clone()),
            head: head.map_or_else(|| object.head.clone(), Box::from),
            ..object.clone()
        })
    });
}

/// Hides secret values that an agent or an API server has echoed in a status message.
pub fn scrub_messages(store: &mut Store) {
    let mut values = values_in(store);
    if values.is_empty() {
        return;
    }
    let messages = MessageIndex::of(store);
    values.retain(|value| messages.may_contain(value));
    if values.is_empty() {
        return;
    }
    // The other kinds of automaton are faster to search, but take far more to build.
    let finder = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(&values);
    store.rewrite(|object| {
        let mut head: Value = object.decode_head().ok()?;
        let mut changed = false;
        visit_messages(head.get_mut("status")?, &mut |message| {
            let scrubbed = match &finder {
                Ok(finder) => hide_echoes(message, finder),
                // With too many values to search for, no message is known to be safe.
                Err(_) => Some(HIDDEN.to_owned()),
            };
            if let Some(scrubbed) = scrubbed {
                *message = scrubbed;
                changed = true;
            }
        });
        changed.then(|| Object {
            head: head.to_string().into(),
            ..object.clone()
        })
    });
}

/// Each secret value, in every form in which it may be echoed.
fn values_in(store: &Store) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut values = Vec::new();
    let base64 = base64::engine::general_purpose::STANDARD;
    for spec in store.objects().filter_map(|object| object.spec.as_ref()) {
        if !seen.insert(spec.as_ptr()) || !may_hold_secret(spec) {
            continue;
        }
        let mut spec: Value = serde_json::from_str(spec).unwrap_or_default();
        visit(&mut spec, &mut |secret| {
            let json = secret.to_string();
            let text = secret.as_str().unwrap_or(&json);
            if text.len() < SHORTEST_ECHO || is_digest(secret) {
                return;
            }
            if let Ok(Ok(decoded)) = base64.decode(text).map(String::from_utf8) {
                values.push(decoded.trim().to_owned());
            }
            let escaped = json.trim_matches('"');
            values.extend((escaped != text).then(|| escaped.to_owned()));
            values.extend([base64.encode(text), text.to_owned()]);
        });
    }
    values.retain(|value| value.len() >= SHORTEST_ECHO);
    // A value that a thousand works share would otherwise be found a thousand times over.
    values.sort_unstable();
    values.dedup();
    values
}

/// Rules out values that no message holds, which is nearly all of them. An automaton takes
/// dozens of bytes for each byte of a value, and a hub may hold a certificate for each cluster.
#[derive(Default)]
struct MessageIndex {
    longest: usize,
    /// Every run of a few bytes in any message.
    fragments: HashSet<[u8; SHORTEST_ECHO]>,
}

impl MessageIndex {
    fn of(store: &Store) -> Self {
        let mut messages = HashSet::new();
        for object in store.objects() {
            let mut head: Value = object.decode_head().unwrap_or_default();
            if let Some(status) = head.get_mut("status") {
                visit_messages(status, &mut |message| {
                    messages.insert(std::mem::take(message));
                });
            }
        }
        let mut index = Self::default();
        for message in &messages {
            index.longest = index.longest.max(message.len());
            index
                .fragments
                .extend(message.as_bytes().array_windows::<SHORTEST_ECHO>());
        }
        index
    }

    fn may_contain(&self, value: &str) -> bool {
        let mut fragments = value.as_bytes().array_windows::<SHORTEST_ECHO>();
        value.len() <= self.longest && fragments.all(|fragment| self.fragments.contains(fragment))
    }
}

fn visit_messages(value: &mut Value, found: &mut impl FnMut(&mut String)) {
    match value {
        Value::Object(fields) => {
            for (key, child) in fields {
                match child {
                    Value::String(text) if key.ends_with("essage") => found(text),
                    _ => visit_messages(child, found),
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|v| visit_messages(v, found)),
        _ => {}
    }
}

/// `None` if there is no echo. Echoes that overlap are hidden as one, so that no tail shows.
fn hide_echoes(message: &str, finder: &AhoCorasick) -> Option<String> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    // Matches come in the order of their ends, so one can overlap only the latest spans.
    for echo in finder.find_overlapping_iter(message) {
        let mut span = echo.range();
        while let Some(earlier) = spans.pop_if(|earlier| earlier.end > span.start) {
            span.start = span.start.min(earlier.start);
        }
        spans.push(span);
    }
    if spans.is_empty() {
        return None;
    }
    let (mut scrubbed, mut shown_from) = (String::new(), 0);
    for span in spans {
        scrubbed.extend([&message[shown_from..span.start], HIDDEN]);
        shown_from = span.end;
    }
    scrubbed.push_str(&message[shown_from..]);
    Some(scrubbed)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::Kind;
    use crate::problem::Origin;

    const WORK: Kind = Kind::new("example.com", &["v1"], "Work", "works");

    /// The values stand in one object, and the message in another.
    fn store(values: &[&str], message: &str) -> Store {
        let data = values.iter().enumerate();
        let data: Value = data.map(|(key, value)| (key.to_string(), *value)).collect();
        let status = json!({"conditions": [{"message": message}]});
        let mut store = Store::default();
        for (name, head, spec) in [
            ("holder", json!({}), json!({"kind": "Secret", "data": data})),
            ("echo", json!({"status": status}), json!({})),
        ] {
            store.insert(Arc::new(Object {
                kind: &WORK,
                kind_name: WORK.name.into(),
                namespace: "edge".into(),
                name: name.into(),
                labels: Arc::default(),
                origin: Origin::Hub,
                stored: true,
                head: head.to_string().into(),
                spec: Some(spec.to_string().into()),
                authored: None,
            }));
        }
        store
    }

    fn scrubbed(values: &[&str], message: &str) -> Value {
        let mut store = store(values, message);
        scrub_messages(&mut store);
        let echo = store.get(&WORK, "edge", "echo").unwrap();
        echo.decode_head::<Value>().unwrap()["status"]["conditions"][0]["message"].clone()
    }

    #[test]
    fn a_value_is_hidden_in_each_of_its_forms() {
        assert_eq!(scrubbed(&["hunter2"], "hunter2"), HIDDEN);
        assert_eq!(scrubbed(&["hunter2"], "é aHVudGVyMg== é"), "é (hidden) é");
        assert_eq!(scrubbed(&["aHVudGVyMgo="], "is hunter2!"), "is (hidden)!");
        assert_eq!(scrubbed(&["one\ntwo"], r"is one\ntwo"), "is (hidden)");
    }

    #[test]
    fn echoes_that_overlap_leave_no_tail() {
        assert_eq!(
            scrubbed(&["abc-def", "def-gh"], "<abc-def-gh>"),
            "<(hidden)>"
        );
        assert_eq!(scrubbed(&["x-x-x"], "<x-x-x-x>"), "<(hidden)>");
        let nested = ["b-bb", "c-cc", "a b-bb c-cc d"];
        assert_eq!(scrubbed(&nested, "<a b-bb c-cc d>"), "<(hidden)>");
    }

    #[test]
    fn echoes_side_by_side_are_hidden_one_by_one() {
        assert_eq!(scrubbed(&["a-aa", "b-bb"], "a-aab-bb"), "(hidden)(hidden)");
    }

    #[test]
    fn other_text_is_left_alone() {
        assert_eq!(scrubbed(&["abc", "hunter2"], "abc hunter"), "abc hunter");
        assert_eq!(scrubbed(&["hunter2", "hidden"], "hunter2"), HIDDEN);
    }

    #[test]
    fn values_that_no_message_can_hold_are_ruled_out() {
        let index = MessageIndex::of(&store(&[], "aaaaaa, and more"));
        assert!(index.may_contain("and more"));
        assert!(!index.may_contain("and less"));
        assert!(!index.may_contain(&"a".repeat(17)));
    }
}

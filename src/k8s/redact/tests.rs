use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::k8s::secret::*;
use crate::k8s::{Kind, Object, Store};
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
            member: None,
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
    let secrets = Secrets::of(&store);
    scrub_messages(&mut store, secrets, &Known::default());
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
fn escapes_and_wrapping_do_not_matter() {
    for (value, echo) in [
        ("a&b<c>\"d", r#"a\\u0026b\\u003cc\\u003e\\\"d"#),
        ("p@ss wörd", "p%40ss%20w%C3%B6rd"),
        ("päss😀word", r"p\u00e4ss\ud83d\ude00word"),
        ("a&b<c", "a&amp;b&lt;c"),
        (r"back\slash", r"back\\\\slash"),
        ("it's-mine", "it''s-mine"),
        ("hunter2\n", "aHVudGVyMg=="),
        ("aHVu\ndGVy\nMg==\n", "hunter2"),
        ("first line\nsecond line\n", "second line"),
        (r#"{"auths":{"r":{"password":"hunter22"}}}"#, "hunter22"),
    ] {
        let message = format!("is {echo}!");
        assert_eq!(scrubbed(&[value], &message), "is (hidden)!", "{value}");
    }
    assert_eq!(scrubbed(&["test"], "update state"), "update state");
}

#[test]
fn what_is_quoted_is_withheld_and_the_kind_of_error_stays() {
    let forbidden = r#"secrets "db" is forbidden: User "system:agent" cannot get resource "secrets" in API group "" in the namespace "shop""#;
    for (message, want) in [
        (forbidden, forbidden),
        (
            r#"Secret "db" is invalid: data[a]: Invalid value: "x"y": too long"#,
            r#"Secret "db" is invalid: data[a]: Invalid value: (hidden): too long"#,
        ),
        ("Invalid value: 12: no", "Invalid value: (hidden): no"),
        ("can't use 'x' or `y`", "can't use (hidden) or (hidden)"),
        ("got map[a:x b:y], no", "got map(hidden), no"),
        ("got [104 117] here", "got (hidden) here"),
        (r#"cut: "{\"a\":\"x y"#, "cut: (hidden)"),
        (r#"at ...|x","b":1|..., sorry"#, "at ...(hidden)..., sorry"),
        ("hex 68756e74657232 is bad", "hex (hidden) is bad"),
    ] {
        assert_eq!(quotes::withhold(message), want);
        assert_eq!(quotes::withhold(want), want);
    }
}

#[test]
fn text_that_only_mentions_secrets_embeds_none() {
    for text in [
        "data: keep it secret",
        "metadata: {}\nsecretName: db",
        "kind: ConfigMap\ndata: {a: b}",
        "sha256:363e2f6cfd7a646b2f1e0f161310acb9df5e138b6320ee8a6c823e561cb5b861",
    ] {
        assert!(!text::embeds_secret(text), "{text}");
    }
    assert!(!text::may_hold_secret(r#"{"metadata":{"name":"web"}}"#));
    assert!(!text::names_secret(r#"ConfigMap "db" is invalid"#));
}

proptest::proptest! {
    #[test]
    fn an_echo_is_hidden_in_any_company(noise in r#"([\\"'{}|%&é“ =:.unx0]|map\[){0,24}"#) {
        let message = format!("{noise} hunter2 {noise}");
        let hidden = scrubbed(&["hunter2", &noise], &message).to_string();
        assert!(!quotes::withhold(&hidden).contains("hunter2"));
    }
}

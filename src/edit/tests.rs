use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::{Unsafe, at, documents, secret_lines, shown};
use crate::k8s::{FieldPath, Segment};
use crate::report::{Operation, Patch};

fn path(text: &str) -> FieldPath {
    let step = |step: &str| {
        step.parse()
            .map_or(Segment::Key(step.into()), Segment::Index)
    };
    text.split('.').map(step).collect()
}

fn add(at: &str, value: Value) -> Patch {
    Patch::add(path(at), value)
}

fn replace(at: &str, value: Value) -> Patch {
    Patch::replace(path(at), value)
}

fn remove(at: &str) -> Patch {
    Patch::remove(path(at))
}

fn relocate(from: &str, to: &str) -> Patch {
    Patch::new(path(to), Operation::Move { from: path(from) })
}

/// Edits the last document.
fn edited(text: &str, patch: &Patch) -> Result<String, Unsafe> {
    let mut all = documents(text);
    let last = all.last_mut().ok_or(Unsafe::Layout)?;
    last.edit(&[(&FieldPath::default(), std::slice::from_ref(patch))])[0]?;
    Ok(all.iter().map(|it| it.lead.clone() + &it.text).collect())
}

/// Also with CRLF, after a byte order mark or another document, and with no final newline.
#[track_caller]
fn turns(old: &str, patch: Patch, new: &str) {
    let dresses: [fn(&str) -> String; 5] = [
        |text| text.into(),
        |text| format!("{text}\n"),
        |text| format!("{text}\n").replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}\n"),
        |text| format!("---\né: 1\n--- # next\n{text}\n"),
    ];
    for dress in dresses {
        assert_eq!(edited(&dress(old), &patch), Ok(dress(new)));
    }
}

fn config() -> Value {
    json!({
        "conditionRules": [{"celExpressions": ["a == 'b'"], "condition": "Progressing", "type": "CEL"}],
        "resourceIdentifier": {"group": "", "name": "web", "namespace": "no", "resource": "pods"},
    })
}

#[test]
fn a_scalar_keeps_its_quotes_and_its_comment() {
    turns("a: \"2\"  # two", replace("a", json!(2)), "a: 2  # two");
    turns("a: '1d'", replace("a", json!("24h")), "a: '24h'");
    turns("a: 1d", add("a", json!("24h")), "a: 24h");
    turns("a: yes", replace("a", json!("yes")), "a: \"yes\"");
    turns("a: [é, 1]", replace("a.1", json!("1")), "a: [é, \"1\"]");
    turns("a: # c\nb: 1", add("a", json!(1)), "a: 1 # c\nb: 1");
}

#[test]
fn a_new_list_of_maps_is_indented_as_the_file_is() {
    turns(
        "workload:\n  manifests:\n  - a: 1 # c\n    # more\n# of z\nz: 1",
        add("manifestConfigs", json!([config()])),
        r#"workload:
  manifests:
  - a: 1 # c
    # more
manifestConfigs:
- resourceIdentifier:
    group: ""
    resource: pods
    namespace: "no"
    name: web
  conditionRules:
  - condition: Progressing
    type: CEL
    celExpressions:
    - "a == 'b'"
# of z
z: 1"#,
    );
    turns(
        "a:\n    b:\n      - |\n        text",
        add("c", json!({"d": [1]})),
        "a:\n    b:\n      - |\n        text\nc:\n    d:\n      - 1",
    );
}

#[test]
fn an_empty_value_grows_into_a_block() {
    for empty in ["", " null", " ~", " []"] {
        let old = format!("a:{empty} # c\nb: 1");
        let new = "a: # c\n- k: 1\nb: 1";
        turns(&old, add("a", json!([{"k": 1}])), new);
    }
    turns("a: []", add("a.0", json!("x")), "a:\n- x");
    turns("a: {} # c", add("a.k", json!(1)), "a: # c\n  k: 1");
}

#[test]
fn a_new_key_goes_where_people_put_it() {
    let kind = || json!("All");
    turns(
        "s:\n  # c\n  all: {}",
        add("s.type", kind()),
        "s:\n  type: All\n  # c\n  all: {}",
    );
    turns(
        "l:\n- all: 1",
        add("l.0.type", kind()),
        "l:\n- type: All\n  all: 1",
    );
    turns(
        "metadata: {name: a, labels: {}}",
        add("metadata.namespace", json!("b")),
        "metadata: {name: a, namespace: b, labels: {}}",
    );
}

#[test]
fn flow_style_and_json_stay_so() {
    turns("a: [x]", add("a.1", json!({"k": [1]})), "a: [x, {k: [1]}]");
    turns(
        "a: [\n  x # c\n  ]",
        add("a.1", json!(1)),
        "a: [\n  x, # c\n  1\n  ]",
    );
    turns(
        r#"{"a":[]}{"a":[]}"#,
        add("a.0", json!("x")),
        r#"{"a":[]}{"a":["x"]}"#,
    );
    turns(
        "{\n\t\"a\": 1\n}",
        add("b", json!({"c": ["x"]})),
        "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": [\n\t\t\t\"x\"\n\t\t]\n\t}\n}",
    );
}

#[test]
fn replacing_an_item_touches_only_what_differs() {
    let long = "has(a.b) && a.b == 'c' || ".repeat(12) + "true";
    turns(
        "l:\n- type: CEL # c\n  e:\n  - >-\n    old\n    rule\n\n  old: 1\n- z",
        replace("l.0", json!({"type": "CEL", "e": [long]})),
        &format!("l:\n- type: CEL # c\n  e:\n  - \"{long}\"\n\n- z"),
    );
    turns(
        "e: # c\n  - a\n  - b\nz: 1",
        replace("e", json!(["x"])),
        "e: # c\n  - x\nz: 1",
    );
    turns("e: ['a']", replace("e", json!(["'x'"])), "e: [\"'x'\"]");
}

#[test]
fn a_removal_takes_its_own_lines_only() {
    turns("a: 1\n# c\nb:\n  - '# 1'", remove("b"), "a: 1\n# c");
    assert_eq!(
        edited("a: 1\nb:\n  - 1 # c", &remove("b")),
        Err(Unsafe::Comment)
    );
    turns("l:\n- a: 1\n  b: 2", remove("l.0.a"), "l:\n- b: 2");
    turns("l: # c\n- a\nz: 1", remove("l.0"), "l: [] # c\nz: 1");
    turns("l: [a, b, c]", remove("l.1"), "l: [a, c]");
    turns(
        "{\n \"a\": 1,\n \"b\": 2\n}",
        remove("b"),
        "{\n \"a\": 1\n}",
    );
}

#[test]
fn a_moved_entry_keeps_its_text() {
    turns("'a':  \"1\" # c", relocate("a", "b"), "'b':  \"1\" # c");
    turns("b:\na: 1", relocate("a", "b"), "b: 1");
    turns(
        "a: # c\n- 'x' # d\nb:\n    k: 1",
        relocate("a", "b.a"),
        "b:\n    k: 1\n    a: # c\n    - 'x' # d",
    );
    turns(
        "b:\n  a: 0x1 # c",
        relocate("b.a", "a"),
        "b: {}\na: 0x1 # c",
    );
}

#[test]
fn what_is_shared_is_not_edited() {
    let text = "a: &a {k: 1}\nb: *a\nc: {<<: *a, own: 1}\nd: &unused {k: 1}\n";
    for shared in ["a.k", "b.k", "b", "c.k"] {
        assert_eq!(
            edited(text, &replace(shared, json!(2))),
            Err(Unsafe::Shared)
        );
    }
    for own in ["c.own", "d.k"] {
        assert!(edited(text, &replace(own, json!(2))).is_ok());
    }
}

#[test]
fn an_edit_that_would_read_otherwise_is_not_made() {
    let two = |at| replace(at, json!(2));
    assert_eq!(edited("a: 1\na: 2\n", &remove("a")), Err(Unsafe::Layout));
    assert_eq!(edited("a: !!str 1\n", &two("a")), Err(Unsafe::Layout));
    assert_eq!(edited("a: 1\n", &two("b")), Err(Unsafe::Elsewhere));
    assert_eq!(
        edited("a: [~, 1, 1]\n", &two("a.1")),
        Err(Unsafe::EmptyItem)
    );
}

#[test]
fn the_lines_of_a_secret_are_found_however_it_is_written() {
    for secret in [
        "kind: Secret\nstringData: # hunter2\n  # hunter2\n  a: |\n    x\n    hunter2\n  # hunter2",
        "kind: Secret\ndata: {a: b,\n  c: hunter2}",
        "x: &p hunter2\nkind: Secret\ndata: {a: *p}",
        "x: &p\n  data:\n    a: hunter2\nm:\n  kind: Secret\n  <<: *p",
        "kind: Secret\ndata:\n  a: hunter2\ndata: {}",
        "a: 1\n# kind: Secret\n# data:\n#   a: hunter2",
        "m: |\n  kind: Secret\n  data:\n    a: hunter2",
        r#"{"kind":"Secret","data":{"a":"hunter2"}}"#,
    ] {
        let text = format!("---\nopen: 1\n---\n{secret}\n---\nopen: 1\n");
        for (line, is_hidden) in text.lines().zip(secret_lines(&text, &Default::default())) {
            assert!(is_hidden || !line.contains("hunter2"), "{text}");
            assert!(!is_hidden || !line.contains("open"), "{text}");
        }
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let words = [
        "x",
        "yes",
        "1.10",
        "a: b",
        "it's \"é\"",
        "",
        "two\nlines",
        "# no",
    ];
    let scalar = prop_oneof![
        (0..9).prop_map(Value::from),
        prop::sample::select(words.to_vec()).prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[a-d]", inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn paths(value: &Value, path: FieldPath, all: &mut Vec<FieldPath>) {
    for (key, child) in value.as_object().into_iter().flatten() {
        paths(child, path.key(key), all);
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        paths(child, path.index(index), all);
    }
    all.push(path);
}

/// That the result reads as the patched value, the editor checks itself: here it may refuse
/// only to drop a comment.
#[test]
fn any_edit_is_made_and_leaves_the_rest_alone() {
    let config = Config {
        cases: 1500,
        failure_persistence: None,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let cases = (
        any_value(),
        any_value(),
        any::<prop::sample::Index>(),
        0..4,
        0..5,
    );
    let result =
        TestRunner::new_with_rng(config, rng).run(&cases, |(old, new, pick, verb, form)| {
            let root = json!({"a": 1, "m": old, "z": 1});
            let mut all = Vec::new();
            paths(&old, "m".into(), &mut all);
            let target = pick.get(&all).clone();
            let patch = match (verb, at(&root, target.segments())) {
                (0, _) => Patch::remove(target),
                (1, Some(Value::Object(_))) => Patch::add(target.key("type"), new),
                (1, Some(Value::Array(items))) => Patch::add(target.index(items.len()), new),
                (2, _) if matches!(target.segments().last(), Some(Segment::Index(_))) => {
                    Patch::add(target, new)
                }
                _ => Patch::replace(target, json!([new])),
            };
            let (head, middle, tail) = match form {
                0 => ("a:  1 # a\n", shown(&json!({"m": old})), "\n# z\n'z': 1"),
                1 => {
                    let commented = shown(&json!({"m": old})).replace('\n', " # c\r\n# d\r\n");
                    ("a: 1\r\n", commented, "\r\nz: 1\r\n")
                }
                2 => ("a: 1\n", format!("m: {old}"), "\nz: 1\n"),
                3 => ("{\"a\":1,", format!("\"m\":{old}"), "\"z\":1}"),
                _ => (
                    "{\n  \"a\": 1,\n",
                    format!("  \"m\": {old:#}"),
                    "\n  \"z\": 1\n}\n",
                ),
            };
            let comma = if head.starts_with('{') { "," } else { "" };
            let text = format!("{head}{middle}{comma}{tail}");
            let result = edited(&text, &patch);
            let is_kept = |it: &String| it.starts_with(head) && it.ends_with(tail);
            let drops_comment = result == Err(Unsafe::Comment)
                && form == 1
                && !matches!(patch.operation, Operation::Add { .. });
            let is_same = result == Err(Unsafe::Unsettled);
            prop_assert!(
                is_same || drops_comment || result.as_ref().is_ok_and(is_kept),
                "{text}\n{patch:?}\n{result:?}"
            );
            Ok(())
        });
    assert_eq!(result.map_err(|error| error.to_string()), Ok(()));
}

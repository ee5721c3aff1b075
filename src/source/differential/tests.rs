use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{ALWAYS_CUT, Exception, ReadMode, Verdict, assert_agreement, compare, read};
use crate::k8s::{duration, quantity};
use crate::source::{limits, yaml};

/// Strings that look like structure, or like another type.
fn text() -> impl Strategy<Value = String> {
    let awkward = [
        "yes",
        "0644",
        "1_000",
        "null",
        "<<",
        "- a",
        "spec:\n  x",
        "\"}]",
        "a\\",
        "*a",
        "&a",
        "---",
        "# c",
        " ",
        "",
        "items:",
    ];
    prop_oneof![
        prop::sample::select(awkward.to_vec()).prop_map(String::from),
        any::<String>(),
        "[a-z]{1,4}"
    ]
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        text().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        Just(json!(0.25))
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map(text(), inner, 0..4)
                .prop_map(|map| Value::Object(map.into_iter().collect())),
        ]
    })
}

/// Works that share some of their specs.
fn list() -> impl Strategy<Value = Value> {
    (prop::collection::vec(value(), 2), prop::collection::vec((0..2_usize, value()), 1..6)).prop_map(|(specs, works)| {
        let work = |(index, (spec, note)): (usize, (usize, Value))| {
            json!({
                "apiVersion": "work.open-cluster-management.io/v1",
                "kind": "ManifestWork",
                "metadata": {"name": "web", "namespace": format!("c{index}"), "uid": "u", "annotations": {"note": note}},
                "spec": {"workload": {"manifests": [specs[spec]]}},
                "status": {"conditions": [note]},
            })
        };
        json!({"apiVersion": "v1", "items": works.into_iter().enumerate().map(work).collect::<Vec<_>>(), "kind": "List"})
    })
}

fn count(text: &str) -> Option<usize> {
    assert_agreement(text.as_bytes()).map(|objects| objects.len())
}

const WORK: &str = "\
- apiVersion: work.open-cluster-management.io/v1
  kind: ManifestWork
  metadata:
    name: web
    uid: u
  spec:
    note: |+
      text
    workload:
      manifests:
      - metadata:
          name: app
  status:
    conditions: []
";

fn yaml_list(items: &str) -> String {
    format!("apiVersion: v1\nitems:\n{items}kind: List\n")
}

/// An item of a List as a document of its own.
fn document(item: &str) -> String {
    item.lines()
        .map(|line| format!("{}\n", &line[2..]))
        .collect()
}

fn sound_input() -> impl Strategy<Value = String> {
    let list = yaml_list(&WORK.repeat(2));
    let json = serde_json::to_string_pretty(&yaml::parse(&list).unwrap()).unwrap();
    let indented: String = WORK.lines().map(|line| format!("  {line}\n")).collect();
    let typed = "apiVersion: work.open-cluster-management.io/v1\nkind: ManifestWorkList\nitems:\n";
    prop::sample::select(vec![
        format!("{typed}{WORK}- metadata: &m\n    name: a\n- metadata: *m\n"),
        format!("{}---\n{}", document(WORK), yaml_list(&indented.repeat(2))),
        format!("{}---\nitems:\n- a\n", document(WORK)),
        format!("{json}\n---\n{}", document(WORK)),
        list.replace("  status:", "    last: |+\n      text\n\n  status:"),
        list,
        json,
    ])
}

#[derive(Clone, Debug)]
enum Edit {
    Remove,
    Repeat,
    Indent,
    Outdent,
    Append(&'static str),
    Prepend(&'static str),
    Insert(&'static str),
    SetValue(&'static str),
}

impl Edit {
    fn apply(&self, line: &str) -> String {
        let content = line.trim_start();
        let indent = &line[..line.len() - content.len()];
        match self {
            Self::Remove => String::new(),
            Self::Repeat => format!("{line}\n{line}"),
            Self::Indent => format!("  {line}"),
            Self::Outdent => line.replacen("  ", "", 1),
            Self::Append(text) => format!("{line}{text}"),
            Self::Prepend(text) => format!("{indent}{text}{content}"),
            Self::Insert(text) => format!("{indent}{text}\n{line}"),
            Self::SetValue(text) => {
                let key = line.split(':').next().unwrap_or_default();
                format!("{key}: {text}")
            }
        }
    }
}

/// A sound input with a few of its lines spoiled.
fn spoiled_input() -> impl Strategy<Value = String> {
    const FRAGMENTS: &str = "\"¦'¦[¦]¦{¦}¦,¦\\¦#¦ # c¦\t¦\r¦\n¦\u{85}¦\u{2028}¦\u{feff}¦-¦- ¦? ¦---¦...¦|¦>¦\
        null¦[]¦1e999¦&m ¦*m¦<<: *m¦x: &m {a: 1}¦x: *m¦{\"a\":&m 1}¦!!str ¦${X}¦items:¦items: []¦\
        spec:¦spec: {}¦kind: List¦kind: Node¦apiVersion: v1¦\"spec\": null,¦\"items\": [],";
    let fragment = || prop::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
    let edit = prop_oneof![
        Just(Edit::Remove),
        Just(Edit::Repeat),
        Just(Edit::Indent),
        Just(Edit::Outdent),
        fragment().prop_map(Edit::Append),
        fragment().prop_map(Edit::Prepend),
        fragment().prop_map(Edit::Insert),
        fragment().prop_map(Edit::SetValue),
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), edit), 1..4);
    (sound_input(), edits).prop_map(|(text, edits)| {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        for (place, edit) in edits {
            let line = place.get_mut(&mut lines);
            *line = edit.apply(line);
        }
        lines.join("\n")
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1024, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spoiled_input_is_read_alike_or_refused_alike(text in spoiled_input()) {
        assert_agreement(text.as_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back_the_same(value in value()) {
        prop_assert_eq!(yaml::parse(&yaml::to_string(&value)).unwrap(), value);
    }

    #[test]
    fn cutting_a_yaml_list_changes_nothing(list in list()) {
        let items = list["items"].as_array().unwrap();
        let documents: String = items.iter().map(|item| format!("---\n{}", yaml::to_string(item))).collect();
        for text in [yaml::to_string(&list), serde_yaml::to_string(&list).unwrap().replace("<<", "x"), documents] {
            prop_assert_eq!(count(&text), Some(items.len()), "{}", text);
        }
    }

    #[test]
    fn cutting_a_json_list_changes_nothing(list in list()) {
        let mut text = Vec::new();
        crate::render::data::json(&mut text, &list).unwrap();
        for text in [String::from_utf8(text).unwrap(), list.to_string()] {
            prop_assert_eq!(count(&text), list["items"].as_array().map(Vec::len));
        }
    }

    #[test]
    fn a_list_that_is_cut_short_never_gives_part_of_its_items(list in list(), share in 0.0..1.0) {
        for text in [yaml::to_string(&list), list.to_string()] {
            let kept = &text.as_bytes()[..((text.len() - 2) as f64 * share) as usize];
            for mode in [ReadMode::DEFAULT, ALWAYS_CUT] {
                prop_assert!(read(kept, mode).ok().is_none_or(|reading| reading.objects.is_empty()));
            }
        }
    }

    #[test]
    fn whole_durations_add_up(hours in 0..9999_i64, minutes in 0..999_i64, millis in 0..99_999_i64) {
        let parsed = duration::parse(&format!("{hours}h{minutes}m{millis}ms")).unwrap();
        prop_assert_eq!(parsed.as_millis(), i128::from((hours * 60 + minutes) * 60_000 + millis));
    }

    #[test]
    fn no_text_gives_an_infinite_quantity(text in "[-+0-9.eEKMGinmk]{0,12}") {
        prop_assert!(quantity::parse(&text).is_none_or(f64::is_finite));
    }
}

#[test]
fn anchors_cross_items_and_are_redefined() {
    let work = |name: &str, spec: &str| {
        format!(
            "- apiVersion: work.open-cluster-management.io/v1\n  kind: ManifestWork\n  metadata: {{name: {name}}}\n  spec: {spec}\n"
        )
    };
    let items = [
        work("a", "&s {v: &n 1}"),
        work("b", "&t {w: *s}"),
        work("c", "&s {v: 2}"),
        work("d", "[*s, *t, *n, *top]"),
    ];
    let objects = assert_agreement(
        format!(
            "apiVersion: &top v1\nitems:\n{}kind: List\n",
            items.concat()
        )
        .as_bytes(),
    )
    .unwrap();
    assert_eq!(
        objects[3].spec.as_deref(),
        Some(r#"[{"v":2},{"w":{"v":1}},1,"v1"]"#)
    );
}

fn assert_both_refuse(text: &str) {
    let verdict = compare(text.as_bytes(), ALWAYS_CUT);
    assert!(matches!(verdict, Verdict::BothRefuse), "{text}");
}

#[test]
fn a_list_that_is_shared_among_threads_reads_the_same() {
    let works = 3 * limits::WHOLE_LIST_BYTES / WORK.len();
    let work = |index| WORK.replace("web", &format!("web{index}"));
    let list = yaml_list(&(0..works).map(work).collect::<String>());
    let json = serde_json::to_string_pretty(&yaml::parse(&list).unwrap()).unwrap();
    assert_eq!([count(&list), count(&json)], [Some(works); 2]);
}

#[test]
fn a_work_that_no_server_holds_has_its_spec_examined() {
    let manifest = WORK.replace("uid: u", "labels: {}");
    let manifest = document(manifest.split("  status:").next().unwrap());
    assert_both_refuse(&manifest.replace("name: app", "name: ${APP}"));
    let objects = assert_agreement(format!("{manifest}  executor: null\n").as_bytes()).unwrap();
    let authored = objects[0].authored.as_ref().unwrap();
    assert_eq!(authored.cleared, [["spec", "executor"]]);
}

#[test]
fn an_item_takes_its_api_version_from_a_typed_list() {
    let list = "apiVersion: v1\nkind: NodeList\nitems:\n- kind: Node\n  metadata: {name: a}\n";
    assert_eq!(count(list), Some(1));
}

#[test]
fn an_object_joined_to_the_front_of_a_list_is_not_lost() {
    assert_both_refuse(&(document(WORK) + &yaml_list(WORK)));
}

#[test]
fn a_list_is_judged_by_its_own_items() {
    let after_an_object = format!("{}---\nitems:\n- a\n", document(WORK));
    assert_eq!(count(&after_an_object), Some(1));
    assert_eq!(count(&yaml_list("- a\n")), Some(0));
}

#[test]
fn an_anchor_may_follow_a_colon() {
    let work = |spec: &str| WORK.replace("note: |+\n      text", spec);
    let items = ["a: &n 1", r#"a: {"b":&n 2}"#, "a: *n"].map(work);
    assert_eq!(count(&yaml_list(&items.concat())), Some(3));
}

#[test]
fn a_unicode_line_break_hides_nothing_in_a_spec() {
    assert_eq!(
        count(&yaml_list(
            &WORK
                .replace("\n  status", "\u{85}  status")
                .replace("    conditions: []", "    a: 1")
        )),
        Some(1)
    );
}

#[test]
fn a_unicode_line_break_stays_in_the_block_scalar_before_it() {
    let in_spec = WORK.replace("  status:", "    last: |+\n      a\n\u{85}\n  status:");
    let in_status = format!("{WORK}    last: |+\n      a\n\u{85}\n");
    for item in [in_spec, in_status] {
        assert_eq!(count(&yaml_list(&item)), Some(1));
    }
}

#[test]
fn each_exception_is_needed() {
    let deep = format!("- {}{}\n", "[".repeat(127), "]".repeat(127));
    let two_on_a_line = format!("{}\u{85}{WORK}", WORK.trim_end());
    for (text, exception) in [
        (yaml_list(&deep), Exception::Limit),
        (yaml_list(WORK) + "items: []\n", Exception::JoinedList),
        (yaml_list("- 'a\nb'\n"), Exception::OpenAcrossCut),
        (yaml_list("- &a b\n") + "c: *a", Exception::AliasAfterItems),
        (yaml_list(&two_on_a_line), Exception::UnicodeLineBreak),
        (r#"{"a": b}"#.into(), Exception::NoSecondTry),
    ] {
        let verdict = compare(text.as_bytes(), ALWAYS_CUT);
        let is_excused = matches!(verdict, Verdict::Excused(excuse) if excuse == exception);
        assert!(is_excused, "{exception:?}");
    }
}

#[test]
fn what_fuzzing_found_stays_fixed() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/fuzz");
    let files: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
        .collect();
    assert!(!files.is_empty());
    files.iter().for_each(|bytes| drop(assert_agreement(bytes)));
}

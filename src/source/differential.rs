//! Reads the same bytes by the fast paths and by the plain one, for property tests and fuzzing.

use std::sync::Arc;

use super::Recorder;
use super::stream::{self, ReadMode};
use crate::catalog;
use crate::k8s::Object;
use crate::problem::Origin;

/// `None` if the input is refused.
fn read(bytes: &[u8], mode: ReadMode) -> Option<Vec<Object>> {
    let file = Origin::File {
        path: Arc::from("input"),
        line: 1,
    };
    let mut contents = stream::read(
        bytes,
        &file,
        &Recorder::new(catalog::kinds(), "default"),
        mode,
    );
    contents
        .objects
        .sort_by_key(|object| object.json().into_owned());
    (contents.problems.is_empty() && contents.problems_if_needed.is_empty())
        .then_some(contents.objects)
}

/// Returns the objects, if both ways accept the input. They must then have read the same.
pub fn assert_agreement(bytes: &[u8]) -> Option<Vec<Object>> {
    let (fast, plain) = (
        read(
            bytes,
            ReadMode::Fast {
                whole_list_bytes: 0,
            },
        ),
        read(bytes, ReadMode::Plain),
    );
    let (fast, plain) = (fast?, plain?);
    let json = |objects: &[Object]| {
        objects
            .iter()
            .map(|object| object.json().into_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(json(&fast), json(&plain));
    Some(fast)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::assert_agreement;
    use crate::k8s::{duration, quantity};
    use crate::source::yaml;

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
            let text = String::from_utf8(text).unwrap().replace(['\u{feff}', '\u{fffe}', '\u{ffff}'], "");
            prop_assert_eq!(count(&text), list["items"].as_array().map(Vec::len));
        }

        #[test]
        fn a_list_that_is_cut_short_never_gives_part_of_its_items(list in list(), share in 0.0..1.0) {
            for text in [yaml::to_string(&list), list.to_string()] {
                let kept = &text.as_bytes()[..((text.len() - 2) as f64 * share) as usize];
                for mode in [super::ReadMode::DEFAULT, super::ReadMode::Fast { whole_list_bytes: 0 }] {
                    prop_assert!(super::read(kept, mode).is_none_or(|objects| objects.is_empty()));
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

    #[test]
    fn what_fuzzing_found_stays_mended() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/fuzz");
        let files: Vec<_> = std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
            .collect();
        assert!(!files.is_empty());
        files.iter().for_each(|bytes| drop(assert_agreement(bytes)));
    }
}

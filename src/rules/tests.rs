//! A finding can be found under the name that the user sees.

use std::fs;

use walkdir::WalkDir;

use super::ALL;

#[test]
fn each_rule_is_listed_and_lies_in_a_file_named_after_its_code() {
    let mut declared = Vec::new();
    for entry in WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules")) {
        let path = entry.unwrap().into_path();
        let text = fs::read_to_string(&path).unwrap_or_default();
        let mut lines = text.lines();
        while lines.any(|line| line.starts_with("pub const RULE: Rule")) {
            let name = path.file_stem().unwrap().to_string_lossy();
            let code = name.replace('_', "-");
            let spellings = [
                format!("code: Code(\"{code}\"),"),
                format!("code: Code::{},", name.to_uppercase()),
            ];
            let written = lines.next().unwrap().trim().to_owned();
            assert!(spellings.contains(&written), "{path:?} has {written}");
            declared.push(code);
        }
    }
    let rules = ALL.iter().flat_map(|set| set.rules);
    let mut listed = Vec::from_iter(rules.map(|rule| rule.code.0));
    declared.sort();
    listed.sort();
    assert_eq!(declared, listed);
}

//! The model-labelled cases in `testdata/cases/field-*`: what a command must and must not say.

use std::collections::BTreeSet;

use fancy_regex::Regex;
use serde_json::{Value, json};

use crate::support::{Run, actions, command, findings, finish, items, read, root, text};

fn run(case: &str, now: &str, args: &[&str]) -> Run {
    let mut command = command("");
    command.current_dir(root().join(case));
    command.args(args).args(["--now", now]);
    finish(command, "")
}

fn texts(list: &Value) -> Vec<&str> {
    items(list).iter().map(text).collect()
}

/// Phrases that the cases forbid, as they read then and now, so that each check can still fail.
const REWORDED: [(&str, &str); 2] = [
    ("API server refuses", "API server rejects"),
    ("its work is deleted", "its ManifestWork is deleted"),
];

fn in_present_words(pattern: &str) -> String {
    REWORDED.iter().fold(pattern.into(), |pattern, (old, new)| {
        pattern.replace(old, &format!("(?:{old}|{new})"))
    })
}

fn faults_in_text(rule: &Value, run: &Run) -> Vec<String> {
    let all = format!("{}{}", run.stdout, run.stderr);
    let all = all.split_whitespace().collect::<Vec<_>>().join(" ");
    let says = |pattern: &&str| Regex::new(pattern).unwrap().is_match(&all).unwrap();
    let mut faults = Vec::new();
    let allowed = rule.get("exit").cloned().unwrap_or(json!([0]));
    if !items(&allowed).contains(&json!(run.code)) {
        faults.push(format!("exit {:?}: {all}", run.code));
    }
    let unsaid = texts(&rule["says"]).into_iter().filter(|it| !says(it));
    faults.extend(unsaid.map(|pattern| format!("does not say {pattern}")));
    let never = texts(&rule["never"]).into_iter().map(in_present_words);
    let said = never.filter(|it| says(&it.as_str()));
    faults.extend(said.map(|pattern| format!("says {pattern}")));
    faults
}

fn faults_in_report(rule: &Value, report: &Value) -> Vec<String> {
    let found = findings(report).into_iter();
    let codes: Vec<&Value> = found.map(|finding| &finding["code"]).collect();
    let lacking = items(&rule["codes"])
        .iter()
        .filter(|it| !codes.contains(it));
    let mut faults: Vec<String> = lacking.map(|code| format!("lacks {code}")).collect();
    let surplus = items(&rule["notCodes"]).iter();
    faults.extend((surplus.filter(|it| codes.contains(it))).map(|code| format!("has {code}")));
    let first = &report["rollouts"][0];
    if !rule["phase"].is_null() && !items(&rule["phase"]).contains(&first["phase"]) {
        faults.push(format!("phase {}", first["phase"]));
    }
    let actions: BTreeSet<_> = items(&report["rollouts"])
        .iter()
        .flat_map(actions)
        // The cases write "None" for a target that has no name yet.
        .map(|action| {
            if action.contains(' ') {
                action
            } else {
                action + " None"
            }
        })
        .collect();
    let placements = items(&report["placements"]).iter();
    let left: BTreeSet<_> = placements.flat_map(|it| texts(&it["left"])).collect();
    for (key, got) in [
        ("actions", json!(actions)),
        ("left", json!(left)),
        ("blast", first["blastRadius"]["reached"].clone()),
    ] {
        if rule.get(key).is_some_and(|want| *want != got) {
            faults.push(format!("{key} {got}"));
        }
    }
    faults
}

fn faults(case: &str) -> Vec<String> {
    let want: Value = serde_json::from_str(&read(&format!("{case}/expected.json"))).unwrap();
    let mut faults = Vec::new();
    for rule in items(&want["runs"]) {
        let (now, args) = (text(&want["now"]), texts(&rule["args"]));
        faults.extend(faults_in_text(rule, &run(case, now, &args)));
        let keys = ["phase", "codes", "notCodes", "actions", "blast", "left"];
        if keys.iter().any(|key| rule.get(key).is_some()) {
            let report = run(case, now, &[&args[..], &["-o", "json"]].concat()).json();
            faults.extend(faults_in_report(rule, &report));
        }
    }
    faults
}

fn assert_all_hold(suite: &str) {
    let suite = format!("testdata/cases/{suite}");
    let folders = std::fs::read_dir(root().join(&suite)).unwrap();
    let names = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = names.map(|name| format!("{suite}/{name}")).collect();
    assert!(!names.is_empty());
    let differing: Vec<_> = (names.into_iter())
        .map(|case| (faults(&case), case))
        .filter(|(faults, _)| !faults.is_empty())
        .collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

#[test]
fn gates() {
    assert_all_hold("field-gates");
}

#[test]
fn agent() {
    assert_all_hold("field-agent");
}

#[test]
fn repository() {
    assert_all_hold("field-repository");
}

#[test]
fn others() {
    assert_all_hold("field-others");
}

#[test]
fn credentials() {
    assert_all_hold("field-credentials");
}

#[test]
fn ledger() {
    assert_all_hold("field-ledger");
}

#[test]
fn input() {
    assert_all_hold("field-input");
}

#[test]
fn apply() {
    assert_all_hold("field-apply");
}

#[test]
fn order() {
    assert_all_hold("field-order");
}

#[test]
fn deliveries() {
    assert_all_hold("field-deliveries");
}

#[test]
fn on_call() {
    assert_all_hold("field-on-call");
}

#[test]
fn everyday() {
    assert_all_hold("field-everyday");
}

#[test]
fn review() {
    assert_all_hold("field-review");
}

#[test]
fn rig() {
    assert_all_hold("field-rig");
}

//! What a reader sees first, and can paste.

use serde_json::json;

use crate::support::Work::*;
use crate::support::hub::{MANIFESTS, SET};
use crate::support::{Folder, Hub, Objects, command, diff, edit, finish, mwrs};

const MERGE: &str = "diff --base testdata/ocm/hub.yaml -o markdown -f testdata/ocm";

#[test]
fn a_comment_starts_with_its_failed_gates_at_any_size() {
    for size in [65_536, 300] {
        let run = mwrs(&format!(
            "{MERGE}/eu-only.yaml --fail-on deletes --max-size {size}"
        ))
        .exits(1);
        assert!(
            run.stdout
                .starts_with("> [!CAUTION]\n> **Gate deletes failed:**"),
            "{}",
            run.stdout
        );
    }
    let check = mwrs("check -f testdata/ocm/mistakes.yaml -o markdown").exits(1);
    assert!(check.stdout.starts_with("> [!CAUTION]"));
    let passed = mwrs(&format!("{MERGE}/web-1.5.yaml --fail-on deletes")).exits(0);
    assert!(passed.stdout.starts_with("### Updates"));
}

#[test]
fn a_comment_folds_only_a_long_change() {
    let hub = Hub::new(1, &[Succeeded]).build();
    let is_folded = |count: usize| {
        let map = |n| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("c{n}"), "namespace": "shop"}});
        let change = edit(&hub, SET, MANIFESTS, Vec::from_iter((0..count).map(map)));
        diff(&hub, &change, "-o markdown")
            .stdout
            .contains("<summary>Changes")
    };
    assert_eq!([1, 30].map(is_folded), [false, true]);
}

#[test]
fn a_long_agent_error_is_whole_only_in_wide_and_json() {
    let dump = "Name:\"web\", Env:nil, ".repeat(100);
    let error = format!("spec.template: Invalid value: core.PodSpec{{{dump}}}: field is immutable");
    let hub = Hub::new(1, &[ApplyFailed]).build();
    let hub = hub.set("ManifestWork", "status/conditions/0/message", error);
    for line in [
        "plan",
        "explain",
        "explain --cluster c1",
        "explain -o markdown",
    ] {
        let run = hub
            .run(line)
            .prints("spec.template")
            .prints("field is immutable");
        assert!(!run.stdout.contains("Env:nil"), "{}", run.stdout);
    }
    for format in ["wide", "json"] {
        let run = hub.run(&format!("explain -o {format}"));
        assert!(run.stdout.matches("Env:nil").count() >= 100);
    }
}

#[test]
fn a_missed_deadline_may_still_clear() {
    let timed_out = Objects::case("ocm-addon/mandatory-group-timed-out");
    timed_out
        .run("explain")
        .prints("Clears by itself: possibly");
    timed_out
        .run("plan")
        .prints("continues if the clusters that timed out");
    mwrs("explain -f testdata/ocm/stuck.yaml").prints("Clears by itself: no");
}

#[test]
fn the_suggested_command_runs_as_it_is_printed() {
    let folder = Folder::new();
    let stuck = Objects::example("ocm/stuck");
    let file = folder.write("it's a hub.json", stuck.json());
    let plan = mwrs(&format!("plan -f \"{file}\" --stuck-after 1h")).stdout;
    let suggested = plan
        .lines()
        .find_map(|it| it.trim().strip_prefix("mwrs "))
        .unwrap();
    assert!(suggested.contains("--stuck-after"), "{suggested}");
    finish(command(suggested), "").exits(0).prints("Cause:");
    stuck
        .run("plan")
        .prints("give its name and the same input to `mwrs explain`");
}

#[test]
fn a_command_takes_only_the_flags_that_its_help_shows() {
    let help = finish(command("fix --help"), "")
        .exits(0)
        .prints("Examples:");
    assert!(!help.stdout.contains("--stuck-after"));
    mwrs("fix -f testdata/ocm/web-1.5.yaml --stuck-after 1m").exits(2);
}

#[test]
fn completions_offer_gates_codes_and_versions() {
    for shell in ["bash", "zsh", "fish"] {
        let run = finish(command(&format!("completions {shell}")), "");
        run.prints("prunes")
            .prints("placement-empty")
            .prints("1.2")
            .prints("2.14");
    }
}

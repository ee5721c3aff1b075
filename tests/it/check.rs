//! `mwrs check`.

use serde_json::{Value, json};

use crate::support::hub::{MANIFESTS, SET, STRATEGY};
use crate::support::{Folder, Hub, Objects, findings, mwrs, pipe, read, text};

fn manifest(hub: &Hub) -> Objects {
    hub.build().only(SET).manifests()
}

fn staged() -> Objects {
    manifest(&Hub::new(2, &[]).progressive(json!({"maxConcurrency": 1})))
}

#[test]
fn the_commonest_rollout_passes_even_on_warnings() {
    manifest(&Hub::new(2, &[]).without_rules())
        .run("check --fail-on warnings")
        .exits(0)
        .prints("Passed");
    mwrs("check -f testdata/ocm/web-1.5.yaml -f testdata/ocm/eu-only.yaml --fail-on warnings")
        .exits(0);
}

#[test]
fn each_bad_value_says_what_it_leads_to() {
    for (key, value, effect) in [
        ("progressive/progressDeadline", json!("1d"), "rejects"),
        ("progressive/progressDeadline", json!("1.5h"), "rejects"),
        ("progressive/progressDeadline", json!(600), "rejects"),
        ("progressive/progressDeadline", json!("none"), "rejects"),
        ("progressive/maxConcurrency", json!("150%"), "rejects"),
        ("progressive/maxConcurrency", json!("12.5%"), "rejects"),
        ("type", json!("progressive"), "rejects"),
        (
            "progressive/maxFailures",
            json!("2"),
            "skips this placementRef",
        ),
        (
            "progressive/progressDeadline",
            json!("10mins"),
            "skips this placementRef",
        ),
        (
            "progressive/progressDeadline",
            json!("9999999999h"),
            "skips this placementRef",
        ),
        ("progressive/minSuccessTime", json!("1d"), "stops for every"),
    ] {
        staged()
            .set(SET, &format!("{STRATEGY}/{key}"), value)
            .run("check")
            .exits(1)
            .prints("invalid-value")
            .prints(effect);
    }
    staged()
        .set(
            SET,
            &format!("{STRATEGY}/progressive/progressDeadline"),
            "1h30m",
        )
        .run("check")
        .exits(0);
}

#[test]
fn a_bad_value_in_a_misnamed_field_is_told_as_what_comes_next() {
    let with = |key: &str| {
        staged()
            .set(SET, &format!("{STRATEGY}/progressive/{key}"), "50min")
            .run("check")
            .stdout
    };
    assert!(
        with("timeout")
            .contains("After the name is fixed, this problem remains: spec.placementRefs[0]")
    );
    assert!(!with("progressDeadline").contains("After the name"));
}

#[test]
fn an_unknown_field_gets_a_suggestion() {
    for (path, suggestion) in [
        (
            "spec/placementRefs/0/rolloutStrategy/rolloutType",
            "Merge rolloutType into type, which is there already.",
        ),
        (
            "spec/placementRefs/0/rolloutStrategy/maxConcurrency",
            "Did you mean progressive.maxConcurrency?",
        ),
        (
            "spec/placementRefs/0/RolloutStrategy",
            "Did you mean rolloutStrategy?",
        ),
        (
            "spec/manifestWorkTemplate/workload/deleteOption",
            "Did you mean deleteOption one level higher?",
        ),
        ("metadata/lables", "Did you mean labels?"),
    ] {
        staged()
            .set(SET, path, json!({"a": 1}))
            .run("check")
            .exits(1)
            .prints(suggestion);
    }
    staged()
        .set(SET, STRATEGY, json!({"rolloutType": "Progressive"}))
        .run("check")
        .prints("Did you mean type? kubectl rejects the object; clients without strict validation drop the field, so that the type is All");
    let scrape = staged().set(
        SET,
        "spec/manifestWorkTemplate/manifestConfigs/0/feedbackScrapeType",
        "Watch",
    );
    scrape
        .run("check --ocm-version 1.1")
        .exits(1)
        .prints("needs OCM 1.2");
    scrape.run("check --ocm-version 1.2").exits(0);
}

#[test]
fn a_mandatory_group_is_checked_against_the_placements_manifest() {
    let with = |name: &str| {
        let hub = Hub::new(2, &[]).progressive(
            json!({"maxConcurrency": 1, "mandatoryDecisionGroups": [{"groupName": name}]}),
        );
        manifest(&hub).and(hub.build().only("Placement").manifests())
    };
    with("canary").run("check").exits(0);
    with("canry")
        .run("check")
        .exits(1)
        .prints("Did you mean canary?");
    with("canry").without("Placement").run("check").exits(0);
}

#[test]
fn findings_point_at_their_lines_in_yaml_and_json() {
    let places = |report: Value| {
        findings(&report)
            .iter()
            .map(|f| format!("{} {}", text(&f["code"]), f["line"]))
            .collect::<Vec<_>>()
    };
    let yaml = mwrs("check -f testdata/ocm/mistakes.yaml -o json")
        .exits(1)
        .json();
    assert_eq!(
        places(yaml),
        [
            "no-progressing-rule 15",
            "invalid-value 13",
            "unknown-field 14"
        ]
    );
    let json = Objects::example("ocm/mistakes").json();
    let line = json
        .lines()
        .position(|line| line.contains("maxConcurrency"))
        .unwrap()
        + 1;
    assert_eq!(
        places(pipe("check -f - -o json", json).json())[1],
        format!("invalid-value {line}")
    );
}

#[test]
fn one_run_reports_unreadable_files_and_findings_alike() {
    let folder = Folder::new();
    folder.write("a.yaml", read("testdata/ocm/mistakes.yaml"));
    folder.write(
        "b.yaml",
        "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nspec: [\n",
    );
    folder.write(
        "c.yaml",
        "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: placement\nmetadata: {name: a}\n",
    );
    let run = mwrs(&format!("check -f {} -o github", folder.path("")))
        .exits(2)
        .warns("b.yaml:3")
        .warns("Did you mean Placement?");
    run.prints("a.yaml,line=13,title=invalid-value::")
        .prints("b.yaml,line=3,title=unreadable input::")
        .prints("Not all input could be read");
}

#[test]
fn a_flag_or_an_annotation_waives_a_code() {
    let stalls = manifest(
        &Hub::new(2, &[])
            .progressive(json!({"maxConcurrency": 1}))
            .without_rules(),
    );
    stalls.run("check").exits(1);
    stalls
        .run("check --waive no-progressing-rule")
        .exits(0)
        .prints("Waived: no-progressing-rule.");
    let waived = stalls.set(
        SET,
        "metadata/annotations/mwrs~waive",
        "dotted-name, no-progressing-rule",
    );
    assert_eq!(
        waived.run("check -o json").exits(0).rollout()["waived"][0]["code"],
        "no-progressing-rule"
    );
}

#[test]
fn templates_must_be_rendered_first() {
    let file = read("testdata/ocm/web-1.5.yaml");
    for (from, to, line) in [
        (
            "name: web\n  namespace",
            "name: {{ .Values.name }}\n  namespace",
            5,
        ),
        ("namespace: shop\nspec", "namespace: ${NAMESPACE}\nspec", 6),
        ("- name: fleet", "- name: \"{{ .Release.Name }}\"", 9),
        (
            "spec:\n  placementRefs",
            "spec:\n{{- if .Values.staged }}\n  placementRefs",
            8,
        ),
    ] {
        pipe("check -f -", file.replacen(from, to, 1)).refuses(&format!(
            "<stdin>:{line}: this is a template: render this first"
        ));
    }
}

#[test]
fn placeholders_for_other_programs_are_fine() {
    let neighbour = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "{{name}}"}});
    staged()
        .set(
            SET,
            &format!("{MANIFESTS}/0/data/run"),
            "echo ${HOME} {{ .x }}",
        )
        .and(Objects(vec![neighbour]))
        .run("check")
        .exits(0);
}

#[test]
fn nothing_to_check_is_an_error() {
    pipe(
        "check -f -",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n",
    )
    .refuses("no rollout or Placement to check");
    mwrs("check -f no/such/folder").refuses("cannot read no/such/folder");
}

#[test]
fn a_manifest_whose_placement_is_elsewhere_is_unknown_and_not_stuck() {
    let alone = Objects::example("ocm/web-1.5");
    let rollout = alone.run("check -o json").exits(0).rollout();
    assert_eq!(
        (&rollout["phase"], &rollout["next"]),
        (&json!("Unknown"), &Value::Null)
    );
}

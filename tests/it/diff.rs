//! `mwrs diff`.

use serde_json::{Value, json};

use crate::support::Work::*;
use crate::support::hub::{MANIFESTS, RELEASE, SET, STRATEGY};
use crate::support::{Folder, Hub, Objects, actions, diff, edit, items, mwrs};

fn done() -> Objects {
    Hub::new(4, &[Succeeded; 4])
        .progressive(json!({"maxConcurrency": "50%"}))
        .build()
}

fn first_line(hub: &Objects, change: &Objects, flags: &str) -> String {
    diff(hub, change, flags)
        .exits(0)
        .stdout
        .lines()
        .next()
        .unwrap()
        .to_owned()
}

fn config_map(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "shop"}})
}

/// The hub at rest with this template.
fn with_template(template: &Value) -> Objects {
    done()
        .set(SET, "spec/manifestWorkTemplate", template.clone())
        .set("ManifestWork", "spec", template.clone())
}

#[test]
fn defaults_and_formatting_are_no_change() {
    let hub = done()
        .set(SET, "spec/cascadeDeletionPolicy", "Background")
        .set(
            SET,
            &format!("{STRATEGY}/progressive/progressDeadline"),
            "None",
        );
    let same = edit(
        &done(),
        SET,
        &format!("{MANIFESTS}/0/metadata/labels"),
        json!({}),
    )
    .and(done().only("Placement").manifests());
    assert_eq!(
        diff(&hub, &same, "--fail-on changes -o json")
            .exits(0)
            .rollout()["changes"],
        json!([])
    );
    assert_eq!(
        first_line(
            &hub,
            &Objects(vec![config_map("other")]),
            "--fail-on changes"
        ),
        "No rollout is affected."
    );
}

#[test]
fn what_the_api_server_would_refuse_is_unknown_and_fails_gates() {
    for change in [
        edit(
            &done(),
            SET,
            &format!("{STRATEGY}/progressive/maxConcurrency"),
            "150%",
        ),
        edit(
            &done(),
            SET,
            &format!("{STRATEGY}/progressive/progressDeadline"),
            "1d",
        ),
        edit(
            &done(),
            "Placement",
            "spec/decisionStrategy/groupStrategy/clustersPerDecisionGroup",
            "12.5%",
        ),
    ] {
        let run = diff(&done(), &change, "--fail-on deletes").exits(1);
        run.prints("Unknown: ")
            .prints("as written, so its rollout is not predicted")
            .prints("invalid-value");
    }
}

#[test]
fn a_removed_rollout_or_ref_deletes_and_says_what_becomes_of_the_workload() {
    let folder = Folder::new();
    let previous = format!(
        "--previous {}",
        folder.write("old.json", done().only(SET).manifests().json())
    );
    let run = mwrs(&format!(
        "diff --base {} -f {} {previous} --fail-on deletes",
        folder.write("hub.json", done().json()),
        folder.write("empty.yaml", "")
    ));
    run.exits(1)
        .prints("Deletes from 4 clusters")
        .prints("Ends deleted after 1 wave")
        .prints("(the rollout is deleted; the workload is deleted): c1, c2, c3, c4");
    let orphaning = done().set(
        "ManifestWork",
        "spec/deleteOption/propagationPolicy",
        "Orphan",
    );
    assert_eq!(
        diff(
            &orphaning,
            &Objects::default(),
            &format!("{previous} -o json")
        )
        .rollout()["actions"][0]["workload"],
        "orphaned"
    );
    let typo = edit(&done(), SET, "spec/placementRefs/0/name", "flete");
    diff(&done(), &typo, "")
        .prints("Deletes from 4 clusters")
        .prints("Did you mean fleet?")
        .prints("did not check for removed objects");
}

#[test]
fn untouched_rollouts_feel_an_edit_of_what_they_select_from() {
    let folder = Folder::new();
    let unbind = format!(
        "--previous {} -o json",
        folder.write(
            "old.json",
            done().only("ManagedClusterSetBinding").manifests().json()
        )
    );
    let everywhere = ["delete c1", "delete c2", "delete c3", "delete c4"];
    assert_eq!(
        actions(&diff(&done(), &Objects::default(), &unbind).rollout()),
        everywhere
    );
    assert_eq!(
        actions(
            &diff(
                &done(),
                &edit(&done(), "Placement", "spec/numberOfClusters", 3),
                "-o json"
            )
            .rollout()
        ),
        ["delete c4"]
    );
    let relabelled = diff(
        &done(),
        &edit(
            &done(),
            "ManagedCluster/c2",
            "metadata/labels",
            json!({"ring": "canary"}),
        ),
        "-o json",
    )
    .rollout();
    assert_eq!(
        (
            actions(&relabelled).len(),
            &relabelled["merge"]["regrouped"][1]["to"]["name"]
        ),
        (0, &json!("canary"))
    );
    assert_eq!(
        first_line(
            &done(),
            &edit(&done(), "ManagedCluster/c2", "metadata/labels/team", "a"),
            ""
        ),
        "No rollout is affected."
    );
}

#[test]
fn an_edit_whose_effect_cannot_be_computed_is_never_no_change() {
    let change = edit(&done(), "Placement", "spec/numberOfClusters", 1);
    let run = diff(
        &done().without("ManagedCluster"),
        &change,
        "--fail-on deletes",
    )
    .exits(1);
    assert!(run.stdout.starts_with("Unknown: "), "{}", run.stdout);
    let cluster = edit(&done(), "ManagedCluster/c1", "metadata/labels/env", "qa");
    diff(&done().without("ManagedCluster"), &cluster, "").prints("Unknown: ");
}

#[test]
fn what_was_pending_anyway_is_kept_apart() {
    let hub = Hub::new(4, &[Succeeded, Outdated, Outdated, Outdated])
        .progressive(json!({"maxConcurrency": 1}))
        .build();
    let same = hub.clone().only(SET).manifests();
    assert_eq!(
        first_line(&hub, &same, "--fail-on changes"),
        "Updates no cluster; deletes none; already pending without this merge: update 1."
    );
    let faster = diff(
        &hub,
        &edit(
            &hub,
            SET,
            &format!("{STRATEGY}/progressive/maxConcurrency"),
            2,
        ),
        "--fail-on changes -o json",
    )
    .exits(1)
    .rollout();
    assert_eq!(
        items(&faster["actions"])
            .iter()
            .map(|action| action["causedByMerge"].clone())
            .collect::<Value>(),
        json!([false, true])
    );
    diff(&hub, &edit(&hub, SET, RELEASE, "3"), "")
        .prints("Updates 4 clusters in 4 waves, first 1")
        .prints("starts it again");
}

#[test]
fn a_manifest_that_leaves_the_template_counts_among_the_deletions() {
    let hub = with_template(
        &json!({"workload": {"manifests": [config_map("a"), config_map("b")]}}),
    )
    .set(SET, STRATEGY, json!({}));
    assert_eq!(
        first_line(
            &hub,
            &edit(&hub, SET, MANIFESTS, json!([config_map("a")])),
            ""
        ),
        "Updates 4 clusters in 1 wave; deletes 1 manifest from each updated cluster."
    );
    diff(
        &hub,
        &edit(
            &hub,
            SET,
            MANIFESTS,
            json!([config_map("b"), config_map("a")]),
        ),
        "",
    )
    .prints("this still restarts the rollout");
}

#[test]
fn long_text_gets_a_unified_diff_and_percentages_become_numbers() {
    let mut template = done().only(SET).0[0]["spec"]["manifestWorkTemplate"].clone();
    template["workload"]["manifests"][0]["spec"]["template"]["metadata"]["annotations"]["release"] =
        "a\nb\nc\n".into();
    let hub = with_template(&template);
    let change = edit(&hub, SET, RELEASE, "a\nB\nc\n").set(
        SET,
        &format!("{STRATEGY}/progressive/maxConcurrency"),
        "75%",
    );
    diff(&hub, &change, "")
        .prints("-     b\n  +     B\n")
        .prints("before: Progressive, 2 (50%) at a time")
        .prints("after: Progressive, 3 (75%) at a time");
}

#[test]
fn only_findings_that_the_merge_brings_in_fail_a_gate() {
    let hub = done().set("Placement", "spec/tolerations", Value::Null);
    diff(
        &hub,
        &edit(&hub, SET, RELEASE, "3"),
        "--fail-on warnings --ocm-version 1.3",
    )
    .exits(0);
    diff(
        &done(),
        &edit(&done(), "Placement", "spec/tolerations", Value::Null),
        "--fail-on warnings",
    )
    .exits(1)
    .prints("no-unreachable-toleration");
}

#[test]
fn gates_see_every_wave_and_the_blast_radius() {
    let hub = Hub::new(4, &[Succeeded; 4])
        .per_group(json!({}), 9)
        .canaries(1)
        .build();
    let change = edit(&hub, SET, RELEASE, "3");
    for (gate, code) in [
        ("--max-wave 2", 1),
        ("--max-wave 3", 0),
        ("--max-blast 25%", 0),
        ("--max-blast 0", 1),
        ("--max-blast 3 --ocm-version 1.0", 1),
    ] {
        diff(&hub, &change, gate).exits(code);
    }
}

#[test]
fn the_size_limit_cuts_detail_but_never_the_verdict_or_a_deletion() {
    let hub = Hub::new(300, &[Succeeded; 300])
        .progressive(json!({"maxConcurrency": 1}))
        .build();
    let labels: Value = (0..150)
        .map(|n| (format!("key-{n}"), json!("value")))
        .collect::<serde_json::Map<_, _>>()
        .into();
    let change = edit(&hub, "Placement", "spec/numberOfClusters", 100).and(edit(
        &hub,
        SET,
        "metadata/annotations",
        labels,
    ));
    let markdown = |limit: usize| {
        let run = diff(&hub, &change, &format!("-o markdown --max-size {limit}"))
            .exits(0)
            .prints("### Deletes from 200 clusters")
            .prints("<!-- mwrs:diff -->");
        assert_eq!(
            run.stdout.matches("<details>").count(),
            run.stdout.matches("</details>").count()
        );
        assert_eq!(run.stdout.matches("```").count() % 2, 0);
        assert_eq!(run.stdout.chars().count() <= limit, run.stderr.is_empty());
        run
    };
    assert!(
        !markdown(65_536)
            .prints("key-149")
            .stdout
            .contains("left out")
    );
    let cut = markdown(4000).prints("left out");
    assert!((101..=300).all(|n| cut.stdout.contains(&format!("c{n}"))));
    markdown(600).prints("c101 to c300");
    markdown(10).prints("c101 to c300").warns("never cut");
}

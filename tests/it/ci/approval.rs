//! What the label of the GitHub Action approves, and for how long.

use serde_json::json;

use super::pull_request::PullRequest;
use super::{assert_has, narrow};
use crate::support::project::web;
use crate::support::{Objects, read};

const LABEL: &str = "mwrs-approved";

fn approved() -> Option<PullRequest> {
    let mut pull = PullRequest::new()?;
    narrow(&pull.project);
    pull.push().run().exits(1);
    pull.label(LABEL).run().exits(0);
    assert_has(&pull.comment(), &["`mwrs-approved` approves", "prod-us-2"]);
    Some(pull)
}

#[test]
fn it_lasts_while_the_commit_and_the_label_stay() {
    let Some(mut pull) = approved() else { return };
    pull.label("docs").run().exits(0);
    pull.event("synchronize").run().exits(0);
    pull.edit(|it| it["labels"] = json!([]));
    pull.event("unlabeled").run().exits(1);
    pull.label("docs").run().exits(1);
    // A run that is repeated has the event of its first attempt.
    pull.label(LABEL).edit(|it| it["labels"] = json!([]));
    pull.run().exits(1);
}

#[test]
fn a_push_ends_it() {
    let Some(mut pull) = approved() else { return };
    pull.project.git("rm manifests/web.yaml");
    pull.push().run().exits(1);
    assert_has(&pull.comment(), &["was removed", "canary-eu"]);
    assert_eq!(pull.load("pull")["labels"], json!([]));
    pull.label("MWRS-Approved").run().exits(0);
}

#[test]
fn a_push_ends_it_even_if_no_run_saw_the_push() {
    let Some(mut pull) = approved() else { return };
    pull.project.git("rm manifests/web.yaml");
    pull.push().label("docs").run().exits(1);
    assert_has(&pull.comment(), &["is ignored"]);
}

#[test]
fn another_target_branch_ends_it() {
    let Some(mut pull) = approved() else { return };
    pull.project.git("branch production main");
    pull.edit(|it| it["base"]["ref"] = "production".into());
    pull.event("edited").run().exits(1);
}

#[test]
fn a_forks_label_accepts_only_the_report_that_it_names() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    pull.forbid_writes();
    pull.edit(|it| it["head"]["repo"]["full_name"] = "guest/fleet".into());
    narrow(&pull.project);
    pull.push().label(LABEL).run().exits(1);
    let summary = pull.summary();
    let (_, rest) = summary.split_once("create and set the label `").unwrap();
    let (keyed, _) = rest.split_once('`').unwrap();
    pull.label(keyed).run().exits(0);
    assert_has(&pull.summary(), &[&format!("`{keyed}` approves")]);
    let renamed = web("1.4").replace("name: web, namespace", "name: site, namespace");
    pull.project.write("manifests/web.yaml", renamed);
    pull.push().run().exits(1);
}

#[test]
fn it_covers_a_manifest_that_leaves_the_template() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let renamed = web("1.4")
        .replace("{name: web, namespace", "{name: site, namespace")
        .replace("shop, name: web}", "shop, name: site}");
    pull.project.write("manifests/web.yaml", renamed);
    pull.with("fail-on", "prunes").push().run().exits(1);
    pull.label(LABEL).run().exits(0);
}

#[test]
fn it_lifts_no_other_gate() {
    let Some(mut pull) = approved() else { return };
    pull.with("fail-on", "deletes, changes").run().exits(1);
    pull.with("fail-on", "deletes").run().exits(0);
}

#[test]
fn it_accepts_the_gaps_that_its_report_listed() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let unmodelled = read("testdata/ocm/unmodelled.yaml");
    pull.project.write("manifests/rule.yaml", unmodelled);
    pull.project.write("manifests/web.yaml", web("1.5"));
    pull.push().run().exits(1);
    pull.label(LABEL).run().exits(0);
    assert_has(&pull.comment(), &["approves", "not-judged"]);

    pull.with("base", "").run().exits(1);
    assert_has(&pull.comment(), &["input-incomplete", "set it again"]);
    pull.label(LABEL).run().exits(0);
}

#[test]
fn it_accepts_no_deletion_that_is_newer_than_its_report() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let mut hub = Objects::parse(&read("testdata/ocm/hub.yaml"));
    let cluster = hub
        .0
        .iter_mut()
        .find(|it| it["metadata"]["name"] == "prod-us-2");
    cluster.unwrap()["metadata"]["labels"]["region"] = "eu".into();
    let spared = pull.project.folder.write("spared.json", hub.json());
    narrow(&pull.project);
    pull.with("base", &spared).push().run().exits(1);
    pull.with("base", &super::hub()).label(LABEL).run().exits(1);
    assert_has(
        &pull.comment(),
        &["does not cover: ManifestWorkReplicaSet shop/web on prod-us-2"],
    );
    // That the report now lists it is no approval, even if the label's run is repeated.
    pull.run().exits(1);
    pull.label(LABEL).run().exits(0);
    pull.with("base", &spared).run().exits(0);
}

#[test]
fn it_accepts_nothing_before_there_is_a_report() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    narrow(&pull.project);
    pull.push().label(LABEL).run().exits(1);
    pull.run().exits(1);
    assert_has(&pull.comment(), &["is ignored"]);
}

#[test]
fn it_outlasts_a_cancelled_run_and_a_forge_that_fails() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    narrow(&pull.project);
    pull.push().run().exits(1);
    // The label's own run never starts.
    pull.label(LABEL).label("docs").run().exits(0);
    for (fault, code) in [("1 GET pulls", 0), ("3 GET issues/7/comments", 1)] {
        pull.project
            .folder
            .write("github/fault", format!("{fault}\n"));
        pull.run().exits(code);
    }
    pull.with("render", "exit 3").run().exits(2);
    pull.with("render", "").run().exits(0);
}

#[test]
fn labelling_a_merged_pull_request_keeps_its_report() {
    let Some(mut pull) = approved() else { return };
    let report = pull.load("comments");
    pull.edit(|it| it["merged"] = true.into());
    pull.check_out("main").step().exits(0);
    pull.label("released").check_out("main").step().exits(0);
    assert_eq!(pull.load("comments"), report);
}

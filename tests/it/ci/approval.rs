//! What the label of the GitHub Action approves, and for how long.

use serde_json::json;

use super::pull_request::PullRequest;
use super::{assert_has, narrow};
use crate::support::project::web;
use crate::support::read;

const LABEL: &str = "mwrs-approved";

fn approved() -> Option<PullRequest> {
    let mut pull = PullRequest::new()?;
    narrow(&pull.project);
    pull.push().label(LABEL).run().exits(0);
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
    pull.edit(|it| it["base"]["ref"] = "production".into());
    pull.event("edited").run().exits(1);
}

#[test]
fn a_fork_can_be_approved_though_its_label_cannot_be_removed() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    pull.forbid_writes();
    pull.edit(|it| it["head"]["repo"]["full_name"] = "guest/fleet".into());
    narrow(&pull.project);
    pull.push().label(LABEL).run().exits(0);
    pull.push().run().exits(1);
    assert_has(&pull.summary(), &["is ignored"]);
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
fn it_lifts_no_gap_and_no_other_gate() {
    let Some(mut pull) = approved() else { return };
    pull.with("fail-on", "deletes, changes").run().exits(1);
    pull.with("fail-on", "deletes").run().exits(0);

    // Only a warning, which the gate `errors` would let pass.
    let unmodelled = read("testdata/ocm/placement-rule.yaml");
    pull.project.write("manifests/rule.yaml", unmodelled);
    pull.push().label(LABEL).run().exits(1);
    assert_has(&pull.comment(), &["approves", "not-judged"]);

    pull.project.git("rm manifests/rule.yaml");
    pull.with("base", "").push().label(LABEL).run().exits(1);
    assert_has(&pull.comment(), &["input-incomplete"]);
}

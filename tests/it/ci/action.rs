//! The GitHub Action: its annotations, its comment and its summary.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::pull_request::PullRequest;
use super::{assert_has, clock, commit_id, hub, narrow, output};
use crate::support::project::web;
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Objects, read};

const PASSED: &str = "## mwrs: passed\n";
const FAILED: &str = "## mwrs: failed";
const ERROR: &str = "## mwrs: error";

/// An update that has passed, and so has a green comment.
fn passed() -> Option<PullRequest> {
    let mut pull = PullRequest::new()?;
    pull.project.write("manifests/web.yaml", web("1.5"));
    pull.push().run().exits(0);
    assert_has(&pull.comment(), &[PASSED, "canary-eu"]);
    Some(pull)
}

#[test]
fn one_comment_follows_the_pull_request() {
    let Some(mut pull) = passed() else { return };
    narrow(&pull.project);
    let run = pull.push().run().exits(1).prints("prod-us-2");
    run.prints("::error title=gate deletes::Gate deletes failed: shop/web may delete from 4");
    let head = commit_id(&pull.project, "change");
    for report in [pull.comment(), pull.summary()] {
        assert_has(&report, &[FAILED, &head, "prod-us-2", "mwrs-approved"]);
    }
}

#[test]
fn the_hub_is_read_once() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let hub = StandIn::new(Objects::parse(&read("testdata/ocm/hub.yaml")), |_, page| {
        Answer::Body(page)
    });
    narrow(&pull.project);
    pull.with("kubeconfig", &hub.kubeconfig(&json!({})).to_string());
    pull.push().run().exits(1);
    let readings = || hub.uris().iter().filter(|it| *it == "/apis").count();
    assert_eq!(readings(), 1);
    pull.queue("main").exits(1);
    assert_eq!(readings(), 2);
}

#[test]
fn a_failure_before_the_review_replaces_a_green_comment() {
    let sample: serde_json::Value =
        serde_yaml::from_str(&read("docs/ci/github-actions.yaml")).unwrap();
    assert_eq!(sample["jobs"]["review"]["steps"][1]["if"], "always()");
    let Some(mut pull) = passed() else { return };
    let green = pull.load("comments");
    for (status, why) in [("failure", "earlier step"), ("cancelled", "cancelled")] {
        pull.store("comments", &green);
        pull.context("job.status", status).check_out("merge");
        fs::remove_dir_all(pull.path("job/work/.git")).unwrap();
        pull.step().exits(2);
        assert_has(&pull.comment(), &[ERROR, why]);
    }
    // The review of one hub may fail, and that of the next still count.
    pull.context("job.status", "success");
    pull.with("fail-on", "changes").run().exits(1);
    pull.context("job.status", "failure");
    pull.with("fail-on", "deletes").step().exits(0);
}

#[test]
fn a_failed_check_is_annotated_once_and_still_gets_its_diff() {
    let Some(mut pull) = passed() else { return };
    let misspelt = web("1.5").replace("progressDeadline:", "timeout:");
    pull.project.write("manifests/web.yaml", misspelt);
    let run = pull.push().run().exits(1);
    let annotation = "::error file=manifests/web.yaml,line=16,title=unknown-field::";
    assert_eq!(run.stdout.matches(annotation).count(), 1, "{run:?}");
    assert_has(&pull.comment(), &[FAILED, "unknown-field", "**mwrs diff**"]);

    pull.with("fail-on", "none").run().exits(1);
    pull.with("check-args", "--waive unknown-field");
    pull.run().exits(0);
}

#[test]
fn every_error_replaces_a_green_comment() {
    let Some(mut pull) = passed() else { return };
    let green = pull.load("comments");
    for (input, wrong, right, reason) in [
        ("base", "lost.yaml", hub().as_str(), "lost.yaml"),
        ("paths", "manifest", "manifests", "manifest"),
        ("paths", "", "manifests", "No manifests"),
        ("render", "exit 3", "", "`mwrs diff` ended"),
        ("args", "--help", &clock(), "`mwrs diff` ended"),
        ("args", "-n 'shop", &clock(), "quote"),
        ("args", "--show-secrets", &clock(), "refused"),
        ("version", "newest", "path", "not be installed"),
        ("fail-on", "", "deletes", "empty"),
        ("fail-on", "delete", "deletes", "deletes"),
    ] {
        pull.store("comments", &green);
        pull.with(input, wrong).push();
        pull.run().exits(2).prints("::error ");
        assert_has(&pull.comment(), &[ERROR, reason]);
        assert_has(&pull.summary(), &[ERROR]);
        pull.with(input, right);
    }
    pull.store("comments", &green);
    pull.project.write("manifests/web.yaml", web("1.5") + "  [");
    pull.push().run().exits(2);
    assert_has(&pull.comment(), &[ERROR, "manifests/web.yaml"]);
}

#[test]
fn the_old_verdict_is_gone_before_the_review_starts() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let copy = r#"cp "$STAND_IN/comments.json" "$STAND_IN/meanwhile.json""#;
    pull.with("render", &format!("{copy}; cat manifests/web.yaml"));
    pull.push().run().exits(0);
    pull.push().run().exits(0);
    let meanwhile = pull.load("meanwhile").to_string();
    assert!(meanwhile.contains("no result yet") && !meanwhile.contains("passed"));
    assert_has(&pull.comment(), &[PASSED]);
}

#[test]
fn without_a_hub_an_edit_of_a_rollout_fails_closed() {
    let Some(mut pull) = passed() else { return };
    pull.with("base", "").check_out("merge");
    let hub = StandIn::new(Objects::parse(&read("testdata/ocm/hub.yaml")), |_, page| {
        Answer::Body(page)
    });
    let of_runner = hub.folder.path("kubeconfig");
    output(pull.command().env("KUBECONFIG", of_runner)).exits(1);
    assert_has(
        &pull.comment(),
        &[FAILED, "No hub was read.", "input-incomplete"],
    );
    assert_eq!(hub.uris(), [""; 0]);

    pull.with("fail-on", "none").run().exits(0);
    assert_has(&pull.comment(), &["passed, but no hub was read"]);
}

#[test]
fn a_change_that_passes_fails_while_the_old_comment_cannot_be_read() {
    let Some(mut pull) = passed() else {
        return;
    };
    pull.project.folder.write("github/down", "");
    pull.push().run().exits(2).prints("could not be written");
    assert_has(&pull.summary(), &["## mwrs: error", "could not be written"]);
}

#[test]
fn only_a_fork_may_go_without_its_comment() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    pull.forbid_writes();
    pull.push().run().exits(2).prints("pull-requests: write");

    pull.edit(|it| it["head"]["repo"]["full_name"] = "guest/fleet".into());
    pull.with("base", "").push().run().exits(0);
    pull.project.write("manifests/web.yaml", web("1.5"));
    let run = pull.push().run().exits(1);
    run.prints("::error file=manifests/web.yaml");
    assert_has(&pull.summary(), &[FAILED, "No hub was read."]);
    assert_eq!(pull.comments(), [""; 0]);
}

#[test]
fn deleting_the_last_manifest_lists_every_cluster() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    pull.project.git("rm -r manifests");
    pull.push().run().exits(1);
    assert_has(&pull.comment(), &[FAILED, "canary-eu", "prod-us-2"]);
}

#[test]
fn the_comments_of_others_are_left_alone() {
    let Some(pull) = passed() else { return };
    let ours = pull.comment();
    let by = |id, login, body: &str| json!({"id": id, "user": {"login": login}, "body": body});
    let quoted = format!("Another tool says:\n{ours}");
    let comments = json!([
        by(0, "reader", &ours),
        by(1, "github-actions[bot]", &ours.replace("passed", "old")),
        by(2, "other[bot]", &ours),
        by(3, "github-actions[bot]", &quoted),
    ]);
    pull.store("comments", &comments);
    pull.run().exits(0);
    assert_eq!(
        pull.comments(),
        [&ours, &ours, &ours, &quoted].map(String::as_str)
    );
}

#[test]
fn each_use_has_its_own_comment() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    narrow(&pull.project);
    pull.push();
    for _ in 0..2 {
        pull.context("toJSON(matrix)", "1").with("name", "");
        pull.with("fail-on", "deletes").run().exits(1);
        pull.with("fail-on", "errors").step().exits(0);
        pull.with("name", "stage").step().exits(0);
        pull.context("toJSON(matrix)", "2").run().exits(0);
        let comments = pull.comments();
        assert_eq!(comments.len(), 4);
        let named = "## mwrs (stage): passed";
        for (comment, heading) in comments.iter().zip([FAILED, PASSED, named, named]) {
            assert_has(comment, &[heading]);
        }
    }
}

#[test]
fn a_late_run_leaves_the_comment_of_a_newer_commit() {
    let Some(mut pull) = passed() else { return };
    let before = pull.comment();
    pull.push();
    pull.edit(|it| it["head"]["sha"] = "newer".into());
    pull.run().exits(0).prints("newer run");
    assert_eq!(pull.comment(), before);
}

#[test]
fn the_checkout_must_show_the_merge() {
    let Some(pull) = passed() else { return };
    for branch in ["change", "main"] {
        pull.check_out(branch).step().exits(2);
        assert_has(&pull.comment(), &[ERROR, "not the merge"]);
    }
    pull.check_out("merge");
    pull.project.git("-C ../job/work remote remove origin");
    pull.step().exits(2);
    assert_has(&pull.comment(), &[ERROR, "could not be fetched"]);

    pull.check_out("merge");
    let run = output(
        pull.command()
            .env("GITHUB_EVENT_NAME", "pull_request_target"),
    );
    run.exits(2).prints("only for the event pull_request");
}

#[test]
fn inputs_are_data() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let odd = "-a b $(touch ran) *";
    pull.project.git("rm -r manifests");
    pull.project.write(&format!("{odd}/web.yaml"), web("1.5"));
    let branch = "a$(touch${IFS}ran)";
    pull.project.git(&format!("branch '{branch}' main"));
    pull.edit(|it| it["base"]["ref"] = branch.into());
    pull.with("paths", &format!("manifests\n\n{odd}\n"));
    pull.with("args", &format!("{}\n--max-wave '2'", clock()));
    pull.with("name", odd).with("approve-label", odd);
    pull.project.write(
        &format!("{odd}/rule.yaml"),
        read("testdata/ocm/unmodelled.yaml"),
    );
    pull.push().run().exits(1);
    pull.label(odd).run().exits(0);
    assert_has(&pull.comment(), &["canary-eu", "approves"]);
    pull.push().run().exits(1);
    assert_eq!(pull.load("pull")["labels"], json!([]));
    assert!(!Path::new(&pull.path("job/work/ran")).exists());
}

#[test]
fn the_kubeconfig_reaches_the_hub_and_nothing_else() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let objects = Objects::parse(&read("testdata/ocm/hub.yaml"));
    let hub = StandIn::new(objects, |request, page| {
        match request.headers.contains("s3cret-good") {
            true => Answer::Body(page),
            false => Answer::Status(401, ""),
        }
    });
    let login = |token| hub.kubeconfig(&json!({"token": token})).to_string();
    narrow(&pull.project);
    pull.with("base", "unused.yaml").push();
    pull.with("render", r#"env > "$STAND_IN/env"; cat manifests/web.yaml"#);
    for (kubeconfig, code) in [
        (login("s3cret-bad"), 2),
        ("users: s3cret-broken".into(), 2),
        (login("s3cret-good"), 1),
    ] {
        let run = pull.with("kubeconfig", &kubeconfig).run().exits(code);
        let published = pull.comment() + &pull.summary();
        let inherited = fs::read_to_string(pull.path("github/env")).unwrap();
        let all = format!("{run:?}{published}{inherited}");
        assert!(
            !all.contains("s3cret") && !all.contains("workflow-token"),
            "{all}"
        );
        assert!(!published.contains("127.0.0.1"), "{published}");
    }
    assert_has(&pull.comment(), &[FAILED, "prod-us-2"]);
}

#[test]
fn a_report_that_mwrs_cannot_shorten_is_cut_and_says_so() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    // No two names form a numbered run.
    let name = |index: usize| format!("{index}-{}", "x".repeat(200));
    let manifest = |index| {
        format!(
            "      - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: {}, namespace: shop}}}}\n",
            name(index)
        )
    };
    let many = String::from_iter((0..400).map(manifest));
    let start = "      manifests:\n";
    let large = web("1.4").replace(start, &format!("{start}{many}"));
    let base = Objects::parse(&read("testdata/ocm/hub.yaml"));
    let path = "spec/manifestWorkTemplate";
    let template = Objects::parse(&large).0[0]["spec"]["manifestWorkTemplate"].clone();
    let base = base.set("ManifestWorkReplicaSet", path, template);
    let base = pull.project.folder.write("base.json", base.json());
    pull.project.write("manifests/web.yaml", web("1.5"));
    pull.with("base", &base).push().run().exits(1);
    assert_has(&pull.comment(), &[FAILED, "cut short"]);
    assert!(pull.summary().len() > 65_536 && !pull.summary().contains("cut short"));
    // The comment cannot hold a key for each deletion.
    pull.label("mwrs-approved").run().exits(0);
}

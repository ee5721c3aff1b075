//! What the GitHub Action takes for the result of the merge.

use std::fs;

use super::pull_request::PullRequest;
use super::{assert_has, narrow, narrow_ahead};
use crate::support::project::web;

#[test]
fn an_old_merge_commit_is_not_blamed_for_what_the_target_has_gained() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let project = &pull.project;
    narrow(project.git("switch main"));
    project.commit().git("switch --force-create change");
    project.write("README.md", "text");
    pull.push();
    // The target, like the hub, has since gone back to every cluster.
    let project = pull.project.git("switch main");
    project.git("rm manifests/fleet.yaml").commit();
    pull.run().exits(0);
    assert!(fs::exists(pull.path("job/work/manifests/fleet.yaml")).unwrap());
    pull.step().exits(0);

    pull.project.write("README.md", "other").commit();
    pull.run().exits(2);
    assert_has(&pull.summary(), &["conflicts"]);
}

#[test]
fn a_queue_counts_only_what_this_pull_request_adds_without_approval() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    narrow_ahead(&pull.project);
    pull.project.write("manifests/web.yaml", web("1.5"));
    pull.push().queue("ahead").exits(0);
    assert_has(&pull.summary(), &["passed", "prod-us-2", "the queue"]);
    assert_eq!(pull.comments(), [""; 0]);

    pull.project.git("rm manifests/web.yaml");
    pull.push().run().exits(1);
    pull.queue("ahead").exits(1);
    pull.label("mwrs-approved").queue("ahead").exits(0);
    pull.queue("main").exits(0);
}

#[test]
fn a_queue_tells_who_deletes_the_whole_folder() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let project = pull.project.git("switch --create ahead main");
    project.git("rm -r manifests").commit().git("switch change");
    project.write("README.md", "text");
    pull.push().queue("ahead").exits(0);
    pull.project.git("rm -r manifests");
    pull.push().queue("main").exits(1);
}

#[test]
fn a_queue_accepts_a_gap_only_from_the_requests_ahead() {
    let Some(mut pull) = PullRequest::new() else {
        return;
    };
    let rule = crate::support::read("testdata/ocm/unmodelled.yaml");
    let project = pull.project.git("switch --create ahead main");
    project.write("manifests/rule.yaml", &rule);
    project.commit().git("switch change");
    project.write("README.md", "text");
    pull.push().queue("ahead").exits(0);
    pull.project.write("manifests/rule.yaml", &rule);
    pull.push().queue("main").exits(1);
}

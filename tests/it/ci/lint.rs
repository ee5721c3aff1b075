//! What only a CI service can run is at least linted.

use serde_json::Value;
use walkdir::WalkDir;

use super::{isolated, output};
use crate::support::api_server::has;
use crate::support::{Folder, command, finish, items, read, root, text};

#[test]
fn the_scripts_pass_shellcheck() {
    if has(&["shellcheck"]) {
        let files = ["scripts", "tests/it/ci"].map(|it| WalkDir::new(root().join(it)));
        let files = files
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().into_path());
        let scripts = files.filter(|it| it.extension().is_some_and(|it| it == "sh"));
        output(
            isolated("shellcheck", "/nonexistent")
                .arg("-x")
                .args(scripts),
        )
        .exits(0);
    }
}

/// actionlint knows the inputs of an action only if it is in the same repository.
#[test]
fn the_workflows_pass_actionlint_with_the_inputs_of_the_action() {
    if has(&["actionlint", "shellcheck"]) {
        let folder = Folder::new();
        let example = read("docs/ci/github-actions.yaml");
        let (before, after) = example.split_once("OWNER/mwrs@").unwrap();
        let local = format!("{before}./mwrs # {after}");
        folder.write(".git/HEAD", "");
        folder.write("mwrs/action.yml", read("action.yml"));
        folder.write(".github/workflows/example.yml", local);
        let release = ".github/workflows/release.yml";
        folder.write(release, read(release));
        output(isolated("actionlint", &folder.path("bin")).current_dir(folder.path(""))).exits(0);
    }
}

/// GitLab puts a job without rules in a merge request's pipeline only if the workflow names that source.
#[test]
fn the_gitlab_sample_keeps_the_other_jobs_in_the_pipeline() {
    let sample: Value = serde_yaml::from_str(&read("docs/ci/gitlab-ci.yaml")).unwrap();
    let rules = &sample["workflow"]["rules"];
    assert_eq!(rules[0], sample["review-rollouts"]["rules"][0]);
    assert_eq!(items(rules).last().unwrap()["when"], "always");
}

#[test]
fn the_pre_commit_hook_builds_nothing_and_finds_a_mistake() {
    let hooks: Value = serde_yaml::from_str(&read(".pre-commit-hooks.yaml")).unwrap();
    assert_eq!(items(&hooks).len(), 1);
    assert_eq!(hooks[0]["language"], "system");
    let folder = Folder::new();
    folder.write("apps/web.yaml", read("testdata/ocm/mistakes.yaml"));
    for hook in items(&hooks) {
        let mut mwrs = command(text(&hook["entry"]).strip_prefix("mwrs ").unwrap());
        mwrs.args(items(&hook["args"]).iter().map(text));
        mwrs.current_dir(folder.path(""));
        finish(mwrs, "").exits(1).prints("unknown-field");
    }
}

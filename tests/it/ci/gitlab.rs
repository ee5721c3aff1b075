//! The GitLab job, with a stand-in for GitLab's API.

use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::server::{Request, serve};
use super::{assert_has, clock, commit_id, hub, isolated, narrow, narrow_ahead, output, shop};
use crate::support::project::{Project, web};
use crate::support::{Run, items, root, text};

const ME: u64 = 5;

struct MergeRequest {
    project: Project,
    api: String,
    /// The lists of the API, by name.
    lists: Arc<Mutex<Value>>,
}

fn append(list: &mut Value, mut item: Value) {
    item["id"] = items(list).len().into();
    list.as_array_mut().unwrap().push(item);
}

fn answer(lists: &mut Value, request: &Request) -> Option<Value> {
    request.headers.find("PRIVATE-TOKEN: job-token\r")?;
    if request.path == "/user" {
        return Some(json!({"id": ME}));
    }
    let path = request.path.strip_prefix("/projects/1/merge_requests/7")?;
    let body = || serde_json::from_slice::<Value>(&request.body).unwrap()["body"].clone();
    let now = lists["now"].clone();
    match (request.method.as_str(), path) {
        ("GET", "") => Some(json!({"sha": items(&lists["versions"]).last()?["head_commit_sha"]})),
        ("GET", _) => {
            let (name, page) = path[1..].split_once("?per_page=100&page=")?;
            let mut pages = items(lists.get(name)?).chunks(100);
            Some(
                pages
                    .nth(page.parse::<usize>().ok()? - 1)
                    .unwrap_or_default()
                    .into(),
            )
        }
        ("POST", "/notes") => {
            append(
                &mut lists["notes"],
                json!({"author": {"id": ME}, "body": body(), "updated_at": now}),
            );
            Some(json!({}))
        }
        ("PUT", _) => {
            let id: usize = path.strip_prefix("/notes/")?.parse().ok()?;
            lists["notes"][id]["body"] = body();
            lists["notes"][id]["updated_at"] = now;
            Some(json!({}))
        }
        _ => None,
    }
}

impl MergeRequest {
    fn new() -> Option<Self> {
        let project = shop()?;
        let lists = json!({"notes": [], "versions": [], "resource_label_events": []});
        let lists = Arc::new(Mutex::new(lists));
        let shared = lists.clone();
        let api = serve(
            move |request| match answer(&mut shared.lock().unwrap(), &request) {
                Some(body) => (200, body.to_string().into()),
                None => (404, Vec::new()),
            },
        );
        Some(Self {
            project,
            api,
            lists,
        })
    }

    fn add(&self, list: &str, item: Value) -> &Self {
        append(&mut self.lists.lock().unwrap()[list], item);
        self
    }

    fn push(&self, time: &str) -> &Self {
        let head = commit_id(self.project.commit(), "change");
        let version = json!({"head_commit_sha": head, "created_at": format!("2026-09-14T{time}")});
        self.lists.lock().unwrap()["now"] = version["created_at"].clone();
        self.add("versions", version)
    }

    fn label(&self, action: &str, time: &str) -> &Self {
        let (label, time) = (
            json!({"name": "mwrs-approved"}),
            format!("2026-09-14T{time}"),
        );
        let event = json!({"action": action, "label": label, "created_at": time});
        self.add("resource_label_events", event)
    }

    /// In a new, shallow clone of the source branch.
    fn command(&self) -> Command {
        let folder = &self.project.folder;
        fs::remove_dir_all(folder.path("job")).ok();
        let from = self.project.path("");
        self.project.git(&format!(
            "clone --depth 1 --branch change 'file://{from}' ../job"
        ));
        let mut job = isolated(root().join("scripts/review/gitlab.sh"), &folder.path("bin"));
        job.current_dir(folder.path("job")).envs([
            ("CI_API_V4_URL", self.api.as_str()),
            ("CI_COMMIT_SHA", &commit_id(&self.project, "change")),
            ("CI_JOB_NAME", "review"),
            ("CI_MERGE_REQUEST_IID", "7"),
            ("CI_MERGE_REQUEST_PROJECT_ID", "1"),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
            ("CI_PROJECT_ID", "1"),
            ("MWRS_ARGS", &clock()),
            ("MWRS_BASE", &hub()),
            ("MWRS_GITLAB_TOKEN", "job-token"),
            ("MWRS_PATHS", "manifests"),
            ("MWRS_VERSION", "path"),
        ]);
        job
    }

    fn run(&self) -> Run {
        output(&mut self.command())
    }

    fn report(&self) -> String {
        fs::read_to_string(self.project.folder.path("job/mwrs-report.md")).unwrap()
    }

    fn notes(&self) -> Vec<String> {
        let lists = self.lists.lock().unwrap();
        Vec::from_iter(
            items(&lists["notes"])
                .iter()
                .map(|it| text(&it["body"]).into()),
        )
    }
}

#[test]
fn it_judges_the_merge_and_not_the_branch() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    let project = &request.project;
    // The branch starts at 1.3. The target, like the hub, has moved on to 1.4.
    project
        .git("switch main")
        .write("manifests/web.yaml", web("1.3"));
    project.commit().git("branch --force change");
    project.write("manifests/web.yaml", web("1.4")).commit();
    project.git("switch change").write("README.md", "text");
    request.push("10:00:00Z");
    let line = "diff -f manifests --since main --base HUB --fail-on changes";
    project.run(line).exits(1);
    output(request.command().env("MWRS_FAIL_ON", "changes")).exits(0);

    project.write("manifests/web.yaml", web("1.5"));
    request.push("10:01:00Z").run().exits(2);
    let [note] = request.notes().try_into().unwrap();
    assert_has(&note, &["## mwrs: error", "conflicts"]);
}

#[test]
fn a_fork_is_merged_into_the_target_project() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    let project = &request.project;
    project.git("clone --branch main . ../target.git");
    project.folder.write("target.git/only-there", "");
    project
        .git("-C ../target.git add .")
        .git("-C ../target.git commit -m next");
    let mut job = request.push("10:00:00Z").command();
    job.env("CI_PROJECT_ID", "2");
    output(job.env(
        "CI_MERGE_REQUEST_PROJECT_URL",
        project.folder.path("target"),
    ))
    .exits(0);
    assert!(fs::exists(project.folder.path("job/only-there")).unwrap());
}

#[test]
fn the_label_counts_only_if_it_was_set_after_the_report() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    narrow(&request.project);
    request.push("10:00:00.100Z").run().exits(1);
    request.label("add", "10:00:00.900Z").run().exits(0);
    assert_has(&request.report(), &["approves", "prod-us-2"]);

    request.push("10:05:00.000Z").run().exits(1);
    assert_has(&request.report(), &["is ignored"]);
    request.label("add", "12:04:00.000+02:00").run().exits(1);
    request.label("add", "05:06:00.000-05:00").run().exits(0);
    output(request.command().env("MWRS_GITLAB_TOKEN", "")).exits(1);
    assert_has(&request.report(), &["MWRS_GITLAB_TOKEN", "prod-us-2"]);
    request.label("remove", "10:07:00.000Z").run().exits(1);
}

#[test]
fn a_train_does_not_fail_for_the_request_ahead() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    let project = &request.project;
    narrow_ahead(project);
    let train = || {
        let mut job = request.command();
        project.git("-C ../job fetch --unshallow origin ahead");
        project.git("-C ../job merge --no-ff --no-edit FETCH_HEAD");
        job.env("CI_MERGE_REQUEST_EVENT_TYPE", "merge_train");
        output(job.env(
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
            commit_id(project, "ahead"),
        ))
    };
    project.write("README.md", "text");
    request.push("10:00:00Z");
    train().exits(0);
    assert_eq!(request.notes(), [""; 0]);

    project.git("rm manifests/web.yaml");
    request.push("10:01:00Z").run().exits(1);
    train().exits(1);
    request.label("add", "10:02:00Z");
    train().exits(0);
}

#[test]
fn the_old_verdict_is_gone_before_the_jobs_own_steps() {
    let sample: Value =
        serde_yaml::from_str(&crate::support::read("docs/ci/gitlab-ci.yaml")).unwrap();
    let job = &sample["review-rollouts"];
    assert_eq!(job["needs"], json!([]));
    assert!(text(items(&job["before_script"]).last().unwrap()).ends_with(" --start"));
    let Some(request) = MergeRequest::new() else {
        return;
    };
    request.push("10:00:00Z").run().exits(0);
    output(request.push("10:01:00Z").command().arg("--start")).exits(0);
    let [note] = request.notes().try_into().unwrap();
    assert!(note.contains("no result yet") && !note.contains("passed"));
}

#[test]
fn it_updates_only_its_own_note() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    for _ in 0..100 {
        request.add("notes", json!({"author": {"id": 9}, "body": "text"}));
    }
    request.push("10:00:00Z").run().exits(0);
    let green = request.notes().pop().unwrap();
    request.add("notes", json!({"author": {"id": 9}, "body": green}));
    request.project.git("rm -r manifests");
    request.push("10:01:00Z").run().exits(1);
    let notes = request.notes();
    assert_has(&notes[100], &["## mwrs: failed", "prod-us-2"]);
    assert_eq!(notes[101..], [green]);

    let run = output(request.command().env("MWRS_GITLAB_TOKEN", "expired"));
    run.exits(2).prints("could not be written");
}

#[test]
fn a_change_that_passes_fails_while_the_api_refuses() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    let mut job = request.push("10:00:00Z").command();
    job.env("MWRS_APPROVE_LABEL", "");
    let run = output(job.env("MWRS_GITLAB_TOKEN", "expired"));
    run.exits(2).prints("could not be written");
    assert_has(
        &request.report(),
        &["## mwrs: error", "could not be written"],
    );
}

#[test]
fn a_kubeconfig_that_is_no_file_is_not_printed() {
    let Some(request) = MergeRequest::new() else {
        return;
    };
    let mut job = request.push("10:00:00Z").command();
    let run = output(job.env("HUB_KUBECONFIG", "token: s3cret"));
    let run = run.exits(2).prints("of type File");
    assert!(!format!("{run:?}{}", request.report()).contains("s3cret"));
}

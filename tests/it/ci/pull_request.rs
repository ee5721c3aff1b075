//! A pull request, and a runner that runs the step of `action.yml` for it.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{clock, commit_id, hub, isolated, link, output, shop};
use crate::support::project::Project;
use crate::support::{Run, items, read, root, text};

pub struct PullRequest {
    pub project: Project,
    /// The `with` of the step, and the contexts that it reads.
    values: BTreeMap<String, String>,
    event: Value,
}

impl PullRequest {
    /// With a dump of the hub as its base, and no commit yet.
    pub fn new() -> Option<Self> {
        let project = shop()?;
        link(&project, "gh", root().join("tests/it/ci/gh.sh"));
        let mut this = Self {
            project,
            values: BTreeMap::new(),
            event: Value::Null,
        };
        let head = json!({"repo": {"full_name": "shop/fleet"}});
        let pull = json!({"number": 7, "head": head, "base": {"ref": "main"}, "labels": []});
        this.store("pull", &pull);
        this.store("comments", &json!([]));
        this.store("events", &json!([]));
        this.store("clock", &json!(0));
        for (name, input) in action()["inputs"].as_object().unwrap() {
            let default = text(&input["default"]).replace("${{ github.token }}", "workflow-token");
            this.context(&format!("inputs.{name}"), &default);
        }
        this.context("github.action_repository", "");
        this.context("job.status", "success");
        this.context("toJSON(matrix)", "null");
        this.with("paths", "manifests").with("version", "path");
        this.with("base", &hub()).with("args", &clock());
        Some(this)
    }

    pub fn context(&mut self, name: &str, value: &str) -> &mut Self {
        self.values.insert(name.into(), value.into());
        self
    }

    pub fn with(&mut self, input: &str, value: &str) -> &mut Self {
        let known = self.values.get_mut(&format!("inputs.{input}"));
        *known.unwrap_or_else(|| panic!("no input {input}")) = value.into();
        self
    }

    pub fn path(&self, name: &str) -> String {
        self.project.folder.path(name)
    }

    pub fn load(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(&format!("github/{name}.json"))).unwrap())
            .unwrap()
    }

    pub fn store(&self, name: &str, value: &Value) {
        let folder = &self.project.folder;
        folder.write(&format!("github/{name}.json"), value.to_string());
    }

    pub fn edit(&self, change: impl FnOnce(&mut Value)) {
        let mut pull = self.load("pull");
        change(&mut pull);
        self.store("pull", &pull);
    }

    pub fn forbid_writes(&self) {
        self.project.folder.write("github/read-only", "");
    }

    pub fn event(&mut self, action: &str) -> &mut Self {
        self.event = json!({"action": action, "pull_request": self.load("pull")});
        self
    }

    /// Commits the working tree, and makes the merge that GitHub would.
    pub fn push(&mut self) -> &mut Self {
        let project = self.project.commit();
        project.git("switch --force-create merge main");
        project.git("merge --no-ff --no-edit change");
        project.git("switch change");
        self.edit(|pull| pull["head"]["sha"] = commit_id(project, "change").into());
        self.event("synchronize")
    }

    pub fn label(&mut self, name: &str) -> &mut Self {
        let label = json!({"name": name});
        self.edit(|pull| pull["labels"].as_array_mut().unwrap().push(label.clone()));
        let now = self.load("clock").as_i64().unwrap() + 1;
        self.store("clock", &now.into());
        let time = format!("1970-01-01T00:{:02}:{:02}Z", now / 60, now % 60);
        let mut events = self.load("events");
        let event = json!({"event": "labeled", "label": label, "created_at": time});
        events.as_array_mut().unwrap().push(event);
        self.store("events", &events);
        self.event("labeled").event["label"] = label;
        self
    }

    /// Puts the pull request in the merge queue behind a branch, and runs the queue's job.
    pub fn queue(&mut self, ahead: &str) -> Run {
        let project = &self.project;
        project.git(&format!("switch --force-create queue {ahead}"));
        project.git("merge --squash change").commit();
        project.git("switch change");
        let base = commit_id(project, ahead);
        self.event = json!({"action": "checks_requested", "merge_group": {
            "base_sha": base,
            "base_ref": "refs/heads/main",
            "head_sha": commit_id(project, "queue"),
            "head_ref": format!("refs/heads/gh-readonly-queue/main/pr-7-{base}"),
        }});
        let mut job = self.check_out("queue").command();
        output(job.env("GITHUB_EVENT_NAME", "merge_group"))
    }

    /// Starts a job with a shallow clone, as actions/checkout makes it.
    pub fn check_out(&self, branch: &str) -> &Self {
        fs::remove_dir_all(self.path("job")).ok();
        fs::create_dir_all(self.path("job/temp")).unwrap();
        let (from, to) = (self.project.path(""), self.path("job/work"));
        let clone = format!("clone --depth 1 --branch {branch} 'file://{from}' '{to}'");
        self.project.git(&clone);
        self
    }

    pub fn command(&self) -> Command {
        let step = &action()["runs"]["steps"][0];
        let mut bash = isolated("bash", &self.path("bin"));
        bash.args(["-eo", "pipefail", "-c", text(&step["run"])]);
        for (name, value) in step["env"].as_object().unwrap() {
            let expression = text(value).trim_matches(['$', '{', '}', ' ']);
            bash.env(name, &self.values[expression]);
        }
        self.store("event", &self.event);
        bash.current_dir(self.path("job/work"))
            .env("GITHUB_ACTION_PATH", root())
            .env("GITHUB_EVENT_NAME", "pull_request")
            .env("GITHUB_EVENT_PATH", self.path("github/event.json"))
            .env("GITHUB_JOB", "review")
            .env("GITHUB_PATH", self.path("job/path"))
            .env("GITHUB_REPOSITORY", "shop/fleet")
            .env("GITHUB_STEP_SUMMARY", self.path("job/summary"))
            .env("RUNNER_TEMP", self.path("job/temp"))
            .env("STAND_IN", self.path("github"))
            .env("TMPDIR", self.path("tmp"));
        bash
    }

    /// One more use of the action in the job. However it ends, it must leave nothing behind.
    #[track_caller]
    pub fn step(&self) -> Run {
        let run = output(&mut self.command());
        assert!(self.project.is_tidy(), "{run:?}");
        run
    }

    #[track_caller]
    pub fn run(&self) -> Run {
        self.check_out("merge").step()
    }

    pub fn comments(&self) -> Vec<String> {
        let comments = self.load("comments");
        Vec::from_iter(items(&comments).iter().map(|it| text(&it["body"]).into()))
    }

    #[track_caller]
    pub fn comment(&self) -> String {
        let [only] = self.comments().try_into().unwrap();
        only
    }

    pub fn summary(&self) -> String {
        fs::read_to_string(self.path("job/summary")).unwrap()
    }
}

fn action() -> Value {
    serde_yaml::from_str(&read("action.yml")).unwrap()
}

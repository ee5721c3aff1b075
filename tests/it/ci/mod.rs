//! The scripts that release, install and run mwrs in CI, each against stand-ins.

mod action;
mod approval;
mod gitlab;
mod install;
mod lint;
mod merging;
mod pull_request;
mod release;
mod server;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::project::{Project, web};
use crate::support::{NOW, Run, read, root};

/// With no environment but a `PATH`, which starts with `bin`.
fn isolated(program: impl AsRef<Path>, bin: &str) -> Command {
    let known = ["KUBEBUILDER_ASSETS", "PATH"].map(std::env::var_os);
    let known = known.iter().flatten().flat_map(std::env::split_paths);
    let path = std::env::join_paths([PathBuf::from(bin)].into_iter().chain(known));
    let mut command = Command::new(program.as_ref());
    command
        .env_clear()
        .env("PATH", path.unwrap())
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command
}

fn output(command: &mut Command) -> Run {
    Run::from(command.output().unwrap())
}

fn link(project: &Project, name: &str, target: impl AsRef<Path>) {
    std::os::unix::fs::symlink(target, project.folder.path(&format!("bin/{name}"))).unwrap();
}

fn commit_id(project: &Project, revision: &str) -> String {
    let mut git = isolated("git", &project.folder.path("bin"));
    let run = output(git.args(["-C", &project.path(""), "rev-parse", revision]));
    run.exits(0).stdout.trim().into()
}

/// `main` has the rollout of the example hub, and the branch `change` is checked out.
fn shop() -> Option<Project> {
    let project = Project::with(&["git", "jq", "curl"])?;
    link(&project, "mwrs", env!("CARGO_BIN_EXE_mwrs"));
    project.write("manifests/web.yaml", web("1.4")).branch();
    Some(project)
}

fn hub() -> String {
    root().join("testdata/ocm/hub.yaml").display().to_string()
}

fn clock() -> String {
    format!("--now {NOW}")
}

/// A Placement that drops `prod-us-2` and three more clusters.
fn narrow(project: &Project) {
    project.write("manifests/fleet.yaml", read("testdata/ocm/eu-only.yaml"));
}

/// The branch `ahead`, which is `main` with `narrow`.
fn narrow_ahead(project: &Project) {
    narrow(project.git("switch --create ahead main"));
    project.commit().git("switch change");
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

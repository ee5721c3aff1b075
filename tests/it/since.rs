//! `diff --since`, with real git repositories.

use std::collections::BTreeMap;
use std::io::{BufRead as _, BufReader};
use std::os::unix::process::ExitStatusExt as _;
use std::path::PathBuf;
use std::process::Command;

use crate::support::project::{Project, web};
use crate::support::{finish, read};

const REVIEW: &str = "diff --base HUB --since main --fail-on deletes";
const DELETES: &str = "Deletes from 8 clusters";
const ROLE: &str = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: a}\n";

/// On a branch that has deleted the rollout from `apps`.
fn removal(programs: &[&str]) -> Option<Project> {
    let project = Project::with(programs)?;
    project
        .write("apps/web.yaml", web("1.4"))
        .write("apps/role.yaml", ROLE);
    project.branch().git("rm apps/web.yaml").commit();
    Some(project)
}

#[track_caller]
fn deletes(project: &Project, folder: &str, flags: &str) {
    project
        .run_in(folder, &format!("{REVIEW} {flags}"))
        .exits(1)
        .prints(DELETES);
}

#[test]
fn a_broken_file_stops_only_the_merge_that_changes_it() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    let broken = "apiVersion: apps/v1\nkind: Deployment\nspec: [\n";
    project
        .write("apps/web.yaml", web("1.4"))
        .write("apps/broken.yaml", broken);
    project.branch().git("rm apps/web.yaml").commit();
    deletes(&project, "", "-f apps");
    project.write("apps/broken.yaml", format!("{broken}a"));
    project
        .run_in("", &format!("{REVIEW} -f apps"))
        .refuses("the merge changes it");
}

#[test]
fn one_command_reviews_an_overlay_whose_base_changes() {
    let Some(project) = Project::with(&["git", "kubectl"]) else {
        return;
    };
    project
        .write("base/web.yaml", web("1.4"))
        .write("base/kustomization.yaml", "resources: [web.yaml]\n")
        .write(
            "overlays/prod/kustomization.yaml",
            "resources: [../../base]\n",
        )
        .branch()
        .write("base/web.yaml", web("1.5"));
    let line = format!("{REVIEW} -k overlays/prod");
    project
        .run(&line)
        .exits(0)
        .prints("Updates 8 clusters")
        .prints("HEAD itself");
    project
        .write("base/kustomization.yaml", "resources: []\n")
        .commit();
    deletes(&project, "", "-k overlays/prod");
    deletes(&project, "overlays/prod", "-k .");
    project.write("base/kustomization.yaml", "resources: [gone.yaml]\n");
    project.run(&line).refuses("-k overlays/prod failed: ");
    project
        .branch_again()
        .write("base/kustomization.yaml", "resources: [web.yaml]\n");
    project.run(&line).refuses("-k overlays/prod failed at ");
}

impl Project {
    /// Merges the branch, and goes on in it.
    fn branch_again(&self) -> &Self {
        self.commit().git("branch --force main")
    }
}

#[test]
fn what_main_gained_since_the_branch_left_it_is_not_removed() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project
        .write("apps/role.yaml", ROLE)
        .branch()
        .commit()
        .git("switch main");
    project
        .write("apps/web.yaml", web("1.4"))
        .commit()
        .git("switch change");
    project
        .run(&format!("{REVIEW} -f apps"))
        .exits(0)
        .prints("No rollout is affected")
        .prints("the merge base of main and HEAD");
}

#[test]
fn any_spelling_of_a_path_works_from_any_folder() {
    let Some(project) = removal(&["git", "cat"]) else {
        return;
    };
    project
        .write("docs/new/note", "")
        .link("../shortcut", "repo");
    deletes(&project, "apps", "-f .");
    deletes(&project, "docs/new", "-f ../../apps/");
    deletes(&project, "", &format!("-f {}", project.path("apps")));
    deletes(&project, "..", "-f shortcut/apps");
    deletes(
        &project,
        "apps",
        "--render 'for f in *; do cat $f; echo ---; done'",
    );
}

#[test]
fn the_repository_is_left_as_it_was() {
    let Some(project) = removal(&["git"]) else {
        return;
    };
    project.git("config core.splitIndex true");
    project
        .write("staged", "a")
        .git("add staged")
        .write("staged", "b");
    let state = || -> BTreeMap<PathBuf, _> {
        let entries = walkdir::WalkDir::new(project.path(""))
            .into_iter()
            .flatten();
        let facts = |it: walkdir::DirEntry| {
            let time = it.metadata().unwrap().modified().unwrap();
            (it.path().to_owned(), (time, std::fs::read(it.path()).ok()))
        };
        // Any git that reads a split index sets the time of its shared part.
        let mut state: BTreeMap<_, _> = entries.map(facts).collect();
        for (path, (time, _)) in &mut state {
            if path.to_string_lossy().contains("sharedindex.") {
                *time = std::time::UNIX_EPOCH;
            }
        }
        state
    };
    let before = state();
    deletes(&project, "", "-f apps");
    assert!(state() == before);
}

#[test]
fn files_that_an_archive_or_a_sparse_checkout_leaves_out_are_read() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project.write(".gitattributes", "apps/** export-ignore\n");
    project.write("apps/web.yaml", web("1.4")).branch();
    project
        .git("rm -r apps")
        .commit()
        .git("sparse-checkout set --sparse-index docs");
    deletes(&project, "", "-f apps");
}

#[test]
fn deleting_the_last_manifest_gets_a_full_report() {
    let Some(project) = Project::with(&["git", "kubectl"]) else {
        return;
    };
    project
        .write("apps/web.yaml", web("1.4"))
        .write("prod/web.yaml", web("1.4"))
        .write("prod/kustomization.yaml", "resources: [web.yaml]\n")
        .branch()
        .git("rm -r apps prod");
    for flags in ["-f apps", "-f apps/web.yaml", "-k prod"] {
        let run = project.run(&format!("{REVIEW} {flags}"));
        run.exits(1)
            .prints(DELETES)
            .prints(&format!("{flags} is gone"));
    }
    project.write("apps/web.yaml", "# Retired.\n");
    deletes(&project, "", "-f apps");
}

#[test]
fn a_new_path_had_nothing_and_an_unknown_one_is_refused() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project
        .write(".gitignore", "/out\n")
        .write("docs/note", "")
        .branch();
    project
        .write("apps/web.yaml", web("1.5"))
        .write("out/web.yaml", web("1.5"));
    let run = |flags| project.run(&format!("{REVIEW} {flags}"));
    run("-f apps")
        .exits(0)
        .prints("Updates 8")
        .prints("-f apps is new");
    run("-f aps").refuses("-f aps is neither in the working tree nor at");
    run("-f out").refuses("git ignores out");
    run("-f docs").refuses("contains no Kubernetes object");
    run("--render true").refuses("contains no Kubernetes object");
    run("-f -").refuses("--render");
    run("-f apps -f ../bin").refuses("finds no git repository at ../bin");
    project.git("init apps");
    run("-f docs -f apps").refuses("apps is not in the repository");
}

#[test]
fn a_revision_is_never_an_option_or_shell_text() {
    let Some(project) = removal(&["git"]) else {
        return;
    };
    let run = |revision| project.run(&format!("diff --base HUB -f apps '--since={revision}'"));
    for revision in [
        "mian",
        "--all",
        "--git-dir",
        "^main",
        "main:apps",
        "main; true",
        "main..HEAD",
    ] {
        run(revision).refuses("git cannot find the commit");
    }
    project
        .git("update-ref refs/heads/-x main")
        .git("branch 'a$(b);c' main");
    for revision in ["-x", "a$(b);c", "HEAD~1"] {
        run(revision).exits(0).prints(DELETES);
    }
    run("").exits(2);
}

#[test]
fn history_that_is_missing_is_explained() {
    let Some(project) = removal(&["git"]) else {
        return;
    };
    let line = "diff --base HUB -f apps --since origin/main";
    let url = format!("file://{}", project.path(""));
    project.git(&format!("clone --depth 1 {url} ../one"));
    project
        .run_in("../one", line)
        .refuses("in this shallow clone")
        .warns("fetch-depth: 0");
    project.git("switch main").commit().git("switch change");
    project.git(&format!("clone --depth 1 --no-single-branch {url} ../both"));
    project
        .run_in("../both", line)
        .refuses("does not reach back");
    project
        .git("switch --orphan other")
        .write("apps/role.yaml", ROLE)
        .commit();
    project
        .run(&format!("{REVIEW} -f apps"))
        .refuses("no commit in common");
    project
        .run_in("../bin", line)
        .refuses("finds no git repository");
    std::fs::remove_file(project.folder.path("bin/git")).unwrap();
    project.run(line).refuses("git, which is not on PATH");
}

#[test]
fn links_lead_where_they_did_and_never_to_the_working_tree() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project
        .write("v1/web.yaml", web("1.4"))
        .write("v2/role.yaml", ROLE);
    project
        .link("current", "v1")
        .link("absolute", &project.path("v1"));
    project
        .link("round", "../repo/v1")
        .branch()
        .link("current", "v2");
    deletes(&project, "", "-f current");
    project.write("v1/web.yaml", ROLE);
    deletes(&project, "", "-f absolute");
    deletes(&project, "", "-f round");
}

#[test]
fn a_command_cannot_read_the_working_tree_for_both_sides() {
    let Some(project) = Project::with(&["git", "cat"]) else {
        return;
    };
    project
        .write("web.yaml", web("1.4"))
        .branch()
        .write("web.yaml", ROLE);
    let line = format!("{REVIEW} --render 'cat {}'", project.path("web.yaml"));
    project.run(&line).refuses("an absolute path");
    let mut command = project.command(&format!("{REVIEW} --render 'cat $WORKSPACE/web.yaml'"));
    command.env("WORKSPACE", project.path(""));
    finish(command, "").exits(1).prints(DELETES);
}

#[test]
fn a_submodule_is_compared_at_the_commit_that_it_had() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project
        .write("../lib/web.yaml", web("1.4"))
        .write("../lib/role.yaml", ROLE);
    project
        .git("-C ../lib init")
        .git("-C ../lib add .")
        .git("-C ../lib commit -m first");
    project
        .git("submodule add ../lib apps/lib")
        .write("other/role.yaml", ROLE)
        .branch();
    project
        .git("-C apps/lib rm web.yaml")
        .git("-C apps/lib commit -m second")
        .commit();
    deletes(&project, "", "-f apps");
    deletes(&project, "", "-f apps/lib");
    for step in [
        "-C apps/lib checkout HEAD~1",
        "submodule deinit --force --all",
    ] {
        project.git(step);
        project
            .run(&format!("{REVIEW} -f apps"))
            .refuses("cannot compare the submodule apps/lib");
    }
    project.run(&format!("{REVIEW} -f other")).exits(0);
    project.git("rm apps/lib").commit();
    deletes(&project, "", "-f apps");
}

#[test]
fn with_no_hub_the_manifests_are_compared_and_gates_fail_closed() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: blog}\n";
    project
        .write("apps/web.yaml", web("1.4"))
        .write("apps/blog.yaml", namespace);
    project
        .write("apps/fleet.yaml", read("testdata/ocm/eu-only.yaml"))
        .branch();
    let line = "diff -f apps --since main --fail-on deletes";
    project
        .write("apps/role.yaml", ROLE)
        .run(line)
        .exits(0)
        .prints("No hub was read");
    project.write("apps/web.yaml", web("1.5"));
    project
        .run(line)
        .exits(1)
        .prints("web:1.4\" → ")
        .prints("without a hub");
    project.git("checkout .").git("rm apps/blog.yaml");
    project.run(line).exits(1).prints("Namespace blog");
    for flag in ["--live", "--context hub", "--kubeconfig /dev/null"] {
        project.run(&format!("{line} {flag}")).refuses("kubeconfig");
    }
    let mut command = project.command(line);
    command.env("KUBECONFIG", project.path("gone"));
    finish(command, "").refuses("kubeconfig");
}

#[test]
fn an_interrupted_run_cleans_up() {
    let Some(project) = removal(&["git", "mkfifo"]) else {
        return;
    };
    let pipe = project.folder.path("pipe");
    assert!(
        Command::new(project.folder.path("bin/mkfifo"))
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    // The command signals mwrs, and stays until the test has seen mwrs end.
    let script = format!("kill -TERM $PPID; echo > {pipe}");
    let mut command = project.command(&format!("{REVIEW} --render '{script}'"));
    let status = command.spawn().unwrap().wait().unwrap();
    assert_eq!(status.signal(), Some(15));
    BufReader::new(std::fs::File::open(pipe).unwrap())
        .lines()
        .next();
    assert!(project.is_tidy());
}

#[test]
fn a_removal_that_no_path_covers_fails_closed() {
    let Some(project) = removal(&["git"]) else {
        return;
    };
    let run = |flags| project.run(&format!("{REVIEW} {flags}"));
    run("-f apps/role.yaml")
        .exits(1)
        .prints("deletes or moves apps/web.yaml");
    project.git("mv apps shop").commit();
    run("-f shop")
        .exits(1)
        .prints("deletes or moves apps/web.yaml");
    run("-f shop --waive input-incomplete").exits(0);
    deletes(&project, "", "-f shop -f apps");
    project.write("new", "");
    let mut command = project.command(REVIEW);
    command.args(["--render", &format!("test ! -e new || echo '{ROLE}'")]);
    finish(command, "")
        .exits(1)
        .prints("produced no object at the merge base");
}

#[test]
fn a_sparse_checkout_is_no_removal() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project
        .write("apps/web.yaml", web("1.4"))
        .write("docs/note", "");
    project.branch().git("sparse-checkout set docs");
    project
        .run(&format!("{REVIEW} -f apps"))
        .refuses("sparse checkout");
}

#[test]
fn a_promotion_between_two_feeds_is_not_taken_for_no_change() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    project
        .write("prod/web.yaml", web("1.4"))
        .write("staging/web.yaml", web("1.5"))
        .branch();
    let line = format!("{REVIEW} -f prod -f staging");
    project.write("README.md", "").run(&line).exits(0);
    project.write("prod/web.yaml", web("1.5"));
    project.run(&line).exits(1).prints("input-incomplete");
}

#[test]
fn a_partial_clone_fetches_only_what_is_read_and_in_one_go() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    let write_all = |comment: &str| {
        for number in 0..20 {
            project.write(
                &format!("apps/{number}.yaml"),
                format!(
                    "# {comment}\n{}",
                    ROLE.replace("a}", &format!("a{number}}}"))
                ),
            );
            project.write(
                &format!("other/{number}.txt"),
                format!("{comment} {number}"),
            );
        }
    };
    write_all("old");
    project.write("apps/web.yaml", web("1.4")).branch();
    write_all("new");
    project
        .git("rm apps/web.yaml")
        .commit()
        .git("config uploadpack.allowFilter true");
    project.git(&format!(
        "clone --filter=blob:none --branch change file://{} clone",
        project.path("")
    ));
    let packs = || {
        let files = std::fs::read_dir(project.path("clone/.git/objects/pack")).unwrap();
        files
            .filter(|it| it.as_ref().unwrap().path().extension().unwrap() == "pack")
            .count()
    };
    let before = packs();
    let line = "diff --base HUB --since origin/main --fail-on deletes -f apps";
    project.run_in("clone", line).exits(1).prints(DELETES);
    assert_eq!(packs(), before + 1);
    // The unrelated file is still to be fetched.
    project.git("-C clone cat-file -p origin/main:other/0.txt");
    assert_eq!(packs(), before + 2);
}

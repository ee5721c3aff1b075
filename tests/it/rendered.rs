//! `-k` and `--render`, with the real programs.

use serde_json::Value;

use crate::support::project::{Project, web};
use crate::support::{findings, read};

fn overlay(project: &Project, manifest: &str) {
    project
        .write("base/web.yaml", manifest)
        .write("base/kustomization.yaml", "resources: [web.yaml]\n")
        .write("prod/kustomization.yaml", "resources: [../base]\n");
}

#[test]
fn the_flags_are_layers_in_the_order_given() {
    let Some(project) = Project::with(&["kubectl", "cat"]) else {
        return;
    };
    overlay(&project, &web("2"));
    project.write("3.yaml", web("3")).write("4.yaml", web("4"));
    for (flags, last) in [
        ("-f 3.yaml --render 'cat 4.yaml' -k prod", "web:2"),
        ("-k prod --render 'cat 4.yaml' -f 3.yaml", "web:3"),
        ("-f 4.yaml -k prod -f 3.yaml --render 'cat 4.yaml'", "web:4"),
    ] {
        project
            .run(&format!("diff --base HUB {flags}"))
            .exits(0)
            .prints(last);
    }
    for verb in [
        "plan",
        "explain",
        "simulate",
        "health",
        "placement",
        "snapshot",
    ] {
        project.run(&format!("{verb} -f HUB -k prod")).exits(0);
    }
}

#[test]
fn a_finding_names_its_object_and_no_line() {
    let Some(project) = Project::with(&["kubectl"]) else {
        return;
    };
    overlay(&project, &read("testdata/ocm/mistakes.yaml"));
    let report = project.run("check -k prod -o json").exits(1).json();
    assert_eq!(findings(&report).len(), 3);
    for finding in findings(&report) {
        assert_eq!([&finding["file"], &finding["line"]], [&Value::Null; 2]);
        assert_eq!(finding["source"], "the output of -k prod");
    }
    project.run("check -k prod -o github").prints(
        "::error title=unknown-field::ManifestWorkReplicaSet shop/web in the output of -k prod: ",
    );
}

#[test]
fn fix_only_prints_the_edits_of_rendered_input() {
    let Some(project) = Project::with(&["kubectl"]) else {
        return;
    };
    let mistakes = read("testdata/ocm/mistakes.yaml");
    overlay(&project, &mistakes);
    project
        .run("fix -k prod --write")
        .exits(0)
        .prints("This is rendered output")
        .prints("timeout to progressDeadline");
    project.run("fix -f . --write").refuses("-k");
    assert_eq!(
        std::fs::read_to_string(project.path("base/web.yaml")).unwrap(),
        mistakes
    );
}

#[test]
fn kustomize_is_preferred_and_a_missing_program_is_named() {
    let Some(project) = Project::with(&["kubectl", "false"]) else {
        return;
    };
    overlay(&project, &web("2"));
    let bin = |name| project.folder.path(&format!("bin/{name}"));
    std::fs::rename(bin("false"), bin("kustomize")).unwrap();
    project
        .run("check -k prod")
        .refuses("`kustomize build` exited with");
    for name in ["kustomize", "kubectl"] {
        std::fs::remove_file(bin(name)).unwrap();
    }
    project
        .run("check -k prod")
        .refuses("neither kustomize nor kubectl is on PATH");
    project
        .run("check --render helm")
        .refuses("a program that it calls was not found");
}

#[test]
fn a_folder_is_never_a_flag_or_a_url() {
    let Some(project) = Project::with(&["kubectl"]) else {
        return;
    };
    overlay(&project, &web("2"));
    project.write("--help/kustomization.yaml", "resources: [../base]\n");
    project
        .run("check --kustomize=--help")
        .exits(0)
        .prints("in 1 object");
    project
        .run("check -k https://localhost/a.git")
        .refuses("there is no such folder");
    project
        .run("check -k .")
        .refuses("has no kustomization file");
}

#[test]
fn a_failed_render_is_explained_without_its_secrets() {
    let Some(project) = Project::with(&["kubectl"]) else {
        return;
    };
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: *hunter2\n";
    project
        .write("anchor/kustomization.yaml", "resources: [secret.yaml]\n")
        .write("anchor/secret.yaml", secret)
        .write(
            "literal/kustomization.yaml",
            "secretGenerator: [{name: a, literals: [hunter2]}]\n",
        )
        .write("missing/kustomization.yaml", "resources: [../gone]\n");
    for (flag, cause) in [
        ("-k anchor", "is not valid YAML (see secret.yaml)"),
        ("-k literal", "a generator's literals"),
        ("--render 'echo hunter2 >&2; exit 3'", "exited with 3"),
    ] {
        let run = project
            .run(&format!("check {flag} -o github"))
            .exits(2)
            .warns(cause);
        assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
        project
            .run(&format!("check {flag} --show-secrets"))
            .refuses("hunter2");
    }
    project.run("plan -k missing").refuses("(see ../gone)");
}

#[test]
fn a_command_that_fails_in_part_has_failed() {
    let Some(project) = Project::with(&["bash", "cat"]) else {
        return;
    };
    project.write("web.yaml", web("2"));
    for command in ["cat web.yaml gone | cat", "cat gone; cat web.yaml"] {
        project
            .run(&format!("check --render '{command}'"))
            .refuses("--render failed");
    }
    project
        .run("check --render true")
        .refuses("the output of --render contains no Kubernetes object");
}

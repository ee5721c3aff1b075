//! `diff --since`, where the base or another input hides what the merge edits.

use crate::support::project::{Project, web};
use crate::support::{NOW, mwrs, read};

const REVIEW: &str = "diff --since main --fail-on deletes,prunes";
const STALE: &str = "The base may be older than the target branch";
const CLAIM: &str = "manifests:\n      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}}\n";

fn with_claim() -> String {
    web("1.4").replacen("manifests:\n", CLAIM, 1)
}

fn placement(labels: &str) -> String {
    let hub: serde_json::Value = serde_yaml::from_str(&read("testdata/ocm/hub.yaml")).unwrap();
    let mut all = hub["items"].as_array().unwrap().iter();
    let mut spec = all.find(|it| it["kind"] == "Placement").unwrap()["spec"].clone();
    spec["predicates"][0]["requiredClusterSelector"]["labelSelector"]["matchLabels"] =
        serde_yaml::from_str(labels).unwrap();
    format!(
        "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nmetadata: {{name: fleet, namespace: shop}}\nspec: {spec}\n"
    )
}

fn change(old: &str, new: &str) -> Option<Project> {
    let project = Project::with(&["git"])?;
    project.write("apps/a.yaml", old).branch();
    project.write("apps/a.yaml", new);
    Some(project)
}

#[test]
fn taking_back_what_the_base_never_had_fails_closed() {
    let other = web("1.4").replacen("name: web", "name: cart", 1);
    for (old, new) in [
        (with_claim(), web("1.4")),
        (with_claim(), web("1.5")),
        (web("1.5"), web("1.4")),
        (placement("{}"), placement("{env: prod}")),
        (other, web("1.4")),
    ] {
        let Some(project) = change(&old, &new) else {
            return;
        };
        let line = format!("{REVIEW} --base HUB -f apps");
        project.run(&line).exits(1).prints(STALE);
        let waived = format!("{line} --waive input-incomplete");
        project.run(&waived).exits(0);
    }
}

#[test]
fn an_edit_that_the_base_shows_passes() {
    for (old, new) in [(web("1.4"), web("1.5")), (web("1.5"), web("1.6"))] {
        let Some(project) = change(&old, &new) else {
            return;
        };
        let run = project.run(&format!("{REVIEW} --base HUB -f apps"));
        run.exits(0).prints("Updates 8 clusters");
    }
}

#[test]
fn the_new_manifests_are_no_base() {
    let old = placement("{env: prod}");
    let Some(project) = change(&old, &placement("{env: prod, region: eu}")) else {
        return;
    };
    let run = project.run(&format!("{REVIEW} --base apps -f apps"));
    run.exits(1).prints(STALE);
}

#[test]
fn an_edit_is_no_first_install() {
    let old = placement("{env: prod}");
    let Some(project) = change(&old, &placement("{env: prod, region: eu}")) else {
        return;
    };
    let hub = read("testdata/ocm/hub.yaml");
    let clusters = &hub[hub
        .find("- apiVersion: cluster.open-cluster-management.io/v1\n")
        .unwrap()..];
    let path = project
        .folder
        .write("hub.yaml", format!("apiVersion: v1\nitems:\n{clusters}"));
    let run = project.run(&format!("{REVIEW} --base {path} -f apps"));
    run.exits(1).prints(STALE);
}

#[test]
fn a_snapshot_is_believed_if_it_is_newer_than_the_commit() {
    let Some(project) = change(&with_claim(), &web("1.4")) else {
        return;
    };
    let review = |taken: &str| {
        let snapshot = mwrs(&format!("snapshot -f testdata/ocm/hub.yaml --now {taken}"));
        let path = project.folder.write("hub.yaml", snapshot.exits(0).stdout);
        project.run(&format!("{REVIEW} --base {path} -f apps"))
    };
    review(NOW).exits(1).prints(STALE);
    let later = review("2200-01-01T00:00:00Z").exits(0);
    later.prints("the base does not have the earlier version");
}

#[test]
fn a_secret_that_a_snapshot_digests_is_no_edit() {
    let secret = "manifests:\n      - {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shop}, stringData: {key: s3cret-value}}\n";
    let manifest = |version| web(version).replacen("manifests:\n", secret, 1);
    let Some(project) = change(&manifest("1.4"), &manifest("1.5")) else {
        return;
    };
    let applied = project.folder.write("applied.yaml", manifest("1.4"));
    let snapshot = mwrs(&format!(
        "snapshot -f testdata/ocm/hub.yaml -f {applied} --now {NOW}"
    ));
    let path = project.folder.write("hub.yaml", snapshot.exits(0).stdout);
    project
        .run(&format!("{REVIEW} --base {path} -f apps"))
        .exits(0);
}

#[test]
fn a_difference_that_the_merge_does_not_make_is_named() {
    let Some(project) = change(&web("1.5"), &web("1.5")) else {
        return;
    };
    let run = project.run(&format!("{REVIEW} --base HUB -f apps"));
    run.exits(0)
        .prints("The merge does not edit ManifestWorkReplicaSet shop/web");
}

#[test]
fn an_edit_that_a_later_input_replaces_fails_closed() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    let all = placement("{env: prod}");
    project
        .write("prod/a.yaml", &all)
        .write("staging/a.yaml", &all);
    let line = format!("{REVIEW} --base HUB -f prod -f staging");
    project.branch().run(&line).exits(0);
    for edit in [placement("{env: prod, region: eu}"), String::new()] {
        let run = project.write("prod/a.yaml", edit).run(&line);
        run.exits(1).prints("run mwrs once for each hub");
    }
}

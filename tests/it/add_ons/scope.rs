//! Which add-ons a command includes.

use super::*;
use crate::support::{Folder, items, mwrs, pipe, text};

/// A snapshot of a sound ManifestWorkReplicaSet and of an add-on that is stuck.
fn snapshot(folder: &Folder) -> String {
    let stuck = recorded("silent-install-never-times-out")
        .without("ManagedCluster")
        .without("ManagedClusterSet");
    let run = Objects::example("ocm/hub")
        .and(stuck)
        .run("snapshot")
        .exits(0);
    folder.write("snapshot.yaml", run.stdout)
}

fn kinds(line: &str) -> Vec<String> {
    let report = mwrs(&format!("{line} -o json")).json();
    let rollouts = items(&report["rollouts"]).iter();
    rollouts.map(|it| text(&it["kind"]).to_owned()).collect()
}

#[test]
fn those_of_a_snapshot_must_be_asked_for() {
    let folder = Folder::new();
    let file = snapshot(&folder);
    mwrs(&format!("plan -A -f {file} --fail-on stuck,errors")).exits(0);
    mwrs(&format!("plan -A -f {file} --fail-on stuck --add-ons")).exits(1);
    assert_eq!(
        kinds(&format!("plan -f {file}")),
        ["ManifestWorkReplicaSet"]
    );
    assert_eq!(
        kinds(&format!("plan -f {file} --add-ons --controller ocm")),
        ["ManifestWorkReplicaSet", CMA]
    );
    mwrs(&format!("plan cma/addon3 -f {file}")).prints("mwrs explain cma/addon3");
    mwrs(&format!("plan addon3 -f {file}"))
        .refuses("no rollout named addon3")
        .warns("cma/NAME");
}

#[test]
fn a_file_brings_the_add_on_that_it_bears_on() {
    let folder = Folder::new();
    let file = snapshot(&folder);
    let config = recorded("silent-install-never-times-out")
        .only(CONFIG)
        .manifests();
    let config = folder.write("config.json", config.json());
    assert_eq!(
        kinds(&format!("plan -f {file} -f {config}")),
        ["ManifestWorkReplicaSet", CMA]
    );
    let merge = format!("diff --base {file} -f testdata/ocm/web-1.5.yaml");
    assert_eq!(kinds(&merge), ["ManifestWorkReplicaSet"]);
}

#[test]
fn a_namespace_leaves_the_add_ons_of_a_dump_out() {
    let folder = Folder::new();
    let dump = folder.write(
        "dump.json",
        Objects::example("ocm/hub")
            .and(hub().without("ManagedClusterSet"))
            .json(),
    );
    assert_eq!(
        kinds(&format!("plan -f {dump} -n shop")),
        ["ManifestWorkReplicaSet"]
    );
    assert_eq!(kinds(&format!("plan -f {dump} -n platform")), [CMA]);
}

#[test]
fn a_placement_is_reviewed_once() {
    let bare = hub().set("Placement", "spec/tolerations", Value::Null);
    let report = pipe("check -o json -f -", bare.json()).json();
    assert_eq!(items(&report["findings"]).len(), 1, "{report:#}");
    assert_eq!(report["findings"][0]["severity"], "warning");
}

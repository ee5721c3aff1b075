//! Merges that must not pass a gate in silence.

use serde_json::json;

use super::{LONG_AGO, at_rest};
use crate::support::{Folder, Objects, Run, diff, edit};

const PLANE: &str = "KubeadmControlPlane";
const AFTER: &str = "spec/rollout/after";

fn since(hub: &Objects, previous: &Objects, change: &Objects) -> Run {
    let folder = Folder::new();
    let previous = folder.write("old.json", previous.json());
    diff(
        hub,
        change,
        &format!("--previous {previous} --fail-on deletes"),
    )
}

#[test]
fn a_direct_edit_of_what_the_topology_owns_is_not_judged() {
    let hub = at_rest();
    for (which, path, value) in [
        ("MachineDeployment", "spec/replicas", json!(0)),
        ("MachineDeployment", AFTER, json!(LONG_AGO)),
        (PLANE, "spec/replicas", json!(5)),
        (PLANE, AFTER, json!(LONG_AGO)),
        ("Machine/web", "spec/providerID", json!("other")),
    ] {
        let (old, new) = (
            hub.clone().only(which).manifests(),
            edit(&hub, which, path, value),
        );
        since(&hub, &old, &new).exits(1).prints("not-judged");
        diff(&hub, &new, "--fail-on deletes")
            .exits(1)
            .prints("not-judged");
        since(&hub, &old, &old).exits(0);
    }
}

#[test]
fn an_edit_of_a_field_that_is_not_kept_shows_against_the_previous_manifest() {
    let hub = at_rest();
    let (plain, rolled) = (
        hub.clone().only(PLANE).manifests(),
        edit(&hub, PLANE, AFTER, LONG_AGO),
    );
    let labelled = |it: &Objects| it.clone().set(PLANE, "metadata/labels/team", "a");
    since(&hub, &rolled, &rolled).exits(0);
    since(&hub, &rolled, &labelled(&rolled)).exits(0);
    since(&hub, &rolled, &plain).exits(1).prints("not-judged");
    since(&hub, &plain, &labelled(&rolled))
        .exits(1)
        .prints("not-judged");
}

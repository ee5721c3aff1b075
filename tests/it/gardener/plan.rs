//! Plans and diffs, where no recorded case reaches.

use serde_json::{Value, json};

use crate::support::{Objects, actions, diff, edit, mwrs};

#[test]
fn names_machines_only_where_they_are_certain() {
    let pool = |unavailable: Value| {
        let hub = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
        hub.set(
            "MachineDeployment",
            "spec/strategy/inPlaceUpdate/maxUnavailable",
            unavailable,
        )
    };
    let all = json!([
        "cpu-nszkq-a",
        "cpu-nszkq-b",
        "cpu-nszkq-c",
        "cpu-nszkq-d",
        "cpu-nszkq-e"
    ]);
    assert_eq!(
        pool(json!("59%")).plan("")["actions"],
        json!(vec![
            json!({"action": "update", "target": null, "anyOf": all});
            2
        ])
    );
    assert_eq!(
        actions(&pool(json!(5)).plan("")).last().unwrap(),
        "update cpu-nszkq-e"
    );
    // One that is draining is no candidate, and takes one of the three.
    let draining = pool(json!(3)).set(
        "Node/node-a",
        "metadata/labels/node.machine.sapcloud.io~selected-for-update",
        "true",
    );
    draining
        .run("plan")
        .prints("update any 2 of these 4: cpu-nszkq-b, ");
    pool(json!(2)).run("plan --max-wave 1").exits(1);
}

#[test]
fn a_new_class_starts_a_rollout() {
    let new = Objects::example("gardener/hub")
        .only("MachineDeployment")
        .manifests();
    let hub = Objects::example("gardener/hub")
        .and(Objects::example("gardener/nodes"))
        .set(
            "MachineDeployment",
            "spec/template/spec/class/name",
            "cpu-v1",
        );
    diff(&hub, &new, "")
        .prints("Updates 5 machines in 3 waves, first 2")
        .prints("Complete → Progressing")
        .prints("any 2 of these 5");
    mwrs("explain -f testdata/gardener --target cpu-nszkq-c").prints("any 2 of these 5");
}

#[test]
fn a_revert_that_ends_the_rollout_restarts_nothing() {
    let hub = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
    let revert = edit(
        &hub,
        "MachineDeployment",
        "spec/template/spec/class/name",
        "cpu-v1",
    );
    let rollout = diff(&hub, &revert, "-o json").rollout();
    assert_eq!(
        json!([rollout["phase"], rollout["merge"]["restarts"]]),
        json!(["Complete", false])
    );
}

//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use serde_json::{Value, json};

use super::pool::{self, CLASS, DEPLOYMENT, Machines as _};
use crate::live::{plan_every_way, run, start};
use crate::support::{Folder, Objects, actions, items};
use crate::wait::Waiting;

#[test]
fn the_live_plan_is_that_of_a_dump() {
    let Some(server) = start() else { return };
    server.install(
        "machine.sapcloud.io/v1alpha1",
        "MachineDeployment MachineSet Machine",
    );
    let hub = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
    server.create(&hub.0);
    // Two users stand in for the two clusters: neither may read what the other does.
    server.bind(
        "reader",
        "mwrs-gardener",
        "/apis/machine.sapcloud.io/v1alpha1/machines",
    );
    server.bind("partial", "mwrs-nodes", "/api/v1/nodes");
    let rollout = plan_every_way(&server, &hub, "-A --workload-context partial");
    assert_eq!(
        (
            actions(&rollout).len(),
            items(&rollout["actions"][0]["anyOf"]).len()
        ),
        (2, 5)
    );
    run(&server, "plan -A", "")
        .prints("Unknown")
        .prints("--workload-context");
    run(&server, "plan -A --workload-context nobody", "").refuses("cannot list nodes");
}

#[test]
fn wait_follows_machines_on_the_seed_and_nodes_on_the_shoot() {
    let Some(server) = start() else { return };
    server.install(
        "machine.sapcloud.io/v1alpha1",
        "MachineDeployment MachineSet Machine",
    );
    let status = |generation: u8| json!({"observedGeneration": generation, "replicas": 1, "updatedReplicas": 1, "availableReplicas": 1});
    let timeout = "spec/template/spec/drainTimeout";
    let before = pool::settled(1, 0, 1)
        .set(DEPLOYMENT, timeout, "1h30m0s")
        .set(DEPLOYMENT, "status", status(1));
    server.create(&before.0);
    let (machines, nodes) = (
        "/apis/machine.sapcloud.io/v1alpha1/machines",
        "/api/v1/nodes",
    );
    let watch = |path: &str| format!("{path}?watch=true&timeoutSeconds=1");
    server.bind("reader", "mwrs-gardener", machines);
    server.bind("reader", "mwrs-gardener-wait", &watch(machines));
    server.bind("partial", "mwrs-nodes", nodes);
    server.bind("partial", "mwrs-nodes-wait", &watch(nodes));
    // Neither user may read what the other does.
    run(&server, "plan -A --workload-context reader", "").refuses("cannot list nodes");
    run(&server, "plan -A --context partial", "").refuses("cannot list");

    // The controller drops what is zero and spells durations out, so the hub never has this text.
    let wanted = before
        .clone()
        .only(DEPLOYMENT)
        .manifests()
        .set(DEPLOYMENT, CLASS, "v2");
    let file = wanted
        .clone()
        .set(DEPLOYMENT, timeout, "90m")
        .set(DEPLOYMENT, "spec/paused", false);
    let folder = Folder::new();
    let wait = |flags: &str| {
        let file = folder.write("cpu.json", file.json());
        Waiting::start(
            &server.file("kubeconfig"),
            &format!("-n shoot --workload-context partial -f {file} {flags}"),
        )
    };
    let write =
        |objects: Objects, which: &str, part: &str| server.update(&objects.only(which).0[0], part);
    let mut waiting = wait("");
    waiting.sees("does not match the files for MachineDeployment shoot/cpu");
    write(wanted, DEPLOYMENT, "spec");
    waiting.sees("1 ToApply");

    // Only the Node changes, so only a watch on the shoot can tell of it.
    let label = |value: Value| json!({"metadata": {"labels": {"node.machine.sapcloud.io/selected-for-update": value}}});
    server.request("PATCH", "/api/v1/nodes/n0", &label(json!("true")));
    waiting.sees("1 Progressing");

    write(before.clone().not_ready(0), "Node", "status");
    server.create(&pool::set("v2", 1, 1).0);
    let moved = json!({"metadata": {"labels": {"machine-template-hash": "v2"}}});
    server.request(
        "PATCH",
        "/apis/machine.sapcloud.io/v1alpha1/namespaces/shoot/machines/m0",
        &moved,
    );
    write(pool::set("v1", 0, 1), "MachineSet", "spec");
    server.request("PATCH", "/api/v1/nodes/n0", &label(Value::Null));
    wait("--timeout 1s").end().exits(1).prints("Ready is False");

    // The counts are right, but they are those of the previous spec.
    write(before.clone(), "Node", "status");
    waiting.sees("Progressing  1 Succeeded");
    let unobserved = json!({"status": {"observedGeneration": null}});
    server.request(
        "PATCH",
        "/apis/machine.sapcloud.io/v1alpha1/namespaces/shoot/machinedeployments/cpu/status",
        &unobserved,
    );
    waiting.sees("has not yet observed generation 2");
    write(
        before.set(DEPLOYMENT, "status", status(2)),
        DEPLOYMENT,
        "status",
    );
    let ended = waiting.end().exits(0).prints("shoot/cpu  Complete");
    assert!(!ended.stderr.contains("polling"), "{}", ended.stderr);
    let requests = server.requests();
    assert!(requests.iter().any(|(verb, uri)| verb == "watch"
        && uri.starts_with(nodes)
        && uri.contains("allowWatchBookmarks")));

    let invalid = pool::due(1, 0, 1).set(
        DEPLOYMENT,
        "spec/strategy/inPlaceUpdate/orchestrationType",
        "auto",
    );
    write(invalid, DEPLOYMENT, "spec");
    Waiting::start(
        &server.file("kubeconfig"),
        "-n shoot --workload-context partial --grace 0s",
    )
    .end()
    .exits(1)
    .prints("shoot/cpu is Stuck");
}

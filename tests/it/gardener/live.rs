//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use crate::live::{plan_every_way, run, start};
use crate::support::{Objects, actions, items};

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

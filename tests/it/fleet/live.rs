//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use crate::live::{plan_every_way, run, start};
use crate::support::{Objects, actions};

#[test]
fn the_live_plan_is_that_of_a_dump() {
    let Some(server) = start() else { return };
    let kinds = "ClusterResourcePlacement* ClusterResourceBinding* ClusterResourceSnapshot* ClusterResourceOverrideSnapshot* \
                 ResourceOverrideSnapshot ClusterResourcePlacementEviction* ClusterResourcePlacementDisruptionBudget*";
    server.install("placement.kubernetes-fleet.io/v1beta1", kinds);
    let hub = Objects::example("fleet/hub");
    server.create(&hub.0);
    server.bind(
        "reader",
        "mwrs-fleet",
        "/apis/placement.kubernetes-fleet.io/v1beta1/clusterresourcebindings",
    );
    assert_eq!(
        actions(&plan_every_way(&server, &hub, "")),
        ["update north"]
    );
    assert_eq!(
        actions(
            &run(
                &server,
                "diff -f testdata/fleet/evict-west.yaml -o json",
                ""
            )
            .rollout()
        ),
        ["delete west"]
    );
    run(&server, "wait", "").refuses("wait does not work for ClusterResourcePlacement web");
}

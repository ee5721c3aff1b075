//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use crate::live::{plan_every_way, run, start};
use crate::support::{Objects, mwrs};

#[test]
fn the_live_plan_is_that_of_a_dump() {
    let Some(server) = start() else { return };
    server.install(
        "cluster.x-k8s.io/v1beta2",
        "Cluster ClusterClass MachineDeployment Machine",
    );
    server.install(
        "controlplane.cluster.x-k8s.io/v1beta2",
        "KubeadmControlPlane",
    );
    let hub = Objects::example("cluster-api/hub");
    server.create(&hub.0);
    server.bind(
        "reader",
        "mwrs-cluster-api",
        "/apis/cluster.x-k8s.io/v1beta2/machines",
    );
    assert_eq!(
        plan_every_way(&server, &hub, "-n infra")["phase"],
        "Complete"
    );
    let line = "diff -f testdata/cluster-api/upgrade.yaml -o json";
    let upgrade = run(&server, line, "").rollout();
    assert_eq!(upgrade["actions"][0]["version"], "v1.32.8");
    assert_eq!(
        upgrade["actions"],
        mwrs(&format!("{line} --base testdata/cluster-api/hub.yaml")).rollout()["actions"]
    );
}

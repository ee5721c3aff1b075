//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use serde_json::Value;

use crate::live::{plan_every_way, start};
use crate::support::{Objects, actions};

#[test]
fn the_live_plan_is_that_of_a_dump() {
    let Some(server) = start() else { return };
    server.install("networking.karmada.io/v1alpha1", "MultiClusterService");
    server.install("cluster.karmada.io/v1alpha1", "Cluster*");
    server.install("work.karmada.io/v1alpha1", "Work");
    server.install("work.karmada.io/v1alpha2", "ResourceBinding");
    let mut hub = Objects::case("karmada/provider-removed");
    hub.0
        .iter_mut()
        .for_each(|object| object["metadata"]["resourceVersion"] = Value::Null);
    server.create(&hub.0);
    server.bind(
        "reader",
        "mwrs-karmada",
        "/apis/work.karmada.io/v1alpha1/works",
    );
    // The server gives the Service a new uid, so its Works are due as well as the recorded writes.
    assert_eq!(
        actions(&plan_every_way(&server, &hub, "")),
        [
            "delete north",
            "delete north",
            "update east",
            "update east",
            "update west"
        ]
    );
}

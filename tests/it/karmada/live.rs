//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use serde_json::{Value, json};

use super::settled;
use crate::live::{plan_every_way, start};
use crate::support::api_server::ApiServer;
use crate::support::{Folder, edit, items};
use crate::support::{Objects, actions};
use crate::wait::Waiting;

const HELD_SPEC: &str = "spec/workload/manifests/0/spec";

fn install(server: &ApiServer) {
    server.install("networking.karmada.io/v1alpha1", "MultiClusterService");
    server.install("cluster.karmada.io/v1alpha1", "Cluster*");
    server.install("work.karmada.io/v1alpha1", "Work");
    server.install("work.karmada.io/v1alpha2", "ResourceBinding");
}

#[test]
fn the_live_plan_is_that_of_a_dump() {
    let Some(server) = start() else { return };
    install(&server);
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

#[test]
fn wait_needs_the_new_service_in_every_work_and_says_what_it_assumes() {
    let Some(server) = start() else { return };
    install(&server);
    let sources = settled().without("Work");
    server.create(&sources.0);
    // The Works hold the uids and the defaults that the server has just given out.
    let stored = |kind: &str| {
        let lists = server.dump(&sources.clone().only(kind).0);
        let is_own = |it: &&Value| it["metadata"]["name"] == "web";
        items(&lists[0]["items"])
            .iter()
            .find(is_own)
            .unwrap()
            .clone()
    };
    let uid = |kind: &str| stored(kind)["metadata"]["uid"].clone();
    let of_source =
        "spec/workload/manifests/0/metadata/annotations/resourcetemplate.karmada.io~uid";
    let works = (settled().only("Work"))
        .set(
            "Work/b97f76f44",
            HELD_SPEC,
            stored("Service")["spec"].clone(),
        )
        .set("Work/b97f76f44", of_source, uid("Service"))
        .set("Work/7548968995", of_source, uid("MultiClusterService"));
    server.create(&works.0);
    let probe = "/apis/work.karmada.io/v1alpha1/works";
    server.bind("reader", "mwrs-karmada", probe);
    server.bind(
        "reader",
        "mwrs-karmada-wait",
        &format!("{probe}?watch=true&timeoutSeconds=1"),
    );
    let wait =
        |flags: &str| Waiting::start(&server.file("kubeconfig"), &format!("web -n shop {flags}"));
    let at_rest = wait("").end().exits(0).prints("Complete");
    assert!(!at_rest.stdout.contains("Success is assumed"));

    let scheduled_at = |generation: i64| {
        let binding = sources.clone().only("ResourceBinding");
        let status = json!({"schedulerObservedGeneration": generation});
        server.update(
            &binding.set("ResourceBinding", "status", status).0[0],
            "status",
        );
    };
    scheduled_at(0);
    let (folder, service) = (
        Folder::new(),
        edit(&settled(), "Service", "spec/ports/0/port", 81),
    );
    let mut waiting = wait(&format!("-f {}", folder.write("web.json", service.json())));
    waiting.sees("does not match the files for Service shop/web");
    server.update(&service.0[0], "spec");
    waiting.sees("2 ToApply");
    let spec = stored("Service")["spec"].clone();
    let updated = works.only("Work/b97f76f44").set("Work", HELD_SPEC, spec);
    updated
        .0
        .iter()
        .for_each(|work| server.update(work, "spec"));
    waiting.sees("the scheduler has not seen");
    scheduled_at(1);
    waiting.end().exits(0).prints("Success is assumed");
}

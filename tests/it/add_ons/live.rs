//! Against a real kube-apiserver, as users with and without the role for add-ons.

use serde_json::json;

use super::*;
use crate::live::{WORKS, run, start};
use crate::support::Work::Succeeded;
use crate::support::api_server::ApiServer;
use crate::support::{Hub, actions, codes, items, pipe};
use crate::wait::Waiting;

const GROUP: &str = "addon.open-cluster-management.io";

/// The example beside a ManifestWorkReplicaSet. `reader` may read add-ons, and `partial` may not.
fn serve() -> Option<ApiServer> {
    let server = start()?;
    server.install_ocm();
    server.install(&format!("{GROUP}/v1alpha1"), "AddOnTemplate*");
    server.install(
        &format!("{GROUP}/v1beta1"),
        "ClusterManagementAddOn* ManagedClusterAddOn AddOnDeploymentConfig",
    );
    server.create(&hub().0);
    let others = Hub::new(1, &[Succeeded]).build();
    server.create(
        &others
            .without("ManagedClusterSet")
            .without("ManagedCluster")
            .0,
    );
    server.bind("partial", "mwrs-ocm", WORKS);
    server.bind("reader", "mwrs-ocm", WORKS);
    server.bind(
        "reader",
        "mwrs-ocm-add-ons",
        &format!("/apis/{GROUP}/v1alpha1/addontemplates"),
    );
    Some(server)
}

#[test]
fn add_ons_are_read_only_when_they_are_wanted() {
    let Some(server) = serve() else { return };
    let asked = || {
        server
            .requests()
            .iter()
            .filter(|(_, uri)| uri.contains("addon-name") || uri.contains(GROUP))
            .count()
    };
    let before = asked();
    for line in ["plan -n shop", "plan -A"] {
        let report = run(&server, &format!("{line} -o json"), "").exits(0).json();
        assert_eq!(items(&report["rollouts"]).len(), 1);
    }
    assert_eq!(asked(), before);

    let live = run(&server, "plan cma/logs -o json", "").exits(0).rollout();
    assert_eq!(live["phase"], "Complete");
    for scope in ["-A", "-n platform"] {
        let saved = run(&server, &format!("snapshot {scope}"), "")
            .exits(0)
            .stdout;
        assert_eq!(
            pipe("plan cma/logs -o json -f -", saved).rollout()["summary"],
            live["summary"]
        );
    }
    let saved = run(&server, "snapshot -n shop", "").exits(0).stdout;
    assert_eq!(
        pipe("plan cma/logs -o json -f -", saved).rollout()["phase"],
        "Unknown"
    );

    let first_wave = |files: Objects| {
        actions(
            &run(&server, "diff -f - -o json", &files.json())
                .exits(0)
                .rollout(),
        )
    };
    assert_eq!(first_wave(release()), ["update edge-1"]);
    assert_eq!(
        first_wave(Objects::example("add-ons/debug")),
        ["update edge-1"]
    );
    assert_eq!(first_wave(Objects::example("add-ons/typo")).len(), 4);
    let narrowed = manifest("Placement").set("Placement", "spec/predicates", in_region("eu"));
    assert_eq!(
        first_wave(narrowed.clone()),
        ["delete edge-3", "delete edge-4"]
    );
    run(&server, "placement -n platform", "").prints("ClusterManagementAddOn logs uninstalls");

    let partial = |line: &str, files: &Objects| {
        run(&server, &format!("{line} --context partial"), &files.json())
    };
    partial("snapshot -A", &narrowed).exits(0);
    partial("diff -f -", &narrowed)
        .exits(0)
        .prints("did not allow listing its ClusterManagementAddOns");
    let report = partial("diff -f - --fail-on changes -o json", &release())
        .exits(1)
        .json();
    assert!(codes(&report).contains(&"input-incomplete"));
    partial("plan cma/logs", &narrowed).refuses("clustermanagementaddons");
    assert!(
        server
            .requests()
            .iter()
            .all(|(verb, _)| verb == "get" || verb == "list")
    );
}

#[test]
fn wait_needs_the_files_on_the_hub_and_every_agent_available() {
    let Some(server) = serve() else { return };
    let kubeconfig = server.file("kubeconfig");
    Waiting::start(&kubeconfig, "cma/logs").end().exits(0);
    Waiting::start(&kubeconfig, "-f testdata/add-ons/debug.yaml --timeout 1s")
        .end()
        .exits(1)
        .prints("the hub does not match the files for AddOnDeploymentConfig platform/logs");

    let add_on = || hub().only("ManagedClusterAddOn/edge-2");
    let down = json!({"type": "Available", "status": "False", "lastTransitionTime": "2026-09-02T00:00:00Z"});
    server.update(
        &add_on().set(ADD_ON, "status/conditions/2", down).0[0],
        "status",
    );
    let mut waiting = Waiting::start(&kubeconfig, "cma/logs");
    waiting.sees("CompleteWithFailures");
    server.update(&add_on().0[0], "status");
    waiting.end().exits(0);
}

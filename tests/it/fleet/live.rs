//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use serde_json::json;

use super::hub::*;
use crate::live::{plan_every_way, run, start};
use crate::support::api_server::ApiServer;
use crate::support::{Folder, NOW, Objects, actions};
use crate::wait::Waiting;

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
}

fn serve(hub: &Objects) -> Option<ApiServer> {
    let server = start()?;
    let kinds = "ClusterResourcePlacement* ResourcePlacement ClusterResourceBinding* ClusterResourceSnapshot* \
                 ClusterResourceOverrideSnapshot* ResourceOverrideSnapshot ClusterResourceOverride* ResourceOverride \
                 ClusterResourcePlacementEviction* ClusterResourcePlacementDisruptionBudget* \
                 ClusterStagedUpdateRun* ClusterApprovalRequest*";
    server.install(API, kinds);
    server.install("cluster.kubernetes-fleet.io/v1beta1", "MemberCluster*");
    server.create(&hub.0);
    let list = format!("/apis/{API}/clusterresourcebindings");
    server.bind("reader", "mwrs-fleet", &list);
    server.bind(
        "reader",
        "mwrs-fleet-wait",
        &format!("{list}?watch=true&timeoutSeconds=1"),
    );
    Some(server)
}

fn wait(server: &ApiServer, folder: &Folder, files: &Objects) -> Waiting {
    let path = folder.write("files.json", files.json());
    Waiting::start(
        &server.file("kubeconfig"),
        &format!("web -f {path} --now {NOW} --grace 0"),
    )
}

/// Writes the specs, and then the statuses at the generation that this gives them.
fn rewrite(server: &ApiServer, objects: &Objects, generation: u8) {
    for object in &objects.0 {
        server.update(object, "spec");
        let mut object = object.clone();
        let conditions = object["status"]["conditions"].as_array_mut().unwrap();
        conditions
            .iter_mut()
            .for_each(|it| it["observedGeneration"] = generation.into());
        server.update(&object, "status");
    }
}

#[test]
fn wait_follows_a_selected_object_into_the_snapshot_and_onto_the_clusters() {
    let Some(server) = serve(&settled()) else {
        return;
    };
    let (folder, new) = (
        Folder::new(),
        deployment().set("Deployment", IMAGE, "web:2"),
    );
    let as_it_is = deployment().and(placement().manifests());
    wait(&server, &folder, &as_it_is).end().exits(0);
    let elsewhere = new.clone().set("Deployment", "metadata/namespace", "blog");
    wait(&server, &folder, &elsewhere)
        .end()
        .refuses("nothing in the files is in scope");
    let live = run(&server, "diff -f - -o json --fail-on deletes", &new.json());
    assert_eq!(waves(&live.exits(0)), "update a; update b; update c");

    let mut waiting = wait(&server, &folder, &new);
    waiting.sees("does not match the files for Deployment shop/web");
    server.update(&snapshot(1, false, selected()).0[0], "metadata");
    server.create(&snapshot(2, true, selected().set("Deployment", IMAGE, "web:2")).0);
    waiting.sees("3 ToApply");
    let bindings = settled().only(BINDING);
    rewrite(
        &server,
        &bindings.set(BINDING, "spec/resourceSnapshotName", "web-2-snapshot"),
        2,
    );
    waiting.sees("Progressing  3 Succeeded");
    rewrite(
        &server,
        &placement().set(PLACEMENT, "status/observedResourceIndex", "2"),
        1,
    );
    waiting.end().exits(0).prints("web  Complete");

    let files = override_for("b", 2);
    server.create(&files.0);
    let mut waiting = wait(&server, &folder, &files);
    waiting.sees("the newest snapshot of ResourceOverride shop/web");
    server.create(&snapshot_of(&files).0);
    waiting.sees("1 ToApply");
    let listed = json!([{"name": "web-0", "namespace": "shop"}]);
    let patched = binding("b")
        .set(BINDING, "spec/resourceSnapshotName", "web-2-snapshot")
        .set(BINDING, "spec/resourceOverrideSnapshots", listed);
    rewrite(&server, &patched, 3);
    waiting.end().exits(0);
}

#[test]
fn wait_needs_an_update_run_of_the_given_content() {
    let Some(server) = serve(&ended("True")) else {
        return;
    };
    let (folder, new) = (
        Folder::new(),
        deployment().set("Deployment", IMAGE, "web:2"),
    );
    wait(&server, &folder, &deployment()).end().exits(0);
    let mut waiting = wait(&server, &folder, &new);
    waiting.sees("update run run-1 does not match the files for Deployment");
    server.create(
        &ended("False")
            .only(RUN)
            .set(RUN, "metadata/name", "run-2")
            .0,
    );
    waiting.end().exits(1).prints("run-2 has failed");
}

//! What `diff` says of a change to an add-on, its configs or its Placements.

use serde_json::{Value, json};

use super::*;
use crate::support::{Folder, Run, actions, codes, diff, edit};

fn removing(base: &Objects, gone: &Objects, flags: &str) -> Run {
    let folder = Folder::new();
    let previous = folder.write("previous.json", gone.json());
    diff(
        base,
        &Objects(Vec::new()),
        &format!("--previous {previous} {flags}"),
    )
}

#[test]
fn a_sound_release_passes_the_gates_and_is_shown_field_by_field() {
    diff(
        &hub(),
        &release(),
        "--fail-on deletes,prunes,stuck,warnings --max-wave 1",
    )
    .exits(0)
    .prints("Updates 4 clusters in 4 waves, first 1; deletes none.")
    .prints("in AddOnTemplate logs-v2, instead of logs-v1")
    .prints("logs:1.0\" → \"registry.example.com/logs:2.0");
    diff(&hub(), &release(), "--max-blast 3").exits(1);
}

#[test]
fn an_edit_in_place_counts_as_one_wave_unless_it_is_waived() {
    let edit = Objects::example("add-ons/debug");
    diff(&hub(), &edit, "--max-wave 3")
        .exits(1)
        .prints("may have a wave of 4");
    diff(&hub(), &edit, "--max-wave 1 --waive config-edited-in-place").exits(0);
}

#[test]
fn the_same_objects_in_the_other_version_change_nothing() {
    let converted = with_strategy(
        hub(),
        json!({"maxConcurrency": 1, "minSuccessTime": "10m0s"}),
    );
    let alpha =
        release()
            .only(CMA)
            .set(CMA, "spec/supportedConfigs/0/defaultConfig/name", "logs-v1");
    let files = with_strategy(alpha, json!({"maxConcurrency": 1, "minSuccessTime": "10m"}))
        .and(manifest(CONFIG).set(CONFIG, "spec/agentInstallNamespace", Value::Null))
        .and(manifest(TEMPLATE).set(
            TEMPLATE,
            &format!("{MANIFESTS}/0/metadata/labels"),
            json!({}),
        ))
        .and(manifest(ADD_ON));
    let rollout = diff(&converted, &files, "--fail-on changes -o json")
        .exits(0)
        .rollout();
    assert_eq!(rollout["changes"], json!([]));
}

#[test]
fn a_narrower_placement_uninstalls() {
    let narrowed = manifest("Placement").set("Placement", "spec/predicates", in_region("eu"));
    let run = diff(&hub(), &narrowed, "--fail-on deletes -o json").exits(1);
    assert_eq!(actions(&run.rollout()), ["delete edge-3", "delete edge-4"]);
    assert_eq!(run.json()["placements"][0]["consumers"][0]["kind"], CMA);
}

#[test]
fn whatever_is_removed_its_uninstalls_are_told() {
    let deleted =
        |base: &Objects, gone| actions(&removing(base, &manifest(gone), "-o json").rollout());
    assert_eq!(deleted(&hub(), CMA).len(), 4);
    assert_eq!(deleted(&hub(), "Placement").len(), 4);
    let manual = hub().set(CMA, "spec/installStrategy", json!({"type": "Manual"}));
    assert_eq!(
        deleted(&manual, "ManagedClusterAddOn/edge-2"),
        ["delete edge-2"]
    );
    removing(&hub(), &manifest(CONFIG), "--fail-on stuck")
        .exits(1)
        .prints("logs does not exist");
}

#[test]
fn a_manifest_that_leaves_the_template_is_pruned() {
    let other = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "logs", "namespace": "logs"}});
    let smaller = release().set(TEMPLATE, MANIFESTS, json!([other]));
    diff(&hub(), &smaller, "--fail-on prunes")
        .exits(1)
        .prints("deletes 1 manifest");
}

#[test]
fn an_own_config_is_staged_when_it_is_named() {
    let own = manifest("ManagedClusterAddOn/edge-3").set(
        ADD_ON,
        "spec/configs",
        json!([config_named("loud")]),
    );
    let loud = Objects::example("add-ons/debug").set(CONFIG, "metadata/name", "loud");
    assert_eq!(
        actions(&diff(&hub(), &own.and(loud), "-o json").rollout()),
        ["update edge-3"]
    );
}

#[test]
fn what_the_base_or_the_model_lacks_fails_closed() {
    let gap = |base: &Objects, change: &Objects| {
        let report = diff(base, change, "--fail-on changes -o json")
            .exits(1)
            .json();
        codes(&report)[0].to_owned()
    };
    let edit = Objects::example("add-ons/debug");
    assert_eq!(gap(&Objects::example("ocm/hub"), &edit), "input-incomplete");
    let moved = manifest(ADD_ON).set(ADD_ON, "spec/installNamespace", "elsewhere");
    assert_eq!(gap(&hub(), &moved), "not-judged");
    let tuning = json!({"apiVersion": "example.com/v1", "kind": "CollectorConfig", "metadata": {"name": "tuning", "namespace": "addon29"}, "spec": {}});
    assert_eq!(
        gap(&recorded("two-configs-of-one-kind"), &Objects(vec![tuning])),
        "not-judged"
    );
}

#[test]
fn no_object_that_the_base_lacks_hides_an_uninstall() {
    let typo = Objects::example("add-ons/typo");
    let bases = [
        hub().without(ADD_ON),
        hub().without(ADD_ON).without("ManifestWork"),
        hub().without("Placement"),
        hub().without("Placement").without("PlacementDecision"),
    ];
    for base in bases {
        diff(&base, &typo, "--fail-on deletes").exits(1);
        removing(&base, &manifest(CMA), "--fail-on deletes").exits(1);
    }
}

#[test]
fn a_detached_cluster_loses_even_a_manual_add_on() {
    let manual = hub().set(CMA, "spec/installStrategy", json!({"type": "Manual"}));
    let run = removing(&manual, &manifest("ManagedCluster/edge-4"), "-o json");
    assert_eq!(actions(&run.rollout()), ["delete edge-4"]);
}

#[test]
fn a_removed_add_on_comes_back_where_a_placement_selects_its_cluster() {
    let gone = manifest("ManagedClusterAddOn/edge-1");
    let rollout = removing(&hub(), &gone, "--fail-on stuck -o json")
        .exits(0)
        .rollout();
    let waves = [0, 1].map(|wave| actions(&rollout["waves"][wave]));
    assert_eq!(waves, [["delete edge-1"], ["create edge-1"]]);
}

#[test]
fn to_drop_the_template_is_not_predicted() {
    let dropped = edit(
        &hub(),
        CMA,
        "spec/defaultConfigs/0/name",
        "__reserved_no_default__",
    );
    diff(&hub(), &dropped, "--fail-on prunes")
        .exits(1)
        .prints("will have none after this change");
}

/// The first template also has a claim, which the release leaves out.
fn with_claim() -> Objects {
    let mut hub = hub();
    let template = hub.0.iter_mut().find(|it| it["kind"] == TEMPLATE).unwrap();
    let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "buffer", "namespace": "logs"}});
    let manifests = template.pointer_mut(&format!("/{MANIFESTS}")).unwrap();
    manifests.as_array_mut().unwrap().push(claim);
    hub
}

#[test]
fn data_loss_is_found_when_the_merge_also_removes_the_old_template() {
    let (hub, folder) = (with_claim(), Folder::new());
    let old = hub.clone().only(TEMPLATE).manifests();
    let previous = folder.write("previous.json", old.json());
    diff(
        &hub,
        &release(),
        &format!("--previous {previous} --fail-on data-loss"),
    )
    .exits(1)
    .prints("has data-loss");
}

#[test]
fn a_release_over_a_template_that_the_base_lacks_is_not_judged() {
    let hub = hub().without(TEMPLATE);
    diff(&hub, &release(), "--fail-on prunes")
        .exits(1)
        .prints("has AddOnTemplate logs-v1, which is not in the input");
    diff(&hub, &release(), "--fail-on prunes --waive not-judged").exits(0);
}

#[test]
fn a_mount_is_judged_beside_the_volume_that_the_hub_adds() {
    let mounted = |path: &str, registration: Value| {
        let mounts = format!("{MANIFESTS}/0/spec/template/spec/containers/0/volumeMounts");
        let mount = json!([{"name": "hub-kubeconfig", "mountPath": path}]);
        let files = release().set(TEMPLATE, &mounts, mount);
        let files = files.set(TEMPLATE, "spec/registration", registration);
        diff(&hub(), &files, "--fail-on errors")
    };
    let client = json!([{"type": "KubeClient"}]);
    mounted("/hub", client.clone()).exits(0);
    mounted("/hub", json!([]))
        .exits(1)
        .prints("manifest-refused");
    mounted("/managed/hub-kubeconfig", client)
        .exits(1)
        .prints("the mountPath of an earlier item");
}

#[test]
fn a_template_that_cannot_land_stalls_at_the_first_cluster() {
    let at = |path: &str| format!("{MANIFESTS}/0/{path}");
    let role =
        json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"});
    let binding = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": "view"}, "roleRef": role});
    let quote =
        Objects::example("add-ons/debug").set(CONFIG, "spec/customizedVariables/0/value", "\"");
    let broken = [
        release().set(TEMPLATE, &at("spec/minReadySeconds"), "ten"),
        release().set(TEMPLATE, &format!("{MANIFESTS}/0"), binding),
        quote.and(release().set(TEMPLATE, &at("metadata/annotations/level"), "{{LEVEL}}")),
    ];
    for files in broken {
        let run = diff(&hub(), &files, "--fail-on stuck -o json").exits(1);
        let rollout = run.prints("manifest-refused").rollout();
        assert_eq!(rollout["simulation"]["finalPhase"], "Stuck");
        assert_eq!(actions(&rollout["waves"][0]), ["update edge-1"]);
    }
}

//! The everyday edits of Karmada, Cluster API and Fleet, on files and on a real kube-apiserver.

use serde_json::{Value, json};

use crate::findings::{Input, Row, row};
use crate::live::{run, start};
use crate::support::{Folder, Objects, actions, diff, items, text};

fn everyday(path: &str) -> Objects {
    Objects::example(&format!("cases/field-everyday/{path}"))
}

fn policy_case(name: &str) -> Input {
    let files = ["hub", "change"]
        .map(|file| Objects::example(&format!("cases/karmada-policy/{name}/{file}")));
    Input(files.into(), "diff")
}

pub fn everyday_rows() -> Vec<Row> {
    let of_policy =
        |code, severity, case| row(code, severity, policy_case(case), policy_case("new-image"));
    let twice = |file: &str| {
        let case = "fleet-two-placements-select-one-namespace";
        Input(
            ["hub", file]
                .map(|it| everyday(&format!("{case}/{it}")))
                .into(),
            "diff",
        )
    };
    let empty = |file: &str| everyday(&format!("fleet-placement-selects-nothing/{file}"));
    let explained = |case: &str| {
        Input(
            vec![Objects::example(&format!(
                "cases/karmada-policy/{case}/hub"
            ))],
            "explain",
        )
    };
    vec![
        of_policy("no-cluster-fits", "error", "affinity-matches-nothing"),
        of_policy("binding-not-scheduled", "warning", "dynamic-no-room"),
        of_policy(
            "edit-not-propagated",
            "warning",
            "edit-after-policy-was-removed",
        ),
        of_policy("lazy-policy", "warning", "lazy-edit-waits"),
        of_policy("suspension-deletes", "warning", "suspended-policy-moves"),
        row(
            "cluster-left-out",
            "note",
            explained("new-image"),
            policy_case("new-image"),
        ),
        row("placed-twice", "error", twice("new"), twice("sound")),
        row("selects-nothing", "warning", empty("hub"), empty("sound")),
    ]
}

fn reasons(base: &Objects, change: &Objects) -> Vec<String> {
    let rollout = diff(base, change, "-o json").rollout();
    let all = items(&rollout["actions"]).iter();
    all.map(|it| format!("{} {}", text(&it["target"]), text(&it["cause"])))
        .collect()
}

/// A hub whose class has a patch for its workers.
fn patched(value_from: Value) -> Objects {
    let selector = json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "DemoMachineTemplate", "matchResources": {"machineDeploymentClass": {"names": ["work*"]}}});
    let patch =
        json!({"op": "replace", "path": "/spec/template/spec/image", "valueFrom": value_from});
    let patches =
        json!([{"name": "image", "definitions": [{"selector": selector, "jsonPatches": [patch]}]}]);
    everyday("cluster-api-upgrade-with-its-image/hub").set("ClusterClass", "spec/patches", patches)
}

#[test]
fn a_patch_that_reads_a_builtin_variable_replaces_machines_when_that_changes() {
    let cluster = everyday("cluster-api-upgrade-with-its-image/old").only("Cluster");
    let scaled = (cluster.clone()).set(
        "Cluster",
        "spec/topology/workers/machineDeployments/0/replicas",
        9,
    );
    let labelled = cluster.set("Cluster", "metadata/labels", json!({"team": "b"}));
    let replicas = json!({"variable": "builtin.machineDeployment.replicas"});
    let team = json!({"template": "{{ index .builtin.cluster.metadata.labels \"team\" }}"});
    let name = json!({"template": "{{ .builtin.cluster.name }}"});
    for (source, change, count) in [
        (&replicas, &scaled, 1),
        (&team, &labelled, 2),
        (&replicas, &labelled, 0),
        (&name, &scaled, 0),
        (&team, &scaled, 0),
    ] {
        let all = reasons(&patched(source.clone()), change);
        assert_eq!(
            all.iter().filter(|it| it.contains("replace")).count(),
            count,
            "{source}: {all:?}"
        );
    }
}

#[test]
fn an_external_patch_may_read_a_clusters_labels() {
    let patches =
        json!([{"name": "extension", "external": {"generatePatchesExtension": "generate.demo"}}]);
    let hub = everyday("cluster-api-upgrade-with-its-image/hub").set(
        "ClusterClass",
        "spec/patches",
        patches,
    );
    let cluster = everyday("cluster-api-upgrade-with-its-image/old").only("Cluster");
    diff(&hub, &cluster, "--fail-on changes").exits(0);
    let labelled = cluster.set("Cluster", "metadata/labels", json!({"team": "b"}));
    diff(&hub, &labelled, "--fail-on changes").exits(1);
}

#[test]
fn a_variable_replaces_only_the_machines_that_its_patch_selects() {
    let change = everyday("cluster-api-upgrade-with-its-image/old").set(
        "Cluster",
        "spec/topology/variables/0/value",
        "node-2026-09",
    );
    assert_eq!(
        reasons(&patched(json!({"variable": "image"})), &change),
        ["batch replaces its machines", "web replaces its machines"]
    );
    let guesses = reasons(&patched(json!({"template": "{{ .image }}"})), &change);
    assert!(
        guesses.len() == 2 && guesses.iter().all(|it| it.contains("may replace")),
        "{guesses:?}"
    );
    assert_eq!(
        reasons(&patched(json!({"variable": "region"})), &change),
        [""; 0]
    );
}

#[test]
fn a_cluster_with_no_topology_follows_its_workers_own_specs() {
    let hub = everyday("cluster-api-plain-cluster-drain-is-blocked/sound");
    let worker = hub.clone().only("MachineDeployment").manifests();
    let image = worker.clone().set(
        "MachineDeployment",
        "spec/template/spec/infrastructureRef/name",
        "worker-v2",
    );
    assert_eq!(reasons(&hub, &image), ["prod-web replaces its machines"]);
    diff(&hub, &image, "--fail-on deletes").exits(0);
    diff(
        &hub,
        &worker.clone().set("MachineDeployment", "spec/replicas", 1),
        "--fail-on deletes",
    )
    .exits(1)
    .prints("machines-removed");
    diff(&hub, &worker, "--fail-on changes").exits(0);
}

#[test]
fn a_new_update_run_goes_through_its_stages_and_waits_between_them() {
    let [hub, new] =
        ["hub", "new"].map(|it| everyday(&format!("fleet-merge-starts-an-update-run/{it}")));
    let rollout = diff(&hub, &new, "-o json").rollout();
    let waves = Vec::from_iter(items(&rollout["waves"]).iter().map(|it| actions(it).len()));
    assert_eq!(waves, [1, 1, 2]);
    assert!(rollout["simulation"]["totalSeconds"].as_i64() > Some(3600));
    let overlapping = hub.set(
        "ClusterStagedUpdateStrategy",
        "spec/stages/2/labelSelector",
        json!({}),
    );
    diff(&overlapping, &new, "--fail-on errors")
        .exits(1)
        .prints("is in two stages");
}

fn with_path(path: &str) -> Objects {
    let patch = json!({"op": "add", "path": path, "value": "web:${MEMBER-CLUSTER-NAME}"});
    Objects(vec![json!({
        "apiVersion": "placement.kubernetes-fleet.io/v1beta1", "kind": "ResourceOverride", "metadata": {"name": "image", "namespace": "shop"},
        "spec": {
            "resourceSelectors": [{"group": "apps", "version": "v1", "kind": "Deployment", "name": "web"}],
            "policy": {"overrideRules": [{"clusterSelector": {"clusterSelectorTerms": []}, "jsonPatchOverrides": [patch]}]},
        },
    })])
}

#[test]
fn an_override_is_checked_and_shown_for_each_cluster() {
    let hub = everyday("fleet-two-placements-select-one-namespace/hub");
    let image = with_path("/spec/template/spec/containers/0/image");
    diff(&hub, &image, "")
        .prints("as overridden on east")
        .prints("\"web:north\"");
    image.run("check").exits(0);
    with_path("/metadata/name")
        .run("check")
        .exits(1)
        .prints("invalid-value");
}

#[test]
fn a_member_that_leaves_the_fleet_keeps_its_resources() {
    let hub = everyday("fleet-two-placements-select-one-namespace/hub");
    let old = hub.clone().only("MemberCluster").manifests();
    let mut new = old.clone();
    new.0.retain(|it| it["metadata"]["name"] != "east");
    let previous = Folder::new();
    let flags = format!(
        "--fail-on deletes --previous {}",
        previous.write("old.json", old.json())
    );
    diff(&hub, &new, &flags)
        .exits(1)
        .prints("and keeps the resources): east");
}

/// The live hub, and a snapshot of it, must give the actions and changes that the case's files give.
fn agrees_when_live(
    apis: &[(&str, &str)],
    (role, probe): (&str, &str),
    mut hub: Objects,
    change: &Objects,
) {
    let Some(server) = start() else { return };
    apis.iter()
        .for_each(|(version, kinds)| server.install(version, kinds));
    let all_actions = |report: Value| {
        let holders = items(&report["rollouts"])
            .iter()
            .chain(items(&report["deliveries"]));
        let changes = items(&report["rollouts"])
            .iter()
            .map(|it| it["changes"].clone());
        (
            Vec::from_iter(holders.flat_map(actions)),
            Vec::from_iter(changes),
        )
    };
    let wanted = all_actions(diff(&hub, change, "-o json").json());
    assert!(!wanted.0.is_empty());
    hub.0
        .retain(|it| !text(&it["kind"]).ends_with("Template") && it["kind"] != "Work");
    for object in &mut hub.0 {
        object["metadata"]["resourceVersion"] = Value::Null;
    }
    server.create(&hub.0);
    server.bind("reader", role, probe);
    let folder = Folder::new();
    let line = format!(
        "diff -o json -f {}",
        folder.write("change.json", change.json())
    );
    assert_eq!(all_actions(run(&server, &line, "").json()), wanted);
    let snapshot = folder.write("hub.yaml", run(&server, "snapshot -A", "").exits(0).stdout);
    // A snapshot has only digests of an override's patches, so it shows fewer changes.
    let saved = run(&server, &format!("{line} --base {snapshot}"), "").json();
    assert_eq!(all_actions(saved).0, wanted.0);
}

#[test]
fn a_karmada_policy_is_judged_live() {
    let apis = [
        ("networking.karmada.io/v1alpha1", "MultiClusterService"),
        ("work.karmada.io/v1alpha1", "Work"),
        ("cluster.karmada.io/v1alpha1", "Cluster*"),
        (
            "work.karmada.io/v1alpha2",
            "ResourceBinding ClusterResourceBinding*",
        ),
        (
            "policy.karmada.io/v1alpha1",
            "PropagationPolicy ClusterPropagationPolicy* OverridePolicy ClusterOverridePolicy*",
        ),
    ];
    let Input(files, _) = policy_case("affinity-swaps-a-cluster");
    agrees_when_live(
        &apis,
        ("mwrs-karmada", "/apis/cluster.karmada.io/v1alpha1/clusters"),
        files[0].clone(),
        &files[1],
    );
}

#[test]
fn a_cluster_with_no_topology_is_judged_live() {
    let apis = [
        (
            "cluster.x-k8s.io/v1beta2",
            "Cluster MachineDeployment Machine",
        ),
        (
            "controlplane.cluster.x-k8s.io/v1beta2",
            "KubeadmControlPlane",
        ),
    ];
    let hub = everyday("cluster-api-plain-cluster-drain-is-blocked/sound");
    let change = hub.clone().only("MachineDeployment").manifests().set(
        "MachineDeployment",
        "spec/replicas",
        1,
    );
    agrees_when_live(
        &apis,
        (
            "mwrs-cluster-api",
            "/apis/cluster.x-k8s.io/v1beta2/machines",
        ),
        hub,
        &change,
    );
}

#[test]
fn edits_of_a_topology_and_its_class_are_judged_live() {
    let apis = [
        (
            "cluster.x-k8s.io/v1beta2",
            "Cluster ClusterClass MachineDeployment Machine",
        ),
        (
            "controlplane.cluster.x-k8s.io/v1beta2",
            "KubeadmControlPlane",
        ),
    ];
    let cluster = everyday("cluster-api-upgrade-with-its-image/old").only("Cluster");
    let hub = patched(json!({"variable": "image"}));
    let class = hub.clone().only("ClusterClass").manifests();
    let mut change = cluster
        .set("Cluster", "spec/topology/variables/0/value", "node-2026-09")
        .set(
            "Cluster",
            "spec/topology/workers/machineDeployments/0/replicas",
            1,
        );
    change.0.extend(
        class
            .set(
                "ClusterClass",
                "spec/controlPlane/deletion",
                json!({"nodeDrainTimeoutSeconds": 60}),
            )
            .0,
    );
    assert_eq!(reasons(&hub, &change).len(), 3);
    let role = (
        "mwrs-cluster-api",
        "/apis/cluster.x-k8s.io/v1beta2/machines",
    );
    agrees_when_live(&apis, role, hub, &change);
}

fn fleet_agrees_when_live(hub: Objects, change: &Objects) {
    let kinds = "ClusterResourcePlacement* ClusterResourceBinding* ClusterResourceSnapshot* ClusterResourceOverrideSnapshot* \
                 ResourceOverrideSnapshot ClusterResourcePlacementEviction* ClusterResourcePlacementDisruptionBudget* \
                 ClusterStagedUpdateRun* ClusterStagedUpdateStrategy* ClusterResourceOverride* ResourceOverride";
    let apis = [
        ("placement.kubernetes-fleet.io/v1beta1", kinds),
        ("cluster.kubernetes-fleet.io/v1beta1", "MemberCluster*"),
    ];
    let probe = "/apis/placement.kubernetes-fleet.io/v1beta1/clusterresourcebindings";
    agrees_when_live(&apis, ("mwrs-fleet", probe), hub, change);
}

#[test]
fn a_new_update_run_is_judged_live() {
    let [hub, new] =
        ["hub", "new"].map(|it| everyday(&format!("fleet-merge-starts-an-update-run/{it}")));
    fleet_agrees_when_live(hub, &new.only("ClusterStagedUpdateRun"));
}

#[test]
fn an_override_is_previewed_live() {
    let hub = everyday("fleet-two-placements-select-one-namespace/hub");
    fleet_agrees_when_live(hub, &with_path("/spec/template/spec/containers/0/image"));
}

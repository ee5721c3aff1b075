//! Fleet, Karmada, Cluster API and Gardener, where no recorded case reaches.

use serde_json::{Value, json};

use crate::support::{Folder, Objects, actions, diff, edit, items, mwrs, text};

fn removed(hub: &Objects, kind: &str) -> crate::support::Run {
    let folder = Folder::new();
    diff(
        hub,
        &Objects::default(),
        &format!(
            "--previous {}",
            folder.write("old.json", hub.clone().only(kind).manifests().json())
        ),
    )
}

#[test]
fn kinds_of_one_name_are_told_apart_by_group() {
    let all = [
        "fleet/hub",
        "karmada/hub",
        "cluster-api/hub",
        "gardener/hub",
        "gardener/nodes",
        "ocm/hub",
    ]
    .map(Objects::example);
    let together = all.into_iter().fold(Objects::default(), Objects::and);
    let report = together.run("plan -o json").json();
    let phases: Vec<&str> = items(&report["rollouts"])
        .iter()
        .map(|rollout| text(&rollout["phase"]))
        .collect();
    assert_eq!(
        phases,
        [
            "Complete",
            "Progressing",
            "Progressing",
            "Complete",
            "Progressing"
        ]
    );
    together
        .run("simulate")
        .refuses("simulate does not work for ClusterResourcePlacement web");
    together.run("simulate --controller ocm").exits(0);
}

#[test]
fn a_rollout_without_its_objects_is_unknown_and_passes_check() {
    for (example, kind) in [
        ("fleet", "ClusterResourcePlacement"),
        ("karmada", "MultiClusterService"),
        ("cluster-api", "Cluster"),
        ("gardener", "MachineDeployment"),
    ] {
        let alone = Objects::example(&format!("{example}/hub"))
            .only(kind)
            .manifests();
        assert_eq!(alone.plan("")["phase"], "Unknown", "{example}");
        alone.run("check").exits(0);
    }
}

#[test]
fn fleet_an_eviction_says_what_it_unblocks_and_counts_for_the_next() {
    Objects::case("fleet/eviction-frees-surge-slot")
        .run("explain")
        .prints("Once its binding is gone, this follows: create west.");
    let west = Objects::example("fleet/evict-west");
    let kind = "ClusterResourcePlacementEviction";
    let north =
        west.clone()
            .set(kind, "metadata/name", "evict-z")
            .set(kind, "spec/clusterName", "north");
    let both = diff(&Objects::example("fleet/hub"), &west.and(north), "");
    both.prints("Deletes from 1 cluster")
        .prints("of north from web is refused: 2 of 3 bindings are available");
}

#[test]
fn fleet_an_edited_strategy_is_planned_and_an_edited_policy_is_unknown() {
    let (hub, kind) = (Objects::example("fleet/hub"), "ClusterResourcePlacement");
    let faster = diff(
        &hub,
        &edit(&hub, kind, "spec/strategy/rollingUpdate/maxUnavailable", 2),
        "-o json",
    )
    .rollout();
    assert_eq!(
        items(&faster["actions"])
            .iter()
            .map(|action| action["causedByMerge"].clone())
            .collect::<Value>(),
        json!([false, true])
    );
    diff(
        &hub,
        &edit(&hub, kind, "spec/policy/numberOfClusters", 1),
        "--fail-on deletes",
    )
    .exits(1)
    .prints("scheduler");
    diff(&hub, &hub.clone().only(kind).manifests(), "--max-blast 1")
        .exits(1)
        .prints("are not simulated");
    removed(&hub, kind).prints("Deletes from 3 clusters");
}

#[test]
fn fleet_bindings_whose_overrides_were_not_loaded_are_not_all_outdated() {
    let partial = Objects::case("fleet/override-changes-matching-clusters")
        .without("ClusterResourceOverrideSnapshot");
    assert!(actions(&partial.plan("")).is_empty());
}

#[test]
fn karmada_a_manifest_without_defaults_is_no_change() {
    let hub = Objects::case("karmada/steady-state");
    let service = |port: u16| {
        Objects(vec![
            json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "namespace": "shop"}, "spec": {"ports": [{"name": "http", "port": port, "targetPort": 8080}]}}),
        ])
    };
    diff(&hub, &service(80), "--fail-on changes").exits(0);
    diff(&hub, &service(81), "--fail-on changes")
        .exits(1)
        .prints("update 2 Service Works");
    removed(&hub, "MultiClusterService")
        .prints("delete 1 MultiClusterService Work")
        .prints("the Service keeps running on");
}

#[test]
fn karmada_a_direct_purge_goes_before_any_create() {
    let evicting = |mode: &str| {
        let tasks = json!([{"fromCluster": "north", "purgeMode": mode}]);
        let rollout = Objects::case("karmada/takes-over-from-policy")
            .set("ResourceBinding", "spec/gracefulEvictionTasks", tasks)
            .plan("");
        actions(
            &json!({"actions": items(&rollout["actions"]).iter().filter(|action| action["object"] == "Service").collect::<Vec<_>>()}),
        )
    };
    assert_eq!(evicting("Directly"), ["delete north"]);
    assert_eq!(evicting("Gracefully"), ["create west", "update east"]);
}

#[test]
fn karmada_a_silent_member_is_in_flight_only_for_stuck_after() {
    let written = "2026-09-14T11:45:00Z";
    let silent = Objects::case("karmada/steady-state")
        .set("Work/karmada-es-west", "status", Value::Null)
        .set(
            "Work/karmada-es-west",
            "metadata/creationTimestamp",
            written,
        );
    assert_eq!(silent.plan("--stuck-after 20m")["phase"], "Progressing");
    let rollout = silent.plan("");
    let finding = &rollout["findings"][0];
    assert_eq!(rollout["phase"], "Stuck");
    assert_eq!(
        json!([
            finding["code"],
            finding["severity"],
            finding["targets"],
            finding["since"]
        ]),
        json!(["agent-silent", "error", ["west"], written])
    );
    let just_back =
        json!([{"type": "Ready", "status": "True", "lastTransitionTime": "2026-09-14T11:59:00Z"}]);
    let back = silent
        .clone()
        .set("Cluster/west", "status/conditions", just_back);
    assert_eq!(back.plan("")["phase"], "Progressing");
    // The merge starts a wave, so the stall is only a warning for now. It is not the merge's.
    let east_only = edit(
        &silent,
        "MultiClusterService",
        "metadata/annotations/team",
        "shop",
    );
    diff(&silent, &east_only, "--fail-on warnings")
        .exits(0)
        .prints("With or without this merge: agent-silent");
    let refused = json!([{"type": "Applied", "status": "False", "message": "no namespace"}]);
    let explained = silent
        .set("Work/karmada-es-east", "status/conditions", refused)
        .run("explain")
        .stdout;
    assert!(
        explained.find("agent-silent").unwrap() < explained.find("service-apply-failed").unwrap(),
        "{explained}"
    );
}

#[test]
fn karmada_a_removal_that_never_ends_is_stuck() {
    let removing = Objects::case("karmada/consumer-swapped").set(
        "Work/karmada-es-west",
        "metadata/deletionTimestamp",
        "2026-09-14T11:45:00Z",
    );
    let codes = |hub: &Objects, flags| {
        let rollout = hub.plan(flags);
        let about_west = items(&rollout["findings"])
            .iter()
            .filter(|finding| finding["targets"] == json!(["west"]));
        about_west
            .map(|finding| finding["code"].clone())
            .collect::<Value>()
    };
    let down = removing.clone().set(
        "Cluster/west",
        "status/conditions",
        json!([{"type": "Ready", "status": "False"}]),
    );
    assert_eq!(codes(&removing, ""), json!(["agent-silent"]));
    assert_eq!(codes(&down, ""), json!(["cluster-not-ready"]));
    assert_eq!(codes(&down, "--stuck-after 20m"), json!([]));
    let still_wanted = Objects::case("karmada/steady-state").set(
        "Work/karmada-es-west",
        "metadata/deletionTimestamp",
        "2026-09-14T11:45:00Z",
    );
    assert_eq!(codes(&still_wanted, ""), json!(["agent-silent"]));
}

#[test]
fn a_pending_write_whose_content_the_merge_changes_is_not_pending_anyway() {
    let gardener = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
    let karmada = Objects::example("karmada/hub");
    let cluster_api =
        Objects::example("cluster-api/hub").set("Cluster", "spec/topology/version", "v1.32.8");
    let changes = [
        (
            &gardener,
            "MachineDeployment",
            "spec/template/spec/class/name",
            json!("cpu-v3"),
        ),
        (&karmada, "Service", "spec/ports/0/port", json!(81)),
        (
            &cluster_api,
            "Cluster",
            "spec/topology/controlPlane/replicas",
            json!(5),
        ),
    ];
    for (hub, kind, path, value) in changes {
        diff(hub, &edit(hub, kind, path, value), "--fail-on changes").exits(1);
        let harmless = edit(
            hub,
            kind,
            "metadata/finalizers",
            json!(["example.com/keep"]),
        );
        let run = diff(hub, &harmless, "--fail-on changes").exits(0);
        assert!(
            kind == "Service" || run.stdout.contains("pending anyway"),
            "{kind}"
        );
    }
    let new_class = edit(
        &gardener,
        "MachineDeployment",
        "spec/template/spec/class/name",
        "cpu-v3",
    );
    assert_eq!(
        diff(&gardener, &new_class, "-o json").rollout()["merge"]["restarts"],
        true
    );
}

#[test]
fn cluster_api_replicas_land_now_unless_their_target_is_held() {
    let hub = Objects::example("cluster-api/hub");
    let upgrade = Objects::example("cluster-api/upgrade").set(
        "Cluster",
        "spec/topology/controlPlane/replicas",
        5,
    );
    diff(&hub, &upgrade, "")
        .prints("update 1 to v1.32.8 (with replicas 3 → 5): control-plane")
        .prints("gets there: web (replicas 1 → 4)");
    let scale_only =
        Objects::example("cluster-api/upgrade").set("Cluster", "spec/topology/version", "v1.31.12");
    diff(&hub, &scale_only, "").prints("update 1 (replicas 1 → 4): web");
    diff(
        &hub,
        &scale_only.set(
            "Cluster",
            "spec/topology/variables",
            json!([{"name": "image", "value": "new"}]),
        ),
        "",
    )
    .prints("Unknown: ");
}

#[test]
fn cluster_api_workers_skip_minors_and_build_words_can_stall_them() {
    let versions = json!([
        "v1.30.0", "v1.31.1", "v1.31.2", "v1.32.0", "v1.33.0", "v1.34.0", "v1.35.0"
    ]);
    let at = |plane: &str, workers: &str, target: &str| {
        let hub =
            Objects::example("cluster-api/hub").set("Cluster", "spec/topology/version", target);
        let hub = hub.set("KubeadmControlPlane", "spec/version", plane).set(
            "KubeadmControlPlane",
            "status/version",
            plane,
        );
        hub.set("MachineDeployment", "spec/template/spec/version", workers)
            .set("Machine", "spec/version", workers)
            .set("Machine", "status", Value::Null)
    };
    let chained = at("v1.30.0", "v1.30.0", "v1.34.0")
        .set("ClusterClass", "spec/kubernetesVersions", versions)
        .run("explain");
    chained
        .prints("Control plane steps: v1.31.2 → v1.32.0 → v1.33.0 → v1.34.0")
        .prints("Worker steps: v1.33.0 → v1.34.0");
    let words = |plane| {
        at(plane, "v1.30.0+rke2r1", "v1.30.0+rke2r2")
            .set("ClusterClass", "spec", json!({}))
            .plan("")
    };
    assert_eq!(actions(&words("v1.30.0+rke2r1")), ["update control-plane"]);
    assert_eq!(words("v1.30.0+rke2r2")["phase"], "Stuck");
}

#[test]
fn cluster_api_a_pool_without_nodes_is_unknown() {
    let rollout = Objects::case("cluster-api/pools-have-their-own-slots")
        .without("Node")
        .plan("");
    assert_eq!(
        (text(&rollout["phase"]), actions(&rollout)),
        ("Unknown", vec!["update md-0".to_owned()])
    );
}

#[test]
fn gardener_names_machines_only_where_they_are_certain() {
    let pool = |unavailable: Value| {
        let hub = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
        hub.set(
            "MachineDeployment",
            "spec/strategy/inPlaceUpdate/maxUnavailable",
            unavailable,
        )
    };
    let all = json!([
        "cpu-nszkq-a",
        "cpu-nszkq-b",
        "cpu-nszkq-c",
        "cpu-nszkq-d",
        "cpu-nszkq-e"
    ]);
    assert_eq!(
        pool(json!("59%")).plan("")["actions"],
        json!(vec![
            json!({"action": "update", "target": null, "anyOf": all});
            2
        ])
    );
    assert_eq!(
        actions(&pool(json!(5)).plan("")).last().unwrap(),
        "update cpu-nszkq-e"
    );
    // One that is draining is no candidate, and takes one of the three.
    let draining = pool(json!(3)).set(
        "Node/node-a",
        "metadata/labels/node.machine.sapcloud.io~selected-for-update",
        "true",
    );
    draining
        .run("plan")
        .prints("update any 2 of these 4: cpu-nszkq-b, ");
    pool(json!(2)).run("plan --max-wave 1").exits(1);
}

#[test]
fn gardener_a_new_class_starts_a_rollout() {
    let new = Objects::example("gardener/hub")
        .only("MachineDeployment")
        .manifests();
    let hub = Objects::example("gardener/hub")
        .and(Objects::example("gardener/nodes"))
        .set(
            "MachineDeployment",
            "spec/template/spec/class/name",
            "cpu-v1",
        );
    diff(&hub, &new, "")
        .prints("Updates 2 machines in the next wave")
        .prints("Complete → Progressing")
        .prints("any 2 of these 5");
    mwrs("explain -f testdata/gardener --target cpu-nszkq-c").prints("any 2 of these 5");
}

#[test]
fn gardener_a_revert_that_ends_the_rollout_restarts_nothing() {
    let hub = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
    let revert = edit(
        &hub,
        "MachineDeployment",
        "spec/template/spec/class/name",
        "cpu-v1",
    );
    let rollout = diff(&hub, &revert, "-o json").rollout();
    assert_eq!(
        json!([rollout["phase"], rollout["merge"]["restarts"]]),
        json!(["Complete", false])
    );
}

#[test]
fn karmada_a_manifest_without_the_webhooks_label_changes_no_pending_write() {
    let hub = Objects::example("karmada/hub");
    let same = edit(&hub, "MultiClusterService", "metadata/labels", Value::Null);
    diff(&hub, &same, "--fail-on changes")
        .exits(0)
        .prints("pending anyway");
}

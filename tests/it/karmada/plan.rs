//! Plans and diffs, where no recorded case reaches.

use serde_json::{Value, json};

use super::settled;
use crate::controllers::removed;
use crate::support::{Folder, Objects, actions, codes, diff, edit, items};

#[test]
fn a_manifest_without_defaults_is_no_change() {
    let hub = Objects::case("karmada/steady-state");
    let service = |port: u16| {
        Objects(vec![
            json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "namespace": "shop"}, "spec": {"selector": {"app": "web"}, "ports": [{"name": "http", "port": port, "targetPort": 8080}]}}),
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
fn a_direct_purge_goes_before_any_create() {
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
fn a_silent_member_is_in_flight_only_for_stuck_after() {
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
        .prints("Findings that also exist without this merge: agent-silent");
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
fn a_removal_that_never_ends_is_stuck() {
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
fn a_manifest_without_the_webhooks_label_changes_no_pending_write() {
    let hub = Objects::example("karmada/hub");
    let same = edit(&hub, "MultiClusterService", "metadata/labels", Value::Null);
    diff(&hub, &same, "--fail-on changes")
        .exits(0)
        .prints("already pending without this merge");
}

#[test]
fn the_service_takes_its_works_with_it() {
    let hub = settled();
    removed(&hub, "Service")
        .prints("Deletes from 2 clusters")
        .prints("its MultiClusterService stays");
    let preserving = (hub.clone()).set("ResourceBinding", "spec/preserveResourcesOnDeletion", true);
    removed(&preserving, "Service").prints("orphaned and keeps running");
    removed(&hub.clone().without("Work"), "Service").prints("Unknown");

    let folder = Folder::new();
    let both = hub
        .clone()
        .only("Service")
        .and(hub.clone().only("MultiClusterService"));
    let flags = format!(
        "-o json --previous {}",
        folder.write("old.json", both.manifests().json())
    );
    let report = diff(&hub, &Objects::default(), &flags).json();
    assert_eq!(
        actions(&report["rollouts"][0]),
        ["delete east", "delete east", "delete west"]
    );
    assert_eq!(codes(&report), [""; 0]);
}

#[test]
fn complete_needs_ready_clusters_and_their_endpoints() {
    let phase = |hub: Objects| hub.plan("")["phase"].clone();
    let slice = "Work/east-web-x1";
    let unanswered = || settled().set(slice, "status", Value::Null);
    assert_eq!(phase(unanswered()), "Stuck");
    let just_now = unanswered().set(slice, "metadata/creationTimestamp", "2026-09-14T11:59:00Z");
    assert_eq!(phase(just_now), "Progressing");
    let down = json!([{"type": "Ready", "status": "False"}]);
    assert_eq!(
        phase(settled().set("Cluster/west", "status/conditions", down)),
        "Stuck"
    );
}

#[test]
fn only_a_named_cluster_is_owed_the_service_against_its_operators_will() {
    let hub = || Objects::example("cases/field-others/karmada-unnamed-cluster-is-tainted/hub");
    let leaving = hub().set("Cluster/gpu", "spec/taints", Value::Null).set(
        "Cluster/gpu",
        "metadata/deletionTimestamp",
        "2026-09-14T11:00:00Z",
    );
    let by_karmada = json!([{"key": "cluster.karmada.io/not-ready", "effect": "NoSchedule"}]);
    let errors = |hub: Objects| {
        let named = hub.run("plan -o json").json();
        let all = crate::support::findings(&named);
        let errors = all.iter().filter(|it| it["severity"] == "error");
        errors.map(|it| it["code"].clone()).collect::<Value>()
    };
    assert_eq!(errors(leaving.clone()), json!([]));
    for owed in [
        hub().set("Cluster/gpu", "spec/taints", by_karmada),
        leaving.set(
            "MultiClusterService",
            "spec/consumerClusters",
            json!([{"name": "gpu"}]),
        ),
    ] {
        assert_eq!(errors(owed), json!(["cluster-unschedulable"]));
    }
}

#[test]
fn a_selector_key_that_is_left_out_is_a_gap() {
    let hub = settled().set("Service", "spec/selector/track", "stable");
    let same = hub.clone().only("Service").manifests();
    assert!(!diff(&hub, &same, "").stdout.contains("leave out"));
    let narrower = same.set("Service", "spec/selector/track", Value::Null);
    diff(&hub, &narrower, "--fail-on deletes")
        .exits(1)
        .prints("spec.selector.track of Service shop/web");
}

//! Plans and diffs, where no recorded case reaches.

use serde_json::{Value, json};

use crate::controllers::removed;
use crate::support::{Objects, actions, diff, edit, items};

#[test]
fn an_eviction_says_what_it_unblocks_and_counts_for_the_next() {
    Objects::case("fleet/eviction-frees-surge-slot")
        .run("explain")
        .prints("Once its binding is gone, these actions follow: create west.");
    let west = Objects::example("fleet/evict-west");
    let kind = "ClusterResourcePlacementEviction";
    let north =
        west.clone()
            .set(kind, "metadata/name", "evict-z")
            .set(kind, "spec/clusterName", "north");
    let both = diff(&Objects::example("fleet/hub"), &west.and(north), "");
    both.prints("Deletes from 1 cluster")
        .prints("of north from web is rejected: 2 of 3 bindings are available");
}

#[test]
fn an_edited_strategy_is_planned_and_an_edited_policy_needs_the_members() {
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
    removed(&hub, kind).prints("Deletes from 3 clusters");
}

#[test]
fn bindings_whose_overrides_were_not_loaded_are_not_all_outdated() {
    let partial = Objects::case("fleet/override-changes-matching-clusters")
        .without("ClusterResourceOverrideSnapshot");
    assert!(actions(&partial.plan("")).is_empty());
}

#[test]
fn abandon_does_not_keep_the_resources() {
    let (kind, path) = (
        "ClusterResourcePlacement",
        "spec/strategy/deleteStrategy/propagationPolicy",
    );
    removed(
        &Objects::example("fleet/hub").set(kind, path, "Abandon"),
        kind,
    )
    .prints("Deletes from 3 clusters")
    .prints("Abandon, but does not act on it");
}

#[test]
fn a_cluster_in_the_next_wave_has_left_the_queue() {
    let hub = Objects::example("fleet/hub");
    let next = hub
        .run("explain --cluster north")
        .prints("In the next wave");
    assert!(!next.stdout.contains("Queue"), "{}", next.stdout);
    hub.run("explain --cluster west")
        .prints("Queue: number 1 of 1 waiting");
}

#[test]
fn a_failure_says_what_failed() {
    use super::hub::{BINDING, condition, settled};
    let applied = condition("Applied", "False", "ManifestApplyFailed");
    let status = json!({"conditions": [applied], "failedPlacements": [{"kind": "Secret", "name": "web", "condition": applied}]});
    settled()
        .set(BINDING, "status", status)
        .run("explain --cluster a")
        .prints("apply failed: Secret web");
}

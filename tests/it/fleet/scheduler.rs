//! What the scheduler picks after a merge.

use serde_json::{Value, json};

use super::hub::*;
use crate::support::{Objects, diff, edit};

const REQUIRED: &str = "spec/policy/affinity/clusterAffinity/requiredDuringSchedulingIgnoredDuringExecution/clusterSelectorTerms";
const PREFERRED: &str =
    "spec/policy/affinity/clusterAffinity/preferredDuringSchedulingIgnoredDuringExecution";
const NUMBER: &str = "spec/policy/numberOfClusters";

fn after(hub: &Objects, path: &str, value: impl Into<Value>) -> String {
    waves(&diff(hub, &edit(hub, PLACEMENT, path, value), "-o json"))
}

fn sites(names: &[&str]) -> Value {
    json!({"labelSelector": {"matchExpressions": [{"key": "site", "operator": "In", "values": names}]}})
}

fn tainted(hub: Objects, name: &str) -> Objects {
    let taints = json!([{"key": "gpu", "effect": "NoSchedule"}]);
    hub.set(&format!("MemberCluster/{name}"), "spec/taints", taints)
}

#[test]
fn a_free_place_goes_to_the_greatest_name_that_fits() {
    assert_eq!(after(&settled(), NUMBER, 4), "create e");
    assert_eq!(after(&tainted(settled(), "e"), NUMBER, 4), "create d");
    assert_eq!(
        after(&without_heartbeat(settled(), "e"), NUMBER, 4),
        "create d"
    );
    assert_eq!(after(&tainted(settled(), "a"), NUMBER, 4), "create e");
    let too_many = edit(&settled(), PLACEMENT, NUMBER, 6);
    diff(&settled(), &too_many, "--fail-on stuck")
        .exits(1)
        .prints("too-few-clusters");
}

#[test]
fn a_lower_number_drops_the_lowest_score_and_then_the_least_name() {
    assert_eq!(after(&settled(), NUMBER, 2), "delete a");
    let score = "spec/clusterDecision/clusterScore/affinityScore";
    let hub = settled().set("ClusterResourceBinding/web-a", score, 5);
    assert_eq!(after(&hub, NUMBER, 2), "delete b");
}

#[test]
fn any_other_edit_of_the_policy_reopens_the_bindings() {
    let preferred = json!([{"weight": 10, "preference": sites(&["d"])}]);
    assert_eq!(
        after(&settled(), PREFERRED, preferred),
        "delete a, create d"
    );
    assert_eq!(
        after(&settled(), REQUIRED, json!([sites(&["a", "b", "c", "d"])])),
        ""
    );
    let toleration = json!([{"key": "arm", "operator": "Exists"}]);
    assert_eq!(
        after(
            &tainted(settled(), "b"),
            "spec/policy/tolerations",
            toleration
        ),
        "delete b, create e"
    );
}

#[test]
fn pick_fixed_takes_a_tainted_cluster() {
    let policy = json!({"placementType": "PickFixed", "clusterNames": ["a", "b", "c"]});
    let hub = tainted(settled(), "d").set(PLACEMENT, "spec/policy", policy);
    assert_eq!(
        after(&hub, "spec/policy/clusterNames/2", "d"),
        "delete c, create d"
    );
}

#[test]
fn an_edit_of_a_member_counts_only_if_it_changes_the_picks() {
    let hub = settled()
        .set(
            PLACEMENT,
            "spec/policy",
            json!({"placementType": "PickAll"}),
        )
        .set(PLACEMENT, REQUIRED, json!([sites(&["a", "b", "c"])]));
    let relabel = |name: &str, site: &str| {
        let change = edit(
            &hub,
            &format!("MemberCluster/{name}"),
            "metadata/labels/site",
            site,
        );
        waves(&diff(&hub, &change, "-o json --fail-on unknown").exits(0))
    };
    assert_eq!(
        [relabel("a", "z"), relabel("d", "z"), relabel("d", "a")],
        ["", "", "create d"]
    );
}

#[test]
fn picks_that_objects_do_not_fix_are_unknown() {
    let property = json!([{"propertySelector": {"matchExpressions": [{"name": "nodes", "operator": "Gt", "values": ["3"]}]}}]);
    let spread = json!([{"topologyKey": "site"}]);
    let no_status = settled().set("MemberCluster", "status", Value::Null);
    for (hub, path, value, why) in [
        (settled(), REQUIRED, property, "propertySelector"),
        (
            settled(),
            "spec/policy/topologySpreadConstraints",
            spread,
            "are not modelled",
        ),
        (
            settled().without("MemberCluster"),
            NUMBER,
            json!(4),
            "MemberClusters",
        ),
        (no_status, NUMBER, json!(4), "has a status"),
    ] {
        let run = diff(
            &hub,
            &edit(&hub, PLACEMENT, path, value),
            "--fail-on deletes",
        );
        run.exits(1).prints("Unknown").prints(why);
    }
}

#[test]
fn an_evicted_cluster_is_picked_again_unless_it_is_tainted() {
    let eviction = Objects::example("fleet/evict-west");
    let eviction = eviction.set("ClusterResourcePlacementEviction", "spec/clusterName", "c");
    let hub = settled()
        .without("MemberCluster/e")
        .set("MemberCluster/d", "metadata/name", "b2");
    assert_eq!(
        waves(&diff(&hub, &eviction, "-o json")),
        "delete c; create c"
    );
    assert_eq!(
        waves(&diff(&tainted(hub, "c"), &eviction, "-o json")),
        "delete c; create b2"
    );
}

#[test]
fn a_placement_that_is_seconds_old_is_progressing() {
    let young = placement().set(PLACEMENT, "status", Value::Null).set(
        PLACEMENT,
        "metadata/creationTimestamp",
        "2026-09-14T11:59:55Z",
    );
    for hub in [young.clone(), young.and(settled().only("MemberCluster"))] {
        hub.run("plan --fail-on warnings")
            .exits(0)
            .prints("Progressing");
    }
}

#[test]
fn a_number_that_the_scheduler_has_yet_to_see_is_no_shortfall() {
    let hub = settled().set(PLACEMENT, NUMBER, 5).set(
        BINDING,
        "spec/resourceSnapshotName",
        "web-0-snapshot",
    );
    assert_eq!(hub.plan("")["phase"], "Stuck");
    let hub = hub.set(PLACEMENT, "metadata/generation", 2);
    hub.run("plan --fail-on warnings")
        .exits(0)
        .prints("Waiting for the scheduler");
    assert_eq!(hub.run("simulate -o json").rollout()["phase"], "Unknown");
}

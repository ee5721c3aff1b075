//! `mwrs placement`, and CEL.

use serde_json::{Value, json};

use crate::support::hub::SET;
use crate::support::{Hub, Objects, items};

fn with_cel(expression: &str) -> Objects {
    let predicate =
        json!([{"requiredClusterSelector": {"celSelector": {"celExpressions": [expression]}}}]);
    let hub = Hub::new(2, &[])
        .canaries(1)
        .build()
        .set("Placement", "spec/predicates", predicate)
        .without("PlacementDecision");
    hub.set(
        "ManagedCluster/c1",
        "metadata/annotations",
        json!({"info": "{\"cpus\": 8}", "ip": "10.0.0.1"}),
    )
}

fn placement(hub: &Objects) -> Value {
    hub.run("placement -o json").exits(0).json()["placements"][0].clone()
}

#[test]
fn cel_has_the_hubs_libraries_and_its_way_with_errors() {
    for (expression, selected) in [
        ("managedCluster.metadata.name.upperAscii() == 'C1'", "c1"),
        (
            "managedCluster.metadata.annotations['info'].parseJSON().cpus > 4",
            "c1",
        ),
        (
            "cidr('10.0.0.0/8').containsIP(managedCluster.metadata.annotations.ip)",
            "c1",
        ),
        (
            "managedCluster.metadata.?annotations.?ip.orValue('none') == 'none'",
            "c2",
        ),
        ("!has(managedCluster.metadata.annotations)", "c2"),
        (
            "managedCluster.metadata.annotations.ip == '' || managedCluster.metadata.name == 'c2'",
            "c2",
        ),
        (
            "managedCluster.metadata.labels.exists(key, key == 'env') && [1, 2].map(n, n + 1).sum() == 5",
            "c1 c2",
        ),
        (
            "!format.dns1123Label().validate(managedCluster.metadata.name).hasValue()",
            "c1 c2",
        ),
        ("managedCluster.?metadata.annotations.ip.hasValue()", "c1"),
        (
            "['x', '7'].exists(text, int(text) > 3) && !['x', '1'].all(text, int(text) > 3)",
            "c1 c2",
        ),
        ("!['x', '1'].exists(text, int(text) > 3)", ""),
        ("managedCluster.metadata.name", ""),
        ("cluster.metadata.name == 'c1' || true", ""),
        ("sets.contains([1], [1])", ""),
        ("true &&", ""),
        ("true || ['c1'].contains(managedCluster.metadata.name)", ""),
        ("true || managedCluster.newFunction()", ""),
    ] {
        let placement = placement(&with_cel(expression));
        let clusters: Vec<&str> = items(&placement["groups"])
            .iter()
            .flat_map(|group| items(&group["clusters"]))
            .flat_map(Value::as_str)
            .collect();
        assert_eq!(
            (clusters.join(" ").as_str(), &placement["unknown"]),
            (selected, &json!([])),
            "{expression}"
        );
    }
}

#[test]
fn what_cannot_be_evaluated_is_unknown() {
    for hub in [
        with_cel("type(managedCluster.metadata.name) == string"),
        with_cel("[true].first().value()"),
        with_cel("managedCluster.scores('usage').size() > 0"),
        with_cel("true").without("ManagedCluster"),
        with_cel("true").without("ManagedClusterSetBinding"),
    ] {
        hub.run("placement --fail-on unknown")
            .exits(1)
            .prints("shop/fleet  Unknown");
        assert_eq!(hub.plan("")["phase"], "Unknown");
    }
}

#[test]
fn each_cluster_left_out_has_its_step() {
    let hub = Hub::new(5, &[])
        .build()
        .without(SET)
        .set("Placement", "spec/numberOfClusters", 1)
        .set("Placement", "spec/tolerations", Value::Null);
    let hub = hub
        .set(
            "ManagedCluster/c1",
            "metadata/deletionTimestamp",
            "2026-09-14T11:00:00Z",
        )
        .set("ManagedCluster/c2", "metadata/labels/env", "qa");
    let placement = placement(&hub.set(
        "ManagedCluster/c3",
        "spec/taints",
        json!([{"key": "gpu", "effect": "NoSelect"}]),
    ));
    let steps: Vec<String> = items(&placement["dropped"])
        .iter()
        .map(|out| format!("{} {}", out["cluster"], out["step"]).replace('"', ""))
        .collect();
    assert_eq!(
        steps,
        [
            "c1 clusterSets",
            "c2 predicates",
            "c3 taints",
            "c5 numberOfClusters"
        ]
    );
    assert_eq!(
        placement["drift"],
        json!(["c1 leaves", "c2 leaves", "c3 leaves", "c5 leaves"])
    );
}

#[test]
fn decisions_of_another_scheduler_are_used_as_they_are() {
    let hub = Hub::new(2, &[])
        .build()
        .set("ManagedCluster", "metadata/labels/env", "qa");
    let annotation =
        "metadata/annotations/cluster.open-cluster-management.io~experimental-scheduling-disable";
    assert_eq!(placement(&hub)["groups"], json!([]));
    assert_eq!(
        placement(&hub.set("Placement", annotation, "true"))["groups"][0]["clusters"],
        json!(["c1", "c2"])
    );
}

#[test]
fn a_runaway_expression_is_refused() {
    let digits = "[0,1,2,3,4,5,6,7,8,9]";
    let loops = ('a'..='l').fold("true".to_owned(), |inner, name| {
        format!("{digits}.all({name}, {inner})")
    });
    let doubling = format!("['x']{}.size() > 0", ".map(s, s + s)".repeat(60));
    let growth = format!(
        "'xx'{} != ''",
        ".replace('x', 'xxxxxxxxxxxxxxxx')".repeat(12)
    );
    for expression in [
        loops,
        doubling,
        growth,
        format!("{}true{}", "(".repeat(2000), ")".repeat(2000)),
        "true || ".repeat(2000) + "true",
    ] {
        with_cel(&expression)
            .run("plan")
            .refuses("Placement shop/fleet: a CEL expression");
    }
}

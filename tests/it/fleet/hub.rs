//! A settled hub whose placement `web` takes the namespace `shop`, and the objects to add to it.

use serde_json::{Value, json};

use crate::support::{NOW, Objects, Run, actions, items};

pub const API: &str = "placement.kubernetes-fleet.io/v1beta1";
pub const PLACEMENT: &str = "ClusterResourcePlacement";
pub const BINDING: &str = "ClusterResourceBinding";
pub const SNAPSHOT: &str = "ClusterResourceSnapshot";
pub const RUN: &str = "ClusterStagedUpdateRun";
pub const LONG_AGO: &str = "2026-09-01T08:00:00Z";
pub const IMAGE: &str = "spec/template/spec/containers/0/image";

pub fn condition(kind: &str, status: &str, reason: &str) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "observedGeneration": 1, "lastTransitionTime": LONG_AGO})
}

pub fn one(object: Value) -> Objects {
    Objects(vec![object])
}

/// As it stands in git.
pub fn deployment() -> Objects {
    Objects::parse(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {
          containers: [{name: web, image: 'web:1', env: [{name: MODE, value: fast}], resources: {limits: {cpu: 0.5}}}]}}}}",
    )
}

pub fn in_shop(api_version: &str, kind: &str, field: &str, content: Value) -> Objects {
    one(
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web", "namespace": "shop"}, field: content}),
    )
}

pub fn config() -> Objects {
    in_shop("v1", "ConfigMap", "data", json!({"a": "1", "b": "2"}))
}

/// As the hub has them, with the API server's defaults.
pub fn selected() -> Objects {
    let container = "spec/template/spec/containers/0";
    let deployment = deployment()
        .set("Deployment", "spec/replicas", 1)
        .set("Deployment", "spec/template/spec/dnsPolicy", "ClusterFirst")
        .set(
            "Deployment",
            &format!("{container}/imagePullPolicy"),
            "IfNotPresent",
        )
        .set(
            "Deployment",
            &format!("{container}/resources/limits/cpu"),
            "500m",
        );
    one(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}))
        .and(deployment)
        .and(config())
        .and(in_shop(
            "v1",
            "Secret",
            "data",
            json!({"password": "aHVudGVyMg=="}),
        ))
        .and(in_shop(
            "v1",
            "Service",
            "spec",
            json!({"type": "NodePort", "ports": [{"port": 80, "protocol": "TCP"}]}),
        ))
}

pub fn snapshot(index: u8, is_latest: bool, selected: Objects) -> Objects {
    one(json!({
        "apiVersion": API, "kind": SNAPSHOT, "spec": {"selectedResources": selected.0},
        "metadata": {
            "name": format!("web-{index}-snapshot"),
            "labels": {
                "kubernetes-fleet.io/parent-CRP": "web", "kubernetes-fleet.io/resource-index": index.to_string(),
                "kubernetes-fleet.io/is-latest-snapshot": is_latest.to_string(),
            },
            "annotations": {"kubernetes-fleet.io/resource-hash": "5f1c", "kubernetes-fleet.io/number-of-resource-snapshots": "1"},
        },
    }))
}

pub fn member(name: &str) -> Objects {
    let conditions = ["Joined", "Healthy"].map(|kind| condition(kind, "True", "Fine"));
    one(json!({
        "apiVersion": "cluster.kubernetes-fleet.io/v1beta1", "kind": "MemberCluster",
        "metadata": {"name": name, "labels": {"site": name}}, "spec": {"heartbeatPeriodSeconds": 60},
        "status": {"agentStatus": [{"type": "MemberAgent", "lastReceivedHeartbeat": NOW, "conditions": conditions}]},
    }))
}

pub fn binding(cluster: &str) -> Objects {
    let apply = json!({"type": "ClientSideApply", "comparisonOption": "PartialComparison", "whenToApply": "Always", "whenToTakeOver": "Always"});
    one(json!({
        "apiVersion": API, "kind": BINDING,
        "metadata": {
            "name": format!("web-{cluster}-0a1b2c3d"), "generation": 1, "labels": {"kubernetes-fleet.io/parent-CRP": "web"},
            "finalizers": ["kubernetes-fleet.io/work-cleanup"],
        },
        "spec": {"state": "Bound", "targetCluster": cluster, "resourceSnapshotName": "web-1-snapshot", "applyStrategy": apply},
        "status": {"conditions": [condition("Available", "True", "AllWorkAreAvailable")]},
    }))
}

pub fn placement() -> Objects {
    let kinds = [
        "Scheduled",
        "RolloutStarted",
        "Overridden",
        "WorkSynchronized",
        "Applied",
        "Available",
    ];
    let conditions = kinds.map(|kind| condition(&format!("{PLACEMENT}{kind}"), "True", "Fine"));
    one(json!({
        "apiVersion": API, "kind": PLACEMENT, "metadata": {"name": "web", "generation": 1, "creationTimestamp": LONG_AGO},
        "spec": {
            "resourceSelectors": [{"group": "", "version": "v1", "kind": "Namespace", "name": "shop"}],
            "policy": {"placementType": "PickN", "numberOfClusters": 3},
        },
        "status": {"conditions": conditions, "observedResourceIndex": "1"},
    }))
}

/// It is on a, b and c, and the members d and e are free.
pub fn settled() -> Objects {
    let bindings = ["a", "b", "c"].map(binding);
    let members = ["a", "b", "c", "d", "e"].map(member);
    let own = placement().and(snapshot(1, true, selected()));
    bindings.into_iter().chain(members).fold(own, Objects::and)
}

pub fn without_heartbeat(hub: Objects, name: &str) -> Objects {
    let path = "status/agentStatus/0/lastReceivedHeartbeat";
    hub.set(
        &format!("MemberCluster/{name}"),
        path,
        "2026-08-01T00:00:00Z",
    )
}

/// With the strategy External, and a run of two stages whose `Progressing` has this reason.
pub fn staged(reason: &str) -> Objects {
    let done = json!([condition("Succeeded", "True", "Fine")]);
    let run = one(json!({
        "apiVersion": API, "kind": RUN, "metadata": {"name": "run-1", "generation": 1, "creationTimestamp": LONG_AGO},
        "spec": {"placementName": "web", "state": "Run"},
        "status": {
            "resourceSnapshotIndexUsed": "1", "conditions": [condition("Progressing", "False", reason)],
            "stagesStatus": [
                {"stageName": "canary", "clusters": [{"conditions": done}], "afterStageTaskStatus": [{"approvalRequestName": "after-canary"}]},
                {"stageName": "prod", "clusters": [{}], "beforeStageTaskStatus": [{"approvalRequestName": "before-prod"}]},
            ],
        },
    }));
    settled()
        .set(PLACEMENT, "spec/strategy/type", "External")
        .and(run)
}

pub fn ended(status: &str) -> Objects {
    staged("").set(
        RUN,
        "status/conditions/0",
        condition("Succeeded", status, "Ended"),
    )
}

/// It patches the Deployment on one site.
pub fn override_for(site: &str, replicas: u8) -> Objects {
    let rule = json!({
        "clusterSelector": {"clusterSelectorTerms": [{"labelSelector": {"matchLabels": {"site": site}}}]},
        "jsonPatchOverrides": [{"op": "replace", "path": "/spec/replicas", "value": replicas}],
    });
    let selector = json!({"group": "apps", "version": "v1", "kind": "Deployment", "name": "web"});
    let spec = json!({"resourceSelectors": [selector], "policy": {"overrideRules": [rule]}});
    in_shop(API, "ResourceOverride", "spec", spec)
}

/// The hub's copy of an override, with the CRD's defaults.
pub fn snapshot_of(original: &Objects) -> Objects {
    let kind = "ResourceOverrideSnapshot";
    let labels = json!({"kubernetes-fleet.io/is-latest-snapshot": "true", "kubernetes-fleet.io/parent-resource-override": "web"});
    in_shop(
        API,
        kind,
        "spec",
        json!({"overrideSpec": original.0[0]["spec"]}),
    )
    .set(kind, "metadata/name", "web-0")
    .set(kind, "metadata/labels", labels)
    .set(
        kind,
        "spec/overrideSpec/policy/overrideRules/0/overrideType",
        "JSONPatch",
    )
}

/// `update a; create d, delete b`, of all the rollouts in a JSON report.
pub fn waves(run: &Run) -> String {
    let report = run.json();
    let waves = items(&report["rollouts"])
        .iter()
        .flat_map(|it| items(&it["waves"]));
    let waves = waves.map(|wave| actions(wave).join(", "));
    Vec::from_iter(waves.filter(|wave| !wave.is_empty())).join("; ")
}

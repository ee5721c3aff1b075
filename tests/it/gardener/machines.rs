//! Health, preservation, freezing and the order of deletion.

use serde_json::{Value, json};

use super::pool::*;
use crate::support::{Objects, actions, codes, diff, edit, pipe};

const TOMORROW: &str = "2026-09-15T12:00:00Z";
const PRESERVE: &str = "metadata/annotations/node.machine.sapcloud.io~preserve";
const TRIGGER: &str = "metadata/annotations/node.machine.sapcloud.io~trigger-deletion-by-mcm";
const EXPIRY: &str = "status/currentStatus/preserveExpiryTime";

/// The phase, the actions and the codes.
fn outline(pool: &Objects) -> String {
    let report = pool.run("plan -o json").json();
    let rollout = &report["rollouts"][0];
    let phase = rollout["phase"].as_str().unwrap();
    format!("{phase} {:?} {:?}", actions(rollout), codes(&report)).replace('"', "")
}

fn shrunk() -> Objects {
    settled(3, 0, 1).set(DEPLOYMENT, "spec/replicas", 2)
}

#[test]
fn a_surplus_goes_in_upstreams_order() {
    let deleted = |pool: Objects| actions(&pool.plan("")).join(", ");
    assert_eq!(deleted(shrunk()), "delete m0");
    for (list, name) in [
        ("m2~2026-09-14T11:59:00Z", "m2"),
        ("m1", "m1"),
        ("m2~soon", "m0"),
        ("m1~2026-09-14T11:59:00Z,m2~2026-09-14T11:58:00Z", "m2"),
    ] {
        assert_eq!(
            deleted(shrunk().set(DEPLOYMENT, TRIGGER, list)),
            format!("delete {name}")
        );
    }
    assert_eq!(
        deleted(shrunk().set("Machine/m0", EXPIRY, TOMORROW)),
        "delete m1"
    );
    assert_eq!(
        deleted(shrunk().set("Machine/m0", EXPIRY, LONG_AGO)),
        "delete m0"
    );
    // The annotation alone spares only a machine that has failed.
    assert_eq!(
        deleted(shrunk().set("Machine/m0", PRESERVE, "when-failed")),
        "delete m0"
    );
    let all =
        shrunk()
            .set("Machine", EXPIRY, TOMORROW)
            .set("Machine/m1", EXPIRY, "2026-09-14T13:00:00Z");
    assert_eq!(deleted(all.clone()), "delete m1");
    assert_eq!(
        deleted(all.set("Machine/m2", PRESERVE, "auto-preserved")),
        "delete m2"
    );
}

#[test]
fn a_machine_marked_before_the_last_scaling_goes_without_a_surplus() {
    let scaled =
        "metadata/annotations/machine.sapcloud.io~last-deployment-replica-change-by-scaler-time";
    let pool = settled(3, 0, 1).set(DEPLOYMENT, TRIGGER, format!("m1~{JUST_NOW}"));
    let after = |time| actions(&pool.clone().set(DEPLOYMENT, scaled, time).plan(""));
    assert_eq!(after(JUST_NOW), ["delete m1", "create"]);
    assert_eq!(after(LONG_AGO), [""; 0]);
}

#[test]
fn machines_that_rank_alike_are_not_named() {
    let twins = shrunk().set(
        "Machine/m1",
        "metadata/creationTimestamp",
        "2026-09-01T08:00:00Z",
    );
    twins.run("plan").prints("delete any 1 of these 2");
    let ailing = [0, 2].into_iter().fold(settled(3, 0, 1), |pool, number| {
        pool.phase(number, "Unknown", LONG_AGO).not_ready(number)
    });
    let rollout = ailing.plan("");
    assert_eq!(actions(&rollout), ["delete", "create"]);
    assert_eq!(rollout["actions"][0]["anyOf"], json!(["m0", "m2"]));
}

#[test]
fn health_goes_by_the_machines_node_conditions() {
    let with = |kind: &str, status: &str| {
        let condition = json!({"type": kind, "status": status});
        due(3, 0, 1)
            .phase(0, "Unknown", JUST_NOW)
            .set("Node/n0", "status/conditions/1", condition)
    };
    let (held, free) = (
        "Progressing [] [machines-unavailable]",
        "Progressing [update] []",
    );
    assert_eq!(outline(&with("DiskPressure", "True")), held);
    assert_eq!(outline(&with("KernelDeadlock", "Unknown")), held);
    assert_eq!(outline(&with("MemoryPressure", "True")), free);
    let own = |pool: Objects| pool.set("Machine/m0", "spec/nodeConditions", "Rust,MemoryPressure");
    assert_eq!(outline(&own(with("MemoryPressure", "True"))), held);
    assert_eq!(outline(&own(with("DiskPressure", "True"))), free);
    // The Machine still says Running.
    assert_eq!(outline(&settled(3, 0, 1).not_ready(1)), held);
}

#[test]
fn a_snapshot_that_kept_only_ready_does_not_prove_health() {
    let pool = due(3, 0, 1).phase(0, "Unknown", JUST_NOW);
    let in_snapshot = |pool: Objects| {
        let header = json!({"apiVersion": "mwrs/v1", "kind": "Snapshot", "formatVersion": 1, "capturedAt": JUST_NOW, "coverage": {"nodes": "listed"}});
        let end = json!({"apiVersion": "mwrs/v1", "kind": "SnapshotEnd", "objects": pool.0.len()});
        let documents = [&header].into_iter().chain(&pool.0).chain([&end]);
        let text: Vec<String> = documents
            .map(|it| serde_yaml::to_string(it).unwrap())
            .collect();
        actions(&pipe("plan -o json -f -", text.join("---\n")).rollout()).len()
    };
    assert_eq!(in_snapshot(pool.clone()), 1);
    assert_eq!(
        in_snapshot(pool.set(
            "Node",
            "status/conditions",
            json!([{"type": "Ready", "status": "True"}])
        )),
        0
    );
}

#[test]
fn the_health_timeout_clears_a_stall_only_where_it_can_replace_the_machine() {
    let ailing = |since| settled(3, 0, 1).phase(0, "Unknown", since).not_ready(0);
    ailing(JUST_NOW)
        .run("explain --fail-on stuck")
        .exits(0)
        .prints("yes, at 2026-09-14T12:09:00Z");
    assert_eq!(actions(&ailing(LONG_AGO).plan("")), ["delete m0", "create"]);
    let disabled = ailing(JUST_NOW).set("Machine/m0", "spec/disableHealthTimeout", true);
    let beside_a_failure = ailing(JUST_NOW).phase(1, "InPlaceUpdateFailed", LONG_AGO);
    for pool in [disabled, beside_a_failure] {
        assert_eq!(pool.plan("")["phase"], "Stuck");
    }
}

#[test]
fn a_failed_machine_is_replaced_unless_it_is_preserved() {
    let kept = "CompleteWithFailures [] [machine-preserved]";
    assert_eq!(outline(&preserved(TOMORROW)), kept);
    assert_eq!(
        actions(&preserved(LONG_AGO).plan("")),
        ["delete m0", "create"]
    );
    let annotated = |value| {
        settled(3, 0, 1)
            .phase(0, "Failed", LONG_AGO)
            .set("Node/n0", PRESERVE, value)
    };
    assert_eq!(outline(&annotated("when-failed")), kept);
    assert_eq!(actions(&annotated("yes").plan("")), ["delete m0", "create"]);
}

#[test]
fn a_short_set_is_never_complete() {
    assert_eq!(outline(&frozen(3)), "Stuck [] [set-frozen]");
    assert_eq!(outline(&frozen(2)), "Progressing [] [set-thawing]");
    assert_eq!(outline(&frozen(0)), "Progressing [] [set-thawing]");
}

#[test]
fn stalls_quote_their_evidence() {
    assert_eq!(outline(&refused()), "Stuck [] [machine-creation-fails]");
    refused().run("explain").prints("m2: quota exceeded");
    assert_eq!(
        outline(&rejoining(LONG_AGO)),
        "Stuck [] [updated-node-unhealthy]"
    );
    rejoining(LONG_AGO).run("explain").prints("Ready is False");
}

#[test]
fn complete_needs_a_status_that_agrees() {
    let status = json!({"observedGeneration": 2, "replicas": 3, "updatedReplicas": 3, "availableReplicas": 3});
    let pool = settled(3, 0, 1)
        .set(DEPLOYMENT, "metadata/generation", 2)
        .set(DEPLOYMENT, "status", status);
    assert_eq!(outline(&pool), "Complete [] []");
    for (field, value) in [
        ("observedGeneration", json!(1)),
        ("replicas", json!(2)),
        ("updatedReplicas", Value::Null),
        ("availableReplicas", json!(2)),
    ] {
        let pool = pool
            .clone()
            .set(DEPLOYMENT, &format!("status/{field}"), value);
        assert_eq!(outline(&pool), "Progressing [] [hub-disagrees]", "{field}");
    }
}

#[test]
fn a_pool_with_another_strategy_is_named() {
    let pool = settled(3, 0, 1).set(DEPLOYMENT, "spec/strategy/type", "RollingUpdate");
    for command in ["plan", "explain cpu", "simulate"] {
        pool.run(command)
            .refuses("MachineDeployment shoot/cpu")
            .warns("its strategy is RollingUpdate");
    }
    diff(
        &pool,
        &edit(&pool, DEPLOYMENT, CLASS, "v2"),
        "--fail-on changes",
    )
    .exits(1)
    .prints("RollingUpdate");
}

//! A worker pool `cpu`, with the Machines `m0`, `m1`… on the Nodes `n0`, `n1`…

use serde_json::{Value, json};

use crate::support::Objects;

pub const DEPLOYMENT: &str = "MachineDeployment";
pub const CLASS: &str = "spec/template/spec/class/name";
pub const SELECTED: &str = "metadata/labels/node.machine.sapcloud.io~selected-for-update";
pub const RESULT: &str = "metadata/labels/node.machine.sapcloud.io~update-result";
pub const LONG_AGO: &str = "2026-09-14T09:00:00Z";
pub const JUST_NOW: &str = "2026-09-14T11:59:00Z";

fn object(kind: &str, name: &str, labels: Value, spec: Value) -> Value {
    json!({
        "apiVersion": "machine.sapcloud.io/v1alpha1", "kind": kind,
        "metadata": {"name": name, "namespace": "shoot", "labels": labels},
        "spec": spec,
    })
}

fn spec(replicas: usize, labels: &Value, class: &str) -> Value {
    json!({
        "replicas": replicas,
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {"class": {"kind": "MachineClass", "name": class}}},
    })
}

/// The set `cpu-<class>`, of a deployment with `desired` replicas.
pub fn set(class: &str, replicas: usize, desired: usize) -> Objects {
    let labels = json!({"name": "cpu", "machine-template-hash": class});
    let spec = spec(replicas, &labels, class);
    let mut set = object("MachineSet", &format!("cpu-{class}"), labels, spec);
    set["metadata"]["annotations"] =
        json!({"deployment.kubernetes.io/desired-replicas": desired.to_string()});
    set["status"] = json!({"replicas": replicas});
    Objects(vec![set])
}

/// Running, with its Node. A lower number is older.
pub fn machine(number: usize, class: &str) -> Objects {
    let node = format!("n{number}");
    let labels = json!({"name": "cpu", "machine-template-hash": class, "node": node});
    let mut machine = object("Machine", &format!("m{number}"), labels, json!({}));
    machine["metadata"]["creationTimestamp"] = format!("2026-09-01T08:{number:02}:00Z").into();
    machine["status"] = json!({"currentStatus": {"phase": "Running", "lastUpdateTime": LONG_AGO}});
    let conditions =
        json!([{"type": "Ready", "status": "True"}, {"type": "DiskPressure", "status": "False"}]);
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": node}, "status": {"conditions": conditions}});
    Objects(vec![machine, node])
}

/// All of its machines have the class `v1` that it asks for.
pub fn settled(replicas: usize, surge: usize, unavailable: usize) -> Objects {
    let mut spec = spec(replicas, &json!({"name": "cpu"}), "v1");
    let in_place =
        json!({"orchestrationType": "Auto", "maxSurge": surge, "maxUnavailable": unavailable});
    spec["strategy"] = json!({"type": "InPlaceUpdate", "inPlaceUpdate": in_place});
    let pool = Objects(vec![object(DEPLOYMENT, "cpu", json!({}), spec)])
        .and(set("v1", replicas, replicas));
    (0..replicas).fold(pool, |pool, number| pool.and(machine(number, "v1")))
}

/// It has just been given the class `v2`.
pub fn due(replicas: usize, surge: usize, unavailable: usize) -> Objects {
    settled(replicas, surge, unavailable).set(DEPLOYMENT, CLASS, "v2")
}

pub trait Machines {
    fn phase(self, number: usize, phase: &str, since: &str) -> Self;
    fn not_ready(self, number: usize) -> Self;
    fn manual(self) -> Self;
}

impl Machines for Objects {
    fn phase(self, number: usize, phase: &str, since: &str) -> Self {
        let status = json!({"phase": phase, "lastUpdateTime": since});
        self.set(
            &format!("Machine/m{number}"),
            "status/currentStatus",
            status,
        )
    }

    fn not_ready(self, number: usize) -> Self {
        self.set(
            &format!("Node/n{number}"),
            "status/conditions/0/status",
            "False",
        )
    }

    fn manual(self) -> Self {
        self.set(
            DEPLOYMENT,
            "spec/strategy/inPlaceUpdate/orchestrationType",
            "Manual",
        )
    }
}

/// Two of three machines run, in a frozen set with so many more that are Terminating.
pub fn frozen(terminating: usize) -> Objects {
    let pool = settled(3, 0, 1).without("Machine/m2").without("Node/n2");
    let pool = pool.set("MachineSet", "metadata/labels/freeze", "True");
    (2..2 + terminating).fold(pool, |pool, number| {
        pool.and(machine(number, "v1"))
            .phase(number, "Terminating", LONG_AGO)
            .set(
                &format!("Machine/m{number}"),
                "metadata/deletionTimestamp",
                LONG_AGO,
            )
    })
}

/// The provider refuses `m2`.
pub fn refused() -> Objects {
    settled(3, 0, 1)
        .phase(2, "CrashLoopBackOff", JUST_NOW)
        .set("Machine/m2", "metadata/labels/node", Value::Null)
        .set(
            "Machine/m2",
            "status/lastOperation/description",
            "quota exceeded",
        )
}

/// `m0` has failed, and is preserved until then.
pub fn preserved(until: &str) -> Objects {
    settled(3, 0, 1).phase(0, "Failed", LONG_AGO).set(
        "Machine/m0",
        "status/currentStatus/preserveExpiryTime",
        until,
    )
}

/// `m0` has been updated then, and its Node is not Ready.
pub fn rejoining(since: &str) -> Objects {
    settled(3, 0, 1)
        .phase(0, "InPlaceUpdateSuccessful", since)
        .not_ready(0)
}

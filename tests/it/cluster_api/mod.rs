//! Cluster API.

mod admission;
pub mod findings;
mod live;
mod merges;
mod plan;
mod properties;
mod simulate;
mod stalls;

use serde_json::{Value, json};

use crate::support::{Objects, items, text};

const VERSION: &str = "spec/topology/version";
const WORKERS: &str = "spec/topology/workers/machineDeployments";
const PENDING_HOOKS: &str = "metadata/annotations/runtime.cluster.x-k8s.io~pending-hooks";
const LONG_AGO: &str = "2026-09-14T09:00:00Z";

/// The hub of a field case: the Cluster prod, with the workers web and batch.
fn hub(case: &str) -> Objects {
    Objects::example(&format!("cases/field-others/cluster-api-{case}/hub"))
}

/// At v1.31.12, with a class that lists no versions.
fn at_rest() -> Objects {
    hub("quiet-version-bump")
}

fn condition(kind: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": LONG_AGO})
}

/// The phase, then the code of each finding.
fn verdict(rollout: &Value) -> String {
    let codes = items(&rollout["findings"])
        .iter()
        .map(|it| text(&it["code"]));
    Vec::from_iter([text(&rollout["phase"])].into_iter().chain(codes)).join(" ")
}

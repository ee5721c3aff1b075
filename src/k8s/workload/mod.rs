//! Deployments, StatefulSets, DaemonSets and Jobs as their controllers leave them at each moment of
//! a release, built from their manifests. `testdata/workloads` has real ones to compare with.

mod daemon_set;
mod defaults;
mod deployment;
mod job;
mod stateful_set;
#[cfg(test)]
mod tests;

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

pub use defaults::add as add_defaults;

use super::{IntOrString, group_of};

/// Every time in a built object. A rule has no clock to compare it with.
const TIME: &str = "2026-01-01T00:00:00Z";
const UID: &str = "00000000-0000-4000-8000-000000000000";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkloadKind {
    Deployment,
    StatefulSet,
    DaemonSet,
    Job,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReleaseStep {
    Install,
    /// A change of the pod template.
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Moment {
    /// It is applied, but its controller has not looked at it.
    Unobserved,
    /// It has made what pods it may, and no new one is ready.
    Starting,
    Healthy,
    /// The new pods never become ready, and its own deadline has passed.
    Broken,
}

impl ReleaseStep {
    pub const ALL: [Self; 2] = [Self::Install, Self::Update];

    fn generation(self) -> i64 {
        match self {
            Self::Install => 1,
            Self::Update => 2,
        }
    }
}

impl Moment {
    pub const ALL: [Self; 4] = [
        Self::Unobserved,
        Self::Starting,
        Self::Healthy,
        Self::Broken,
    ];
}

/// Why a step starts no new pod, so that nothing can break in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    NoReplicas,
    Paused,
    Suspended,
    OnDelete,
    /// The partition leaves out every replica.
    Partition,
    /// A Job runs once.
    Finished,
}

/// A workload's manifest, with the API server's defaults.
pub struct Workload {
    pub kind: WorkloadKind,
    object: Value,
}

impl Workload {
    /// `None` for a manifest of any other kind.
    pub fn new(manifest: &Value) -> Option<Self> {
        let group = group_of(manifest["apiVersion"].as_str()?);
        let kind = match (group, manifest["kind"].as_str()?) {
            ("apps", "Deployment") => WorkloadKind::Deployment,
            ("apps", "StatefulSet") => WorkloadKind::StatefulSet,
            ("apps", "DaemonSet") => WorkloadKind::DaemonSet,
            ("batch", "Job") => WorkloadKind::Job,
            _ => return None,
        };
        let mut object = manifest.clone();
        defaults::fill(kind, &mut object);
        Some(Self { kind, object })
    }

    pub fn spec(&self) -> &Value {
        &self.object["spec"]
    }

    pub fn into_object(self) -> Value {
        self.object
    }

    fn name(&self) -> &str {
        self.object["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub fn replicas(&self) -> i64 {
        match self.kind {
            WorkloadKind::DaemonSet => daemon_set::NODES,
            WorkloadKind::Job => count(&self.spec()["parallelism"]),
            _ => count(&self.spec()["replicas"]),
        }
    }

    pub fn idle(&self, step: ReleaseStep) -> Option<Idle> {
        let (spec, is_update) = (self.spec(), step == ReleaseStep::Update);
        let strategy = &spec["updateStrategy"];
        Some(match self.kind {
            _ if self.replicas() == 0 => Idle::NoReplicas,
            WorkloadKind::Deployment if spec["paused"] == true => Idle::Paused,
            WorkloadKind::Job if spec["suspend"] == true => Idle::Suspended,
            WorkloadKind::Job if is_update => Idle::Finished,
            _ if is_update && strategy["type"] == "OnDelete" => Idle::OnDelete,
            WorkloadKind::StatefulSet
                if is_update && stateful_set::partition(spec) >= self.replicas() =>
            {
                Idle::Partition
            }
            _ => return None,
        })
    }

    /// Shows the live object at each time. All share one spec, which can be large.
    pub fn at_each(
        &self,
        times: impl Iterator<Item = (ReleaseStep, Moment)>,
        mut see: impl FnMut(&Value),
    ) {
        let mut live = self.object.clone();
        for (step, moment) in times {
            (live["metadata"], live["status"]) = self.metadata_and_status(step, moment);
            see(&live);
        }
    }

    fn metadata_and_status(&self, step: ReleaseStep, moment: Moment) -> (Value, Value) {
        let (step, moment) = match self.idle(step) {
            _ if self.kind == WorkloadKind::Job && step == ReleaseStep::Update => {
                (ReleaseStep::Install, Moment::Healthy)
            }
            Some(_) if moment != Moment::Unobserved => (step, Moment::Healthy),
            _ => (step, moment),
        };
        let status = match self.kind {
            WorkloadKind::Deployment => deployment::status,
            WorkloadKind::StatefulSet => stateful_set::status,
            WorkloadKind::DaemonSet => daemon_set::status,
            WorkloadKind::Job => job::status,
        };
        let (status, observed) = match (step, moment) {
            (ReleaseStep::Update, Moment::Unobserved) => {
                (status(self, ReleaseStep::Install, Moment::Healthy), 1)
            }
            (_, Moment::Unobserved) => (status(self, step, moment), 0),
            _ => (status(self, step, moment), step.generation()),
        };
        let mut metadata = json!({"generation": step.generation()});
        let annotation = match self.kind {
            WorkloadKind::Deployment if observed > 0 => {
                Some(("deployment.kubernetes.io/revision", observed))
            }
            WorkloadKind::DaemonSet => Some((
                "deprecated.daemonset.template.generation",
                step.generation(),
            )),
            _ => None,
        };
        if let Some((key, number)) = annotation {
            metadata["annotations"] = json!({key: number.to_string()});
        }
        defaults::add(&mut metadata, self.object["metadata"].clone());
        (metadata, status)
    }
}

/// An object of any kind with the metadata that the API server gives it.
pub fn stored(manifest: &Value) -> Value {
    let mut object = manifest.clone();
    defaults::fill_metadata(&mut object);
    object
}

/// The API server takes no negative count, and none that 32 bits cannot hold.
fn count(value: &Value) -> i64 {
    value.as_i64().unwrap_or(0).clamp(0, i32::MAX.into())
}

/// A number, or a percentage of `total`.
fn share(value: &Value, total: i64, round: fn(f64) -> f64) -> i64 {
    let share = IntOrString::from_value(value).and_then(|it| it.scaled(total, round));
    share.unwrap_or(0).clamp(0, total)
}

/// Kubernetes leaves most counts out while they are 0, but not those that are `kept`.
fn counts(mut kept: Value, others: &[(&str, i64)]) -> Value {
    for &(key, count) in others.iter().filter(|(_, count)| *count != 0) {
        kept[key] = count.into();
    }
    kept
}

impl fmt::Display for ReleaseStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

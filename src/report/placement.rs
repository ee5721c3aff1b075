//! The answer of `mwrs placement`.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Finding, GateResult};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Placements {
    pub format_version: u32,
    pub now: Timestamp,
    pub gates: Vec<GateResult>,
    pub findings: Vec<Finding>,
    pub placements: Vec<Placement>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Placement {
    pub namespace: String,
    pub name: String,
    /// Why the groups cannot be trusted; empty if they can.
    pub unknown: Vec<String>,
    pub groups: Vec<PlacementGroup>,
    pub dropped: Vec<Dropped>,
    /// How the stored decisions differ, a line for each cluster; null if there are none.
    pub drift: Option<Vec<String>>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlacementGroup {
    pub index: i64,
    pub name: String,
    pub clusters: Vec<String>,
}

/// What a merge does to the clusters of one Placement, whoever uses it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PlacementChange {
    pub namespace: String,
    pub name: String,
    pub joined: Vec<String>,
    pub left: Vec<String>,
    /// Those that move to another decision group.
    pub regrouped: Vec<String>,
}

impl PlacementChange {
    pub fn title(&self) -> String {
        format!("Placement {}/{}", self.namespace, self.name)
    }
}

/// A cluster that is left out.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Dropped {
    pub cluster: String,
    pub step: SchedulerStep,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Step")]
pub enum SchedulerStep {
    ClusterSets,
    Predicates,
    Taints,
    NumberOfClusters,
    Misconfigured,
}

impl fmt::Display for SchedulerStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ClusterSets => "clusterSets",
            Self::Predicates => "predicates",
            Self::Taints => "taints",
            Self::NumberOfClusters => "numberOfClusters",
            Self::Misconfigured => "misconfigured",
        })
    }
}

//! The answer of `mwrs placement`.

use std::collections::BTreeSet;
use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Finding, GateResult};
use crate::words;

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
    /// Those among the input, the most harmful first. Having none does not show that it is unused.
    pub consumers: Vec<Consumer>,
    /// How the groups differ from what the hub has decided; `None` if that is not known.
    #[serde(skip)]
    pub change: Option<PlacementChange>,
}

/// An object that takes its clusters from a Placement.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Consumer {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// The PlacementBindings and PolicySets in between.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<String>,
    /// What happens on a cluster that leaves.
    pub on_leave: String,
    /// What happens on a cluster that joins.
    pub on_join: String,
    /// How bad it is for a cluster to leave.
    pub harm: Harm,
    /// In `diff`: the clusters that leave, and lose nothing of this consumer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spared: Vec<String>,
    #[serde(skip)]
    pub is_rollout: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    Harmless,
    /// What runs on the cluster stays, but is no longer managed.
    Mild,
    /// The consumer is not among the input, though something names it.
    Unknown,
    /// Something is deleted.
    Harmful,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlacementGroup {
    pub index: i64,
    pub name: String,
    pub clusters: Vec<String>,
}

/// What a merge does to the clusters of one Placement, whoever uses it.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct PlacementChange {
    pub namespace: String,
    pub name: String,
    pub joined: Vec<String>,
    pub left: Vec<String>,
    /// Those that move to another decision group.
    pub regrouped: Vec<String>,
    /// Whether the merge removes the Placement itself.
    pub removed: bool,
    /// Those among the input, the most harmful first. Having none does not show that it is unused.
    pub consumers: Vec<Consumer>,
    /// Why there may be more consumers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Clusters that stay selected, and still gain or lose a consumer.
    #[serde(skip)]
    pub rerouted: BTreeSet<String>,
    /// The consumers that stop updating although no cluster leaves, by title.
    #[serde(skip)]
    pub frozen: Vec<String>,
    /// How many clusters it selects before or after, whichever is more.
    #[serde(skip)]
    pub size: usize,
}

impl PlacementChange {
    pub fn title(&self) -> String {
        format!("Placement {}/{}", self.namespace, self.name)
    }

    pub fn is_empty(&self) -> bool {
        self.joined.is_empty() && self.left.is_empty() && self.regrouped.is_empty()
    }

    /// What it does to its consumers on the clusters that neither join nor leave.
    pub fn effect_without_moves(&self) -> Option<String> {
        let effect = match (self.frozen.as_slice(), self.rerouted.len()) {
            ([], 0) => return None,
            ([], count) => format!(
                "changes what is deployed on {} that it keeps",
                words::count(count, "cluster")
            ),
            (frozen, _) => format!("stops {} from updating", words::few(frozen)),
        };
        Some(format!("{} {effect}", self.title()))
    }

    /// Whether a rollout's part of the report cannot tell all that happens.
    pub fn has_other_consumers(&self) -> bool {
        self.consumers.iter().any(|consumer| !consumer.is_rollout)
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

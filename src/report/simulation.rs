//! The waves of a whole rollout, and how far a bad release gets.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Action, Group, Phase, Summary};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Wave")]
pub struct TimedWave {
    pub actions: Vec<Action>,
    pub start: Timestamp,
    /// When its last target reports back; null if one never does, or if that is not modelled.
    pub end: Option<Timestamp>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Simulation {
    pub start_phase: Phase,
    pub final_phase: Phase,
    /// When it finishes or stalls.
    pub end: Timestamp,
    pub total_seconds: i64,
    /// The statuses at the end.
    pub summary: Summary,
    /// The targets that have failed by then.
    pub failed: Vec<String>,
    /// Those that pass their deadline on the way, and succeed after all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub timed_out: Vec<String>,
    /// Why it stalls, if it does.
    pub stall: Option<String>,
    /// The code of that finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stall_code: Option<super::Code>,
}

/// A strategy that was rehearsed, and meets the limits.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suggestion {
    pub rollout_strategy: serde_json::Value,
    /// How long a good release takes.
    pub total_seconds: i64,
    /// How many clusters a bad release reaches.
    pub reached: usize,
    /// The same, if it works on those first clusters.
    pub reached_if_missed: usize,
}

/// What happens if the worst of what the release changes breaks, on every target that gets it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BlastRadius {
    pub reached: usize,
    pub selected: usize,
    /// In `simulate`, how many it reaches if it works on the first `reached`, and fails on the rest.
    #[serde(rename = "reachedIfMissed", skip_serializing_if = "Option::is_none")]
    pub reached_if_missed: Option<usize>,
    /// Whether the controller would see the failures.
    pub noticed: bool,
    /// The finding that must be waived before `reached` can be relied on.
    #[serde(skip)]
    pub rests_on: Option<super::Code>,
    /// What `reached` is if the merge lands all at once, where that is less.
    #[serde(skip)]
    pub in_order: Option<usize>,
    pub message: String,
}

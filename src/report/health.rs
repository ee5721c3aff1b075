//! How the hub reads a template's health rules at one moment of a release.

use schemars::JsonSchema;
use serde::Serialize;

use super::TargetStatus;
use crate::k8s::workload::{Moment, ReleaseStep};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct HealthMoment {
    /// Absent for the live objects that `--object` gives, as is `moment`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<ReleaseStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moment: Option<Moment>,
    /// The one workload that is at the moment, while the others are healthy: `Deployment/web`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<String>,
    /// The file that `--object` gave the live object in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub rules: Vec<RuleResult>,
    /// What the hub concludes. Null if that depends on a rule that was not run.
    pub status: Option<TargetStatus>,
    /// Null where that cannot be told.
    pub right: Option<bool>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RuleResult {
    /// `Deployment/web`.
    pub object: String,
    pub condition: String,
    /// Null if the rule was not run. A rule that fails is false.
    pub result: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

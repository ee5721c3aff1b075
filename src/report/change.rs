//! What a merge changes.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Finding, Group, Phase, Workload};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    Reordered,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    /// A manifest, an object or a part of one: `Deployment shop/web`.
    pub subject: String,
    pub change: ChangeKind,
    pub fields: Vec<FieldChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// For a manifest that leaves the template: what becomes of it on the targets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<Workload>,
    /// For a Namespace or a CRD that is deleted: what goes with it. For a StatefulSet that stays: the claims that it deletes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub takes: Option<String>,
    /// Whether it leaves only the targets that its note names.
    #[serde(skip)]
    pub is_selective: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FieldChange {
    pub path: String,
    /// Absent if the field is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// Absent if the field is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
    /// A unified diff, in place of two long texts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Merge {
    /// Null if the merge creates the rollout.
    pub phase_before: Option<Phase>,
    pub strategy_before: Option<String>,
    /// Whether a rollout in flight starts again.
    pub restarts: bool,
    /// For a rollback: the version, which some targets still have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returns_to: Option<String>,
    /// Whether it only adds targets or replicas to a version that runs already.
    #[serde(skip)]
    pub only_scales: bool,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub regrouped: Vec<Regrouped>,
    /// Findings that the rollout has with or without the merge.
    pub existing_findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Regrouped {
    pub target: String,
    pub from: Group,
    pub to: Group,
}

impl Change {
    /// Whether the object stays, and deletes PersistentVolumeClaims.
    pub fn deletes_claims(&self) -> bool {
        self.workload.is_none() && self.takes.is_some()
    }

    pub fn new(subject: impl Into<String>, change: ChangeKind, fields: Vec<FieldChange>) -> Self {
        Self {
            subject: subject.into(),
            change,
            fields,
            note: None,
            workload: None,
            takes: None,
            is_selective: false,
        }
    }
}

//! Each object that a merge changes, and what is known of each changed field.

use schemars::JsonSchema;
use serde::Serialize;

use super::ChangeKind;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LedgerEntry {
    /// Such as `Placement shop/fleet`.
    pub object: String,
    pub change: ChangeKind,
    pub fields: Vec<LedgerField>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LedgerField {
    /// A list is one field. An object that is added has only `(creation)`, and a removed one `(deletion)`.
    pub path: String,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "result", content = "reason", rename_all = "lowercase")]
pub enum Verdict {
    /// A model reads the field, and its effect, if any, is in the report.
    Predicted,
    /// The field reaches no cluster, for this reason.
    Inert(&'static str),
    /// A `not-judged` or `input-incomplete` finding says why.
    Unknown,
}

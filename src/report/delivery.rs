//! What a merge does through an object that reaches all of its clusters at once.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Action, Change, Verb};

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Only those that the merge causes.
    pub actions: Vec<Action>,
    /// For a Policy: whether it changes objects on any of these clusters, or only reports on them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remediation_action: Option<Remediation>,
    /// The objects that a Policy is going to write, because they are new, changed or newly enforced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub enforces: Vec<String>,
    pub changes: Vec<Change>,
    pub deletions: Vec<Deletion>,
    /// Whether it deploys manifests that mwrs did not read, so that more may be deleted.
    pub has_unread_source: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// How many clusters it has before or after, whichever is more.
    #[serde(skip)]
    pub size: usize,
    /// Whether only its Placements change, so that their part of the report tells of it.
    #[serde(skip)]
    pub follows_placement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Remediation {
    Inform,
    Enforce,
}

/// An object that is deleted from clusters.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Deletion {
    /// `PersistentVolumeClaim till/receipts`, or words where the objects are not known.
    pub subject: String,
    pub because: String,
    /// False if it depends on something that mwrs cannot see.
    pub certain: bool,
    /// The clusters, or words for those that are not known.
    pub targets: Vec<String>,
    /// Whether it can be a whole application, so that it counts as a cluster losing the delivery.
    #[serde(skip)]
    pub may_be_all: bool,
}

impl Delivery {
    /// `Policy shop/till`.
    pub fn title(&self) -> String {
        match self.namespace.as_str() {
            "" => format!("{} {}", self.kind, self.name),
            namespace => format!("{} {namespace}/{}", self.kind, self.name),
        }
    }

    pub fn removals(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|it| it.action == Verb::Delete)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|it| it.action != Verb::Delete)
    }

    pub fn deletes_nothing(&self) -> bool {
        self.removals().next().is_none() && self.deletions.is_empty()
    }
}

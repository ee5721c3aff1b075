//! One write by a controller.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::{Revision, Verb, Workload};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub action: Verb,
    /// Null where only the number is certain.
    pub target: Option<String>,
    /// In a delivery: words for clusters that are not known, in place of a target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub among: Option<Box<str>>,
    /// Karmada: the kind that the Work holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<&'static str>,
    /// Karmada: the replicas that the cluster gets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<i64>,
    /// Cluster API: the version that is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Gardener: the target is one of these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub any_of: Option<Arc<[String]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<Workload>,
    /// In `diff`: false if the controller would do it without the merge too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caused_by_merge: Option<bool>,
    #[serde(skip)]
    pub revision: Option<Revision>,
    /// The decision group of its target, until a wave takes it over.
    #[serde(skip)]
    pub group: Option<Box<super::Group>>,
}

impl Action {
    pub fn new(action: Verb, target: impl Into<String>) -> Self {
        Self {
            target: Some(target.into()),
            ..Self::unnamed(action)
        }
    }

    pub fn unnamed(action: Verb) -> Self {
        Self {
            action,
            target: None,
            among: None,
            object: None,
            replicas: None,
            version: None,
            any_of: None,
            cause: None,
            workload: None,
            caused_by_merge: None,
            revision: None,
            group: None,
        }
    }

    pub fn because(mut self, cause: impl Into<String>) -> Self {
        self.cause = Some(cause.into());
        self
    }

    /// Deletions first, then by name.
    pub fn order(&self, other: &Self) -> Ordering {
        (self.action, &self.target, self.object).cmp(&(other.action, &other.target, other.object))
    }
}

/// How many targets the actions touch. One without a name counts as a target of its own.
pub fn reach<'a>(actions: impl IntoIterator<Item = &'a Action>) -> usize {
    let (named, unnamed): (Vec<_>, Vec<_>) = actions
        .into_iter()
        .map(|a| &a.target)
        .partition(|t| t.is_some());
    named.into_iter().collect::<BTreeSet<_>>().len() + unnamed.len()
}

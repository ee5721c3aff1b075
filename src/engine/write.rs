//! What a controller writes.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher as _};
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use super::TargetId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Delete,
    Create,
    Update,
}

/// What becomes of the workload when its target is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Workload {
    Deleted,
    PartlyOrphaned,
    Orphaned,
}

/// A digest of some content. Two writes to one target are the same write only if theirs agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(u64);

impl Revision {
    pub fn of(content: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// Whom a write is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    One(TargetId),
    /// The controller picks in no fixed order.
    AnyOf(Rc<[TargetId]>),
    /// A target whose name is not known before it exists.
    Unnamed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write<Cause> {
    pub verb: Verb,
    pub subject: Subject,
    pub cause: Cause,
    /// What is written. A deletion has none.
    pub revision: Option<Revision>,
    /// False if it leaves the target with nothing to do, as a change of labels does.
    pub is_answered: bool,
    /// Whom a run hands it to, where the subject leaves that open. A target that does not exist
    /// yet gets the next free index, after those that have names.
    pub assumed: Option<TargetId>,
}

impl<Cause> Write<Cause> {
    /// A create or an update.
    pub fn put(verb: Verb, subject: impl Into<Subject>, cause: Cause, revision: Revision) -> Self {
        Self {
            verb,
            subject: subject.into(),
            cause,
            revision: Some(revision),
            is_answered: true,
            assumed: None,
        }
    }

    pub fn delete(subject: impl Into<Subject>, cause: Cause) -> Self {
        Self {
            verb: Verb::Delete,
            subject: subject.into(),
            cause,
            revision: None,
            is_answered: true,
            assumed: None,
        }
    }

    pub fn assuming(self, target: TargetId) -> Self {
        Self {
            assumed: Some(target),
            ..self
        }
    }

    /// The target that answers it in a run.
    pub fn recipient(&self) -> Option<TargetId> {
        self.target().or(self.assumed)
    }

    /// `None` where only the number of targets is certain.
    pub fn target(&self) -> Option<TargetId> {
        match self.subject {
            Subject::One(target) => Some(target),
            Subject::AnyOf(_) | Subject::Unnamed => None,
        }
    }
}

/// All that the passes write until they stop, with no target reporting back.
#[derive(Clone, Debug)]
pub struct Wave<Cause> {
    pub writes: Vec<Write<Cause>>,
    /// Whether they also change the controller's own records, which lets the rollout move on.
    pub has_bookkeeping: bool,
    /// Whether they go on repeating these writes for ever.
    pub never_settles: bool,
}

impl<Cause> Wave<Cause> {
    pub fn of(writes: Vec<Write<Cause>>) -> Self {
        Self {
            writes,
            has_bookkeeping: false,
            never_settles: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.writes.is_empty() && !self.has_bookkeeping
    }
}

impl From<TargetId> for Subject {
    fn from(target: TargetId) -> Self {
        Self::One(target)
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Delete => "delete",
            Self::Create => "create",
            Self::Update => "update",
        })
    }
}

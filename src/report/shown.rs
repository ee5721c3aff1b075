//! Which report an approval is for: what had been shown by the time that it was given.

use std::collections::HashSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// More would crowd the report out of its comment. The first key stands for the whole list, however long it is.
const MOST_KEYS: usize = 400;

/// Keys that were first published together.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Shown {
    pub keys: Vec<String>,
    /// When they were published. Whoever publishes the report adds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct History {
    /// What `--shown` takes next time: the keys of this report, each with the time since which it has been shown.
    pub shown: Vec<Shown>,
    /// Whether anything had been shown before `--approved-at`.
    pub approves: bool,
}

impl Shown {
    pub fn before(earlier: &[Self], approved_at: Option<Timestamp>) -> Vec<String> {
        let was_seen = |it: &&Self| it.at.zip(approved_at).is_some_and(|(at, then)| at < then);
        let seen = earlier.iter().filter(was_seen);
        seen.flat_map(|it| it.keys.clone()).collect()
    }

    /// A key that this report lacks is forgotten, so that it needs a new approval if it returns.
    pub fn next(mut earlier: Vec<Self>, keys: &[String]) -> Vec<Self> {
        let keys = || keys.iter().take(MOST_KEYS);
        let mut unseen: HashSet<&String> = keys().collect();
        for it in &mut earlier {
            it.keys.retain(|key| unseen.remove(key));
        }
        let keys = keys().filter(|key| unseen.contains(key)).cloned().collect();
        earlier.push(Self { keys, at: None });
        earlier.retain(|it| !it.keys.is_empty());
        earlier
    }
}

//! Which version of a rollout each target has.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::words;

/// A distinct template.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Version {
    /// What tells it from the others: an image, or else a short digest.
    pub name: String,
    /// Whether it is the one that is being rolled out.
    pub current: bool,
    /// Those to which the hub has given it.
    pub targets: Vec<String>,
    /// Those of them that have failed with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    /// Those that the hub cannot reach, so that they may still run an earlier one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offline: Vec<String>,
    /// Those whose agent has not reported on it yet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<String>,
}

impl Version {
    /// The earlier one that works on the most targets.
    pub fn to_return_to(all: &[Self]) -> Option<&Self> {
        let earlier = all.iter().filter(|it| !it.current);
        earlier.rev().max_by_key(|it| {
            let working = it.targets.len().saturating_sub(it.failed.len());
            (working > 0, working.saturating_sub(it.offline.len()))
        })
    }

    /// `web:5.4.0 on 6 clusters, 3 failed; web:5.3.0 on 104; web:5.2.7 on 10, offline`.
    pub fn describe(all: &[Self], noun: &str, most: usize) -> String {
        let one = |(at, version): (usize, &Self)| {
            let count = match version.targets.len() {
                0 => format!("no {noun} yet"),
                count if at == 0 => words::count(count, noun),
                count => count.to_string(),
            };
            format!("{} on {count}{}", version.name, Troubles(version))
        };
        let mut parts = Vec::from_iter(all.iter().take(most).enumerate().map(one));
        let rest = all.len() - parts.len();
        parts.extend((rest > 0).then(|| format!("and {rest} more")));
        parts.join("; ")
    }
}

struct Troubles<'v>(&'v Version);

impl fmt::Display for Troubles<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(version) = self;
        for (some, word) in [
            (&version.failed, "failed"),
            (&version.offline, "offline"),
            (&version.unconfirmed, "not confirmed"),
        ] {
            match some.len() {
                0 => {}
                count if count == version.targets.len() => write!(f, ", {word}")?,
                count => write!(f, ", {count} {word}")?,
            }
        }
        Ok(())
    }
}

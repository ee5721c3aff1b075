//! Everything that differs between OCM releases, and how a hub's release is told.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use super::kinds;
use crate::controllers::{Context, ReleaseFlag};
use crate::k8s::Store;
use crate::k8s::schema::Version;
use crate::report::{Model, ModelSource};

/// The name for `--controller`, under which a snapshot records the release too.
pub const CONTROLLER: &str = "ocm";

pub const FLAG: ReleaseFlag = ReleaseFlag {
    name: "ocm-version",
    help: "The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]",
    parse: |text| {
        Ok(text
            .parse::<Release>()?
            .model(ModelSource::Flag, "--ocm-version says so".into()))
    },
};

/// Brought `feedbackScrapeType`.
pub const FEEDBACK_WATCH: Version = Release::V1_2.version();
/// Brought `jsonPointers` and `jqPathExpressions` under `ignoreFields`.
pub const IGNORE_BY_POINTER: Version = Release::V1_3.version();
/// Brought a Placement's `sortBy` and `scoreRateLimit`.
pub const SORT_BY_SCORE: Version = Release::V1_3.version();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
}

impl Release {
    pub const NEWEST_FIRST: [Self; 4] = [Self::V1_3, Self::V1_2, Self::V1_1, Self::V1_0];
    pub const NEWEST: Self = Self::V1_3;

    /// Otherwise success is `Available`, at any generation.
    pub fn reads_progressing(self) -> bool {
        self >= Self::V1_1
    }

    pub fn needs_current_applied(self) -> bool {
        self >= Self::V1_2
    }

    pub fn deletes_works_of_removed_refs(self) -> bool {
        self >= Self::V1_1
    }

    pub fn copies_labels(self) -> bool {
        self >= Self::V1_1
    }

    /// Otherwise `PlacementRolledOut` is Complete once every cluster has a work.
    pub fn completes_on_success(self) -> bool {
        self >= Self::V1_2
    }

    /// Otherwise a work has its ManifestWorkReplicaSet's name.
    pub fn generates_names(self) -> bool {
        self >= Self::V1_3
    }

    pub const fn version(self) -> Version {
        Version {
            major: 1,
            minor: self as u32,
        }
    }

    fn model(self, source: ModelSource, reason: String) -> Model {
        Model {
            controller: "OCM".into(),
            version: self.to_string(),
            source,
            reason,
        }
    }

    fn of(major: u32, minor: u32) -> Option<Self> {
        match (major, minor) {
            (0, 13..=16) | (1, 0) => Some(Self::V1_0),
            (1, 1) => Some(Self::V1_1),
            (1, 2) => Some(Self::V1_2),
            (1, 3) => Some(Self::V1_3),
            _ => None,
        }
    }
}

fn numbers(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.strip_prefix('v').unwrap_or(version).split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

impl FromStr for Release {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        numbers(text)
            .and_then(|(major, minor)| Self::of(major, minor))
            .ok_or("the releases modelled are 1.0, 1.1, 1.2 and 1.3; 0.13 to 0.16 count as 1.0")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.version().fmt(f)
    }
}

/// What a flag or a snapshot says, else the newest sign on the hub, else the newest release.
pub fn choose(cx: &Context<'_>) -> (Release, Model) {
    let given = cx
        .releases
        .get(CONTROLLER)
        .filter(|model| model.source != ModelSource::Assumed);
    if let Some((release, model)) =
        given.and_then(|model| Some((model.version.parse().ok()?, model)))
    {
        return (release, model.clone());
    }
    // Objects written before an upgrade lag behind the running release.
    match signs(cx.store).max_by_key(|(release, _)| *release) {
        Some((release, reason)) => (release, release.model(ModelSource::Detected, reason)),
        None => {
            let reason = "nothing in the input tells the release, so the newest is taken; --ocm-version sets it";
            (
                Release::NEWEST,
                Release::NEWEST.model(ModelSource::Assumed, reason.into()),
            )
        }
    }
}

fn signs(store: &Store) -> impl Iterator<Item = (Release, String)> {
    let statuses = store.all(&kinds::REPLICA_SET).filter_map(|object| {
        let head: Value = object.decode_head().ok()?;
        let summary = head["status"]["placementSummary"][0]["summary"].as_object()?;
        let keys = [
            ("desiredTotal", Release::V1_2, ""),
            ("applied", Release::V1_1, " but no desiredTotal"),
            ("Applied", Release::V1_0, ""),
        ];
        let (key, release, more) = keys
            .into_iter()
            .find(|(key, ..)| summary.contains_key(*key))?;
        Some((
            release,
            format!("the status of {} has the key {key}{more}", object.id()),
        ))
    });
    let generated = store.all(&kinds::WORK).find(|work| {
        work.label(kinds::OWNER).is_some()
            && work.head.contains("\"generateName\"")
            && work.meta().is_ok_and(|meta| !meta.generate_name.is_empty())
    });
    let generated = generated.map(|work| {
        (
            Release::V1_3,
            format!("the work {} has a generated name", work.id()),
        )
    });
    let images = store.all(&kinds::CLUSTER_MANAGER).filter_map(|manager| {
        let spec: Value = manager.decode_spec().ok()?;
        let (_, tag) = spec["workImagePullSpec"]
            .as_str()?
            .split('@')
            .next()?
            .rsplit_once(':')?;
        let (major, minor) = numbers(tag)?;
        let reason = format!("the ClusterManager's work image has the tag {tag}");
        match Release::of(major, minor) {
            Some(release) => Some((release, reason)),
            None => (major == 1).then(|| {
                (
                    Release::NEWEST,
                    format!("{reason}, which is newer than any release modelled"),
                )
            }),
        }
    });
    statuses.chain(generated).chain(images)
}

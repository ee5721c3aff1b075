//! Everything that differs between OCM releases.

use std::fmt;

use crate::k8s::schema::Version;

/// The name for `--controller`, under which a snapshot records the release too.
pub const CONTROLLER: &str = "ocm";

/// The first release with `feedbackScrapeType`.
pub const FEEDBACK_WATCH: Version = Release::V1_2.version();
/// The first release with `jsonPointers` and `jqPathExpressions` under `ignoreFields`.
pub const IGNORE_BY_POINTER: Version = Release::V1_3.version();
/// The first release with a Placement's `sortBy` and `scoreRateLimit`.
pub const SORT_BY_SCORE: Version = Release::V1_3.version();
/// The first release with `v1beta1` of the add-on kinds, but for AddOnTemplate.
pub const ADD_ONS_V1BETA1: Version = Release::V1_2.version();
/// The first release with `v1beta1` of AddOnTemplate.
pub const TEMPLATE_V1BETA1: Version = Release::V1_4.version();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
}

impl Release {
    /// `release as usize` is a release's position in this list.
    pub const OLDEST_FIRST: [Self; 5] =
        [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V1_4];
    pub const NEWEST: Self = Self::V1_4;
    /// 1.4 only accepts more, so to assume it would pass what most hubs refuse.
    pub const ASSUMED: Self = Self::V1_3;

    /// Before 1.1, success is `Available`, at any generation.
    pub fn reads_progressing(self) -> bool {
        self >= Self::V1_1
    }

    /// Before 1.2, the agent reports Progressing only while every object that has a rule is.
    pub fn progresses_while_any_object_does(self) -> bool {
        self >= Self::V1_2
    }

    /// Whether `ttlSecondsAfterFinished` deletes the works of a ManifestWorkReplicaSet.
    pub fn expires_finished_works(self) -> bool {
        self == Self::V1_1
    }

    pub fn needs_current_applied(self) -> bool {
        self >= Self::V1_2
    }

    pub fn deletes_works_of_removed_refs(self) -> bool {
        self >= Self::V1_1
    }

    pub fn refuses_repeated_manifests(self) -> bool {
        self >= Self::V1_2
    }

    pub fn copies_labels(self) -> bool {
        self >= Self::V1_1
    }

    /// Before 1.2, `PlacementRolledOut` is Complete once every cluster has a work.
    pub fn completes_on_success(self) -> bool {
        self >= Self::V1_2
    }

    /// Before 1.3, a work has its ManifestWorkReplicaSet's name.
    pub fn generates_names(self) -> bool {
        self >= Self::V1_3
    }

    /// Before 1.3, an add-on is created for any cluster that a decision names.
    pub fn installs_only_on_known_clusters(self) -> bool {
        self >= Self::V1_3
    }

    /// Before 1.4, a work names its owner only in a label, which a long name or a dot defeats.
    pub fn hashes_owner(self) -> bool {
        self >= Self::V1_4
    }

    pub const fn version(self) -> Version {
        Version {
            major: 1,
            minor: self as u32,
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.version().fmt(f)
    }
}

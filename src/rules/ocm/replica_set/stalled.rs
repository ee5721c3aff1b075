//! A stall on single clusters, and what such a cluster does to the others.

use crate::engine::TargetStatus;
use crate::projects::ocm::replica_set::engine::{ClusterState, RefId};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet, ref_path};
use crate::report::{Finding, Rule, Target};
use crate::rules::ocm::evidence::{few, with_evidence};

pub const RESTORE: &str =
    "Restore the cluster or its klusterlet; the rollout then continues automatically.";

pub struct Stalled<'s, 'a> {
    pub rollout: &'s LoadedReplicaSet<'a>,
    pub state: &'s Assessment<'s>,
    /// The stall's clusters as the report shows them.
    pub about: &'s [Target],
    /// The same clusters as the engine has them.
    pub rows: Vec<&'s ClusterState>,
}

impl Stalled<'_, '_> {
    /// Whether any of the clusters keeps a queued cluster waiting.
    fn holds_others(&self) -> bool {
        self.rollout.staged().any(|(id, _)| {
            let is_own = |row: &ClusterState| row.detail.reference == Some(id);
            let (mut rows, mut all) = (self.rows.iter(), self.state.targets.iter());
            rows.any(|row| is_own(row) && row.status == TargetStatus::ToApply)
                && all.any(|row| is_own(row) && row.is_queued())
        })
    }

    /// Adds the clusters, and says what one that sits in ToApply does to the others.
    pub fn blocking(&self, mut finding: Finding) -> Finding {
        if self.holds_others() {
            finding.message += " Such a cluster stays ToApply: it keeps its maxConcurrency slot, never times out and never counts as a failure.";
            finding.fix = format!(
                "{} Raising maxFailures does not help: a ToApply cluster still keeps its maxConcurrency slot.",
                finding.fix
            )
            .into();
        }
        let reference = self.rows.first().and_then(|row| row.detail.reference);
        let path = ref_path(reference.unwrap_or(RefId(0)));
        with_evidence(finding, self.about).at(&self.rollout.set.object, path)
    }

    /// The finding for terminating works that their agents are not letting go.
    pub fn undeletable(&self, rule: &Rule, why: &str) -> Finding {
        let few = few(self.about);
        let message = format!("The ManifestWork on {few} cannot be deleted, because {why}.");
        with_evidence(rule.warning(message, RESTORE), self.about)
            .at(&self.rollout.set.object, "spec.placementRefs")
    }
}

//! `unknown-field` and `invalid-value`: what the schema says of a spec.

use super::{Assessment, ref_path};
use crate::controller::admission::is_latent;
use crate::k8s::schema::{Consequence, Issue};
use crate::projects::ocm::replica_set::engine::Obstacle;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::Finding;
use crate::rules::common::admission::{finding, findings};

/// The bad value that an obstacle comes of, if the ManifestWorkReplicaSet has one.
pub fn behind<'r>(rollout: &'r LoadedReplicaSet<'_>, obstacle: &Obstacle) -> Option<&'r Issue> {
    let spec = &rollout.set.spec;
    let mut bad_values = spec
        .issues
        .iter()
        .filter(|issue| issue.fault.consequence().is_some() && !is_latent(spec, issue));
    match obstacle {
        Obstacle::ControllerDown => {
            bad_values.find(|issue| issue.fault.consequence() == Some(Consequence::StopsController))
        }
        Obstacle::NoRefs => {
            bad_values.find(|issue| issue.path.is_within(&"spec.placementRefs".into()))
        }
        Obstacle::RefSkipped(id) => {
            let kind = ref_path(*id).join("rolloutStrategy.type");
            let settings = ["maxFailures", "progressDeadline", "maxConcurrency"]
                .map(|key| rollout.setting(*id, key));
            bad_values.find(|issue| issue.path == kind || settings.contains(&issue.path))
        }
        _ => None,
    }
}

pub fn of_issue(rollout: &LoadedReplicaSet<'_>, issue: &Issue) -> Finding {
    finding(&rollout.set.object, &rollout.set.spec, issue)
}

/// Those that no stall has told of.
pub fn invalid_values(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let told: Vec<&Issue> = state
        .stalls
        .iter()
        .filter_map(|stall| behind(rollout, &stall.kind))
        .collect();
    let is_untold = |issue: &Issue| !told.iter().any(|told| std::ptr::eq(*told, issue));
    findings(&rollout.set.object, &rollout.set.spec, |issue| {
        issue.fault.consequence().is_some() && is_untold(issue)
    })
}

pub fn unknown_fields(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    findings(&rollout.set.object, &rollout.set.spec, |issue| {
        issue.fault.consequence().is_none()
    })
}

//! Values that the API server rejects, or that the controller cannot read.

use crate::controller::admission::is_latent;
use crate::k8s::schema::{Consequence, Issue};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::replica_set::engine::{Obstacle, RefId};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet, ref_path};
use crate::report::{Code, Finding};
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

/// The bad values that no stall has told of.
pub fn untold(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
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

pub fn controller_down(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let culprit = rollout.inventory.stopped_by.unwrap_or(&rollout.set.object);
    let message = format!(
        "{} has a minSuccessTime that is not a duration, which stops the controller for every rollout on the hub.",
        culprit.title()
    );
    let fix = "Correct minSuccessTime in that object. The units are h, m and s.";
    Finding::error(Code::INVALID_VALUE, message, fix).at(culprit, "spec.placementRefs")
}

pub fn no_refs(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let message = "spec.placementRefs is empty: the API server rejects the object.";
    let fix = "Add a Placement to spec.placementRefs.";
    Finding::error(Code::INVALID_VALUE, message, fix).at(&rollout.set.object, "spec.placementRefs")
}

pub fn ref_skipped(rollout: &LoadedReplicaSet<'_>, id: RefId) -> Finding {
    let name = rollout.ref_name(id);
    let selection = rollout.selections[id].as_ref();
    let Some(decision) = selection.and_then(|selection| selection.decisions.bad_index.as_ref())
    else {
        let message = format!(
            "The controller cannot read the rolloutStrategy of placementRef {name}, and skips it."
        );
        let fix = "Correct its type, maxConcurrency, maxFailures or progressDeadline.";
        let finding = Finding::error(Code::INVALID_VALUE, message, fix);
        return finding.at(&rollout.set.object, ref_path(id).key("rolloutStrategy"));
    };
    let message = format!(
        "{} has no numeric group index, so the controller skips placementRef {name}.",
        decision.title()
    );
    let fix = format!("Set its label {} to a number.", kinds::GROUP_INDEX);
    Finding::error(Code::INVALID_VALUE, message, fix).at(decision, "metadata.labels")
}

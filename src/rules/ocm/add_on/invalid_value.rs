//! Values that the hub stores, and that then stop an add-on.

use crate::k8s::schema::{Consequence, Issue};
use crate::projects::ocm::add_on::api::management::ENTRIES;
use crate::projects::ocm::add_on::engine::{EntryId, Obstacle};
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::projects::ocm::api::kinds::GROUP_INDEX;
use crate::report::{Code, Finding};
use crate::rules::common::admission;

/// The bad value that is the whole reason for a stall.
fn issue_behind<'r>(rollout: &'r LoadedAddOn<'_>, obstacle: &Obstacle) -> Option<&'r Issue> {
    let (consequence, within) = match obstacle {
        Obstacle::ManagerDown => (Consequence::StopsAddOnManager, ENTRIES.into()),
        Obstacle::BadStrategy(id) => {
            let block = rollout.engine.setup.entries[*id].strategy.kind.block();
            let path = rollout.entry(*id).path.key("rolloutStrategy");
            (Consequence::HaltsAddOn, path.key(block))
        }
        _ => return None,
    };
    let mut issues = rollout.management.spec.issues.iter();
    issues.find(|it| it.fault.consequence() == Some(consequence) && it.path.is_within(&within))
}

/// The schema's own finding says more than a stall's can.
pub fn behind(rollout: &LoadedAddOn<'_>, obstacle: &Obstacle) -> Option<Finding> {
    let (management, issue) = (&rollout.management, issue_behind(rollout, obstacle)?);
    Some(admission::finding(
        &management.object,
        &management.spec,
        issue,
    ))
}

/// The bad values that no stall has reported.
pub fn others(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let told = (state.stalls.iter()).filter_map(|it| issue_behind(rollout, &it.kind));
    let told = Vec::from_iter(told.map(|issue| &issue.path));
    let management = &rollout.management;
    admission::findings(&management.object, &management.spec, |it| {
        !told.contains(&&it.path)
    })
}

pub fn manager_down(rollout: &LoadedAddOn<'_>) -> Finding {
    let culprit = rollout.inventory.stopped_by();
    let culprit = culprit.unwrap_or(&rollout.management.object);
    let message = format!(
        "{} has a minSuccessTime that is not a duration, which stops the add-on manager for every add-on on the hub.",
        culprit.title()
    );
    let fix = "Correct minSuccessTime in that object, through the v1alpha1 API. The units are h, m and s.";
    Finding::error(Code::INVALID_VALUE, message, fix).at(culprit, ENTRIES)
}

pub fn bad_strategy(rollout: &LoadedAddOn<'_>, id: EntryId) -> Finding {
    let entry = rollout.entry(id);
    let message = format!(
        "The hub cannot use the rolloutStrategy for Placement {}, so no cluster gets new configs.",
        entry.id()
    );
    let fix = "Check its type and its numbers. With no maxConcurrency, check the Placement's clustersPerDecisionGroup too.";
    rollout.at(
        Finding::error(Code::INVALID_VALUE, message, fix),
        entry.path.key("rolloutStrategy"),
    )
}

pub fn bad_index(rollout: &LoadedAddOn<'_>, id: EntryId) -> Finding {
    let entry = rollout.entry(id);
    let message = format!(
        "A PlacementDecision of {} has no number in its label {GROUP_INDEX}, so no cluster gets new configs, from any Placement.",
        entry.id()
    );
    let fix = "Number the groups from 0, with no gap.";
    rollout.at(
        Finding::error(Code::INVALID_VALUE, message, fix),
        &entry.path,
    )
}

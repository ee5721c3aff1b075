//! The findings on OCM's Placements and on what uses them.

mod decision_shuffle;
mod generator_finds_nothing;
mod input_incomplete;
mod invalid_value;
mod no_unreachable_toleration;
mod placement_empty;
mod regrouping_deletes;
mod regrouping_deploys;
mod scheduling_not_disabled;

use std::sync::Arc;

pub use self::input_incomplete::unknown_selection;
use crate::controller::{Context, Review};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::projects::ocm::add_on;
use crate::projects::ocm::api::kinds::PLACEMENT;
use crate::projects::ocm::consumers::changes::{self, Moves, Outcome};
use crate::projects::ocm::consumers::wording;
use crate::projects::ocm::hub::Hub;
use crate::projects::ocm::placement::{Placement, overview};
use crate::report::{self, Finding, PlacementChange, RuleSet, Severity};
use crate::rules::common::admission;

pub const RULES: RuleSet = RuleSet {
    title: "OCM: the Placements",
    terms: "",
    rules: &[
        placement_empty::RULE,
        decision_shuffle::RULE,
        regrouping_deletes::RULE,
        regrouping_deploys::RULE,
        generator_finds_nothing::RULE,
        scheduling_not_disabled::RULE,
        no_unreachable_toleration::RULE,
    ],
};

/// For `mwrs placement`: each Placement in scope evaluated afresh, and what is wrong with them.
pub fn overview(cx: &Context<'_>) -> Result<(Vec<report::Placement>, Vec<Finding>), Problem> {
    let hub = Hub::new(*cx, add_on::AS_CONSUMER);
    let (mut overviews, mut findings) = (Vec::new(), Vec::new());
    for object in cx.in_scope(&PLACEMENT) {
        let placement = hub.placements.read(object)?;
        let mut overview = overview::of(&hub.placements, &placement)?;
        overview.consumers = wording::all(&hub.consumers, object);
        (overview.notes).extend(wording::caveat(&hub.consumers, overview.consumers.len()));
        let is_known = overview.unknown.is_empty();
        if !is_known {
            findings.push(unknown_selection(object, &overview.unknown));
        }
        findings.extend(of_spec(&hub, &placement)?);
        if is_known && overview.groups.iter().all(|it| it.clusters.is_empty()) {
            findings.extend(placement_empty::finding(&placement, &hub.consumers));
        }
        overviews.push(overview);
    }
    Ok((overviews, findings))
}

/// How the clusters of each Placement differ between two hubs, and where that is not known.
pub fn changes<'a>(
    before: &Hub<'a>,
    hub: &Hub<'a>,
) -> Result<(Vec<PlacementChange>, Vec<Finding>), Problem> {
    let (mut changes, mut findings) = (Vec::new(), Vec::new());
    for (placement, outcome) in changes::between(&before.consumers, &hub.consumers)? {
        match outcome {
            Outcome::Unknown(why) => findings.push(unknown_selection(&placement, &why)),
            Outcome::Moves(moves) => {
                findings.extend(of_moves(hub, &placement, &moves)?);
                changes.push(moves.change);
            }
        }
    }
    Ok((changes, findings))
}

/// The findings on a Placement that people wrote.
pub fn review(hub: &Hub<'_>, object: &Arc<Object>) -> Result<Review, Problem> {
    let placement = hub.placements.read(object)?;
    let (mut findings, unreadable) = (of_spec(hub, &placement)?, placement.unreadable());
    let has_error = findings.iter().any(|it| it.severity == Severity::Error);
    // A ManifestWorkReplicaSet reports its own empty Placement.
    if !has_error && unreadable.is_none() && !hub.consumers.has_replica_set(object) {
        let layout = hub.placements.layout(&object.key());
        if layout.is_some_and(|it| it.clusters().next().is_none()) {
            findings.extend(placement_empty::finding(&placement, &hub.consumers));
        }
    }
    Ok(Review {
        findings,
        unreadable,
    })
}

/// The findings that do not depend on the clusters.
fn of_spec(hub: &Hub<'_>, placement: &Placement) -> Result<Vec<Finding>, Problem> {
    let mut found = admission::findings(&placement.object, &placement.conformed, |_| true);
    found.extend(invalid_value::findings(placement)?);
    found.extend(scheduling_not_disabled::finding(placement, hub));
    found.extend(no_unreachable_toleration::finding(
        placement,
        &hub.consumers,
    ));
    Ok(found)
}

fn of_moves(hub: &Hub<'_>, object: &Arc<Object>, moves: &Moves) -> Result<Vec<Finding>, Problem> {
    let impacts = || moves.impacts.iter();
    let frozen = impacts().filter(|it| it.is_frozen_in_place);
    let mut found = Vec::from_iter(frozen.map(|it| generator_finds_nothing::finding(object, it)));
    found.extend(impacts().filter_map(|it| regrouping_deletes::finding(object, it)));
    found.extend(impacts().filter_map(|it| regrouping_deploys::finding(object, it)));
    found.extend(decision_shuffle::finding(object, moves));
    // The review of an edited Placement, or its ManifestWorkReplicaSet, reports that it is empty.
    let is_edited = hub.cx.store.edits.of_object(object).next().is_some();
    if moves.is_emptied && !is_edited && !hub.consumers.has_replica_set(object) {
        let placement = hub.placements.read(object)?;
        found.extend(placement_empty::finding(&placement, &hub.consumers));
    }
    Ok(found)
}

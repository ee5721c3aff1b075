//! The clusters that a merge moves into or out of each Placement, and what its consumers do then.

use std::collections::HashSet;
use std::sync::Arc;

use super::impact::{Comparison, Impact};
use super::index::Consumers;
use super::wording;
use crate::controller::Risk;
use crate::k8s::{Edit, Edits, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::placement::{Decisions, Placements, drift};
use crate::report::{PlacementChange, PlacementGroup, SideEffect};

const NOT_IN_BASE: &str = "the base does not show which clusters it selects now";

/// What a merge does to one Placement.
pub enum Outcome {
    Moves(Box<Moves>),
    /// The reasons why its clusters are not known, before the merge or after it.
    Unknown(Vec<String>),
}

pub struct Moves {
    pub change: PlacementChange,
    pub impacts: Vec<Impact>,
    /// Whether the scheduler is going to take away the last cluster.
    pub is_emptied: bool,
    /// The clusters that go from one PlacementDecision to another, perhaps within their group.
    moved: Vec<String>,
}

impl Moves {
    /// The clusters that may briefly be in no PlacementDecision, and the consumer that suffers most.
    pub fn shuffle_risk(&self) -> Option<(Risk, &Impact)> {
        let (impacts, moved) = (self.impacts.iter(), self.moved.iter());
        let exposed = impacts.filter(|it| moved.clone().any(|name| it.is_exposed_to_move_of(name)));
        let exposed = Vec::from_iter(exposed);
        let worst = exposed.iter().rev().max_by_key(|it| it.fate.harm())?;
        let at_risk = moved.filter(|name| exposed.iter().any(|it| it.is_exposed_to_move_of(name)));
        Some((Risk::new(SideEffect::MayDelete, at_risk), worst))
    }
}

/// A Placement that stays as it is has no outcome.
pub fn between<'a>(
    before: &Consumers<'a>,
    after: &Consumers<'a>,
) -> Result<Vec<(Arc<Object>, Outcome)>, Problem> {
    let cx = after.placements.cx;
    let edits = cx.store.edits.since(&before.placements.store.edits);
    let mut outcomes = Vec::new();
    let removed = edits
        .of_kind(&kinds::PLACEMENT)
        .filter_map(|edit| match edit {
            Edit::Removed(object) if cx.scope.covers_namespace(object) => Some(object),
            _ => None,
        });
    let kept = exposed(&after.placements, &edits).into_iter();
    for (object, is_removed) in kept
        .map(|it| (it, false))
        .chain(removed.map(|it| (it, true)))
    {
        let outcome = of_placement(before, after, object, is_removed)?;
        outcomes.extend(outcome.map(|it| (object.clone(), it)));
    }
    Ok(outcomes)
}

/// The Placements in scope that any of the edits can bear on.
pub(super) fn exposed<'a>(after: &Placements<'a>, edits: &Edits) -> Vec<&'a Arc<Object>> {
    let shared = [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::SCORE];
    let affects_all = !edits.of_any([], &shared).is_empty();
    let local = edits.of_any([], &[&kinds::BINDING, &kinds::DECISION]);
    let namespaces: HashSet<&String> = local.iter().map(|it| &it.object().namespace).collect();
    let is_exposed = |object: &&Arc<Object>| {
        let is_edited = || edits.of_object(object).next().is_some();
        after.cx.scope.covers_namespace(object)
            && (affects_all || namespaces.contains(&object.namespace) || is_edited())
    };
    let all = after.store.all(&kinds::PLACEMENT);
    all.filter(is_exposed).collect()
}

/// Returns `None` if neither a cluster nor a consumer is affected.
fn of_placement<'a>(
    before: &Consumers<'a>,
    after: &Consumers<'a>,
    placement: &Object,
    is_removed: bool,
) -> Result<Option<Outcome>, Problem> {
    let new = match is_removed {
        true => None,
        false => (after.placements).selection(&placement.namespace, &placement.name)?,
    };
    let unknown = |why| {
        // A rollout reports the gap itself, as long as it has the Placement.
        let users = after.of(placement);
        let has_only_rollouts = !users.is_empty() && users.iter().all(|it| it.fate.is_of_rollout());
        Ok((is_removed || !has_only_rollouts).then_some(Outcome::Unknown(why)))
    };
    let old = earlier_groups(&before.placements, placement)?;
    if let Some(new) = new.as_ref().filter(|it| !it.unknown.is_empty()) {
        return unknown(new.unknown.clone());
    }
    let Some(old) = old else {
        return unknown(vec![NOT_IN_BASE.into()]);
    };
    let groups = new.as_ref().map(|it| it.decisions.all_groups());
    let mut change = drift::between(placement, &old, &groups.unwrap_or_default());
    change.removed = is_removed;
    if change.is_empty() && !is_removed {
        return Ok(None);
    }
    let moved = new.as_ref().map(|it| it.moved.clone()).unwrap_or_default();
    let comparison = Comparison {
        before,
        after,
        placement,
        change: &change,
        moved: &moved,
    };
    let impacts = comparison.impacts();
    let frozen = impacts.iter().filter(|it| it.is_frozen_in_place);
    change.frozen = frozen.map(|it| it.consumer.title()).collect();
    if change.is_empty() && change.frozen.is_empty() {
        return Ok(None);
    }
    let rerouted = impacts
        .iter()
        .flat_map(|it| it.gained.iter().chain(&it.dropped));
    change.rerouted = rerouted.cloned().collect();
    change.consumers = wording::affected(&impacts, placement, &change);
    change.notes.extend(wording::caveat(after, impacts.len()));
    let selects_none = new.is_some_and(|it| it.decisions.reported == 0 && it.computed.is_some());
    Ok(Some(Outcome::Moves(Box::new(Moves {
        is_emptied: selects_none && !change.left.is_empty(),
        change,
        impacts,
        moved,
    }))))
}

/// Returns `None` if the base does not tell.
fn earlier_groups(
    before: &Placements<'_>,
    placement: &Object,
) -> Result<Option<Vec<PlacementGroup>>, Problem> {
    let store = before.store;
    if let Some(old) = before.selection(&placement.namespace, &placement.name)? {
        return Ok(old.unknown.is_empty().then(|| old.decisions.all_groups()));
    }
    let is_new = store.is_loaded(&kinds::PLACEMENT) || store.is_loaded(&kinds::DECISION);
    let stored = Decisions::stored(store, placement)?.map(|stored| stored.all_groups());
    Ok(stored.or(is_new.then(Vec::new)))
}

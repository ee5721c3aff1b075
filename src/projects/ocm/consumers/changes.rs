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
    /// The ApplicationSets that stop although no cluster leaves. Where one leaves, the
    /// consumer's own line in the report tells of the stop.
    pub fn frozen(&self) -> impl Iterator<Item = &Impact> {
        let all = self.impacts.iter();
        all.filter(|it| it.starts_freeze && self.change.left.is_empty())
    }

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
    let cx = after.placements.scheduler.cx;
    let edits = cx.store.edits.since(&before.placements.store.edits);
    let mut outcomes = Vec::new();
    for object in exposed(&after.placements, &edits) {
        outcomes.extend(of_kept(before, after, object)?.map(|it| (object.clone(), it)));
    }
    for edit in edits.of_kind(&kinds::PLACEMENT) {
        if let Edit::Removed(object) = edit
            && cx.scope.covers_namespace(object)
        {
            outcomes.extend(of_removed(before, after, object)?.map(|it| (object.clone(), it)));
        }
    }
    Ok(outcomes)
}

/// The Placements in scope that any of the edits can bear on.
fn exposed<'a>(after: &Placements<'a>, edits: &Edits) -> Vec<&'a Arc<Object>> {
    let shared = [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::SCORE];
    let affects_all = !edits.of_any([], &shared).is_empty();
    let local = edits.of_any([], &[&kinds::BINDING, &kinds::DECISION]);
    let namespaces: HashSet<&String> = local.iter().map(|it| &it.object().namespace).collect();
    let is_exposed = |object: &&Arc<Object>| {
        let is_edited = || edits.of_object(object).next().is_some();
        after.scheduler.cx.scope.covers_namespace(object)
            && (affects_all || namespaces.contains(&object.namespace) || is_edited())
    };
    let all = after.store.all(&kinds::PLACEMENT);
    all.filter(is_exposed).collect()
}

fn of_kept<'a>(
    before: &Consumers<'a>,
    after: &Consumers<'a>,
    placement: &Object,
) -> Result<Option<Outcome>, Problem> {
    let Some(new) = (after.placements).selection(&placement.namespace, &placement.name)? else {
        return Ok(None);
    };
    let why = match (
        earlier_groups(&before.placements, placement)?,
        new.unknown.is_empty(),
    ) {
        (Some(old), true) => {
            let change = drift::between(placement, &old, &new.decisions.all_groups());
            let moves = Moves {
                is_emptied: !change.left.is_empty()
                    && new.decisions.reported == 0
                    && new.computed.is_some(),
                moved: new.moved.clone(),
                impacts: Vec::new(),
                change,
            };
            return Ok(with_consumers(before, after, placement, moves));
        }
        (_, false) => new.unknown.clone(),
        (None, _) => vec![NOT_IN_BASE.into()],
    };
    // A rollout reports the gap itself.
    let users = after.of(placement);
    let has_only_rollouts = !users.is_empty() && users.iter().all(|it| it.fate.is_of_rollout());
    Ok((!has_only_rollouts).then_some(Outcome::Unknown(why)))
}

fn of_removed<'a>(
    before: &Consumers<'a>,
    after: &Consumers<'a>,
    placement: &Object,
) -> Result<Option<Outcome>, Problem> {
    let Some(old) = earlier_groups(&before.placements, placement)? else {
        return Ok(Some(Outcome::Unknown(vec![NOT_IN_BASE.into()])));
    };
    let mut change = drift::between(placement, &old, &[]);
    change.removed = true;
    let moves = Moves {
        change,
        impacts: Vec::new(),
        is_emptied: false,
        moved: Vec::new(),
    };
    Ok(with_consumers(before, after, placement, moves))
}

/// Adds what the consumers do. Returns `None` if neither a cluster nor a consumer is affected.
fn with_consumers<'a>(
    before: &Consumers<'a>,
    after: &Consumers<'a>,
    placement: &Object,
    mut moves: Moves,
) -> Option<Outcome> {
    if moves.change.is_empty() && !moves.change.removed {
        return None;
    }
    let comparison = Comparison {
        before,
        after,
        placement,
        change: &moves.change,
        moved: &moves.moved,
    };
    moves.impacts = comparison.impacts();
    moves.change.frozen = moves.frozen().map(|it| it.consumer.title()).collect();
    let Moves {
        change, impacts, ..
    } = &mut moves;
    if change.is_empty() && change.frozen.is_empty() {
        return None;
    }
    let rerouted = impacts
        .iter()
        .flat_map(|it| it.gained.iter().chain(&it.dropped));
    change.rerouted = rerouted.cloned().collect();
    change.consumers = wording::affected(impacts, placement, change);
    change.notes.extend(wording::caveat(after, impacts.len()));
    Some(Outcome::Moves(Box::new(moves)))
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

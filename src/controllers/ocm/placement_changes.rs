//! The clusters that a merge moves into or out of each Placement, whoever uses it.

use super::inventory::Inventory;
use super::placement::{Decisions, drift};
use super::{kinds, wording};
use crate::k8s::{Edit, Object};
use crate::problem::Problem;
use crate::report::{Finding, PlacementChange, PlacementGroup};

/// With a finding for each Placement whose clusters are not known, unless a rollout tells of that.
pub fn between(
    before: &Inventory<'_>,
    after: &Inventory<'_>,
) -> Result<(Vec<PlacementChange>, Vec<Finding>), Problem> {
    let edits = after.cx.store.edits.since(&before.cx.store.edits);
    let (mut changes, mut findings) = (Vec::new(), Vec::new());
    let mut selecting = kinds::ALL
        .iter()
        .filter(|kind| **kind != &kinds::REPLICA_SET);
    if !selecting.any(|kind| edits.of_kind(kind).next().is_some()) {
        return Ok((changes, findings));
    }
    let shared = [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::SCORE];
    let affects_all = !edits.of_any([], &shared).is_empty();
    let local = edits.of_any([], &[&kinds::BINDING, &kinds::DECISION]);
    let all = after.cx.store.all(&kinds::PLACEMENT);
    for object in all.filter(|object| after.cx.scope.covers_namespace(object)) {
        let is_near = |edit: &&Edit| edit.object().namespace == object.namespace;
        if !(affects_all || edits.of_object(object).next().is_some() || local.iter().any(is_near)) {
            continue;
        }
        let Some(new) = after.selection(&object.namespace, &object.name)? else {
            continue;
        };
        match (earlier_groups(before, object)?, new.unknown.is_empty()) {
            (Some(old), true) => changes.push(drift::between(object, &old, &new.decisions.groups)),
            _ if after.is_used(object) => {}
            (_, false) => findings.push(wording::unknown_selection(object, &new.unknown)),
            (None, _) => findings.push(unknown_before(object)),
        }
    }
    // A ManifestWorkReplicaSet keeps its works when its Placement goes; other users do not.
    for edit in edits.of_kind(&kinds::PLACEMENT) {
        if let Edit::Removed(object) = edit
            && after.cx.scope.covers_namespace(object)
            && !before.is_used(object)
        {
            match earlier_groups(before, object)? {
                Some(old) => changes.push(drift::between(object, &old, &[])),
                None => findings.push(unknown_before(object)),
            }
        }
    }
    changes.retain(|c| !(c.joined.is_empty() && c.left.is_empty() && c.regrouped.is_empty()));
    Ok((changes, findings))
}

/// `None` if the base does not tell.
fn earlier_groups(
    before: &Inventory<'_>,
    placement: &Object,
) -> Result<Option<Vec<PlacementGroup>>, Problem> {
    let store = before.cx.store;
    if let Some(old) = before.selection(&placement.namespace, &placement.name)? {
        return Ok(old.unknown.is_empty().then(|| old.decisions.groups.clone()));
    }
    let is_new = store.is_loaded(&kinds::PLACEMENT) || store.is_loaded(&kinds::DECISION);
    let stored = Decisions::stored(store, placement)?.map(|stored| stored.groups);
    Ok(stored.or(is_new.then(Vec::new)))
}

fn unknown_before(placement: &Object) -> Finding {
    let why = "the base does not show which it selects today".to_owned();
    wording::unknown_selection(placement, &[why])
}

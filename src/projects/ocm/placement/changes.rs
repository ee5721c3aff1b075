//! The clusters that a merge moves into or out of each Placement, whoever uses it.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Decisions, drift};
use crate::k8s::{Edit, Edits, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::consumers::impacts;
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::replica_set::wording;
use crate::projects::ocm::replica_set::wording::consumers;
use crate::report::{Finding, PlacementChange, PlacementGroup};

/// With a finding for each Placement whose clusters are not known, unless a rollout tells of that.
pub fn between<'a>(
    before: &Inventory<'a>,
    after: &Inventory<'a>,
) -> Result<(Vec<PlacementChange>, Vec<Finding>), Problem> {
    let edits = after.cx.store.edits.since(&before.cx.store.edits);
    let mut comparison = Comparison {
        before,
        after,
        changes: Vec::new(),
        findings: Vec::new(),
    };
    for object in exposed(after, &edits) {
        comparison.of_kept(object)?;
    }
    for edit in edits.of_kind(&kinds::PLACEMENT) {
        if let Edit::Removed(object) = edit
            && after.cx.scope.covers_namespace(object)
        {
            comparison.of_removed(object)?;
        }
    }
    Ok((comparison.changes, comparison.findings))
}

/// The Placements in scope that any of the edits can bear on.
fn exposed<'a>(after: &Inventory<'a>, edits: &Edits) -> Vec<&'a Arc<Object>> {
    let shared = [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::SCORE];
    let affects_all = !edits.of_any([], &shared).is_empty();
    let local = edits.of_any([], &[&kinds::BINDING, &kinds::DECISION]);
    let namespaces: HashSet<&String> = local.iter().map(|it| &it.object().namespace).collect();
    let is_exposed = |object: &&Arc<Object>| {
        let is_edited = || edits.of_object(object).next().is_some();
        after.cx.scope.covers_namespace(object)
            && (affects_all || namespaces.contains(&object.namespace) || is_edited())
    };
    let all = after.cx.store.all(&kinds::PLACEMENT);
    all.filter(is_exposed).collect()
}

struct Comparison<'c, 'a> {
    before: &'c Inventory<'a>,
    after: &'c Inventory<'a>,
    changes: Vec<PlacementChange>,
    findings: Vec<Finding>,
}

impl Comparison<'_, '_> {
    fn of_kept(&mut self, object: &Arc<Object>) -> Result<(), Problem> {
        let Some(new) = self.after.selection(&object.namespace, &object.name)? else {
            return Ok(());
        };
        let gap = match (earlier_groups(self.before, object)?, new.unknown.is_empty()) {
            (Some(old), true) => {
                let change = drift::between(object, &old, &new.decisions.all_groups());
                let is_emptied = !change.left.is_empty() && new.decisions.reported == 0;
                self.add(object, change, &new.moved);
                if is_emptied && new.computed.is_some() && !self.is_reviewed(object) {
                    (self.findings).extend(wording::empty_placement(self.after, object)?);
                }
                return Ok(());
            }
            _ if self.is_told_by_rollout(object) => return Ok(()),
            (_, false) => wording::unknown_selection(object, &new.unknown),
            (None, _) => unknown_before(object),
        };
        self.findings.push(gap);
        Ok(())
    }

    fn of_removed(&mut self, object: &Object) -> Result<(), Problem> {
        match earlier_groups(self.before, object)? {
            Some(old) => {
                let mut change = drift::between(object, &old, &[]);
                change.removed = true;
                self.add(object, change, &[]);
            }
            None => self.findings.push(unknown_before(object)),
        }
        Ok(())
    }

    /// `moved` go from one PlacementDecision to another, perhaps within their group.
    fn add(&mut self, object: &Object, mut change: PlacementChange, moved: &[String]) {
        if change.is_empty() && !change.removed {
            return;
        }
        let impacts = impacts((self.before, self.after), object, &change, moved);
        // Where clusters leave, the consumer's own line tells of this.
        for impact in impacts
            .iter()
            .filter(|it| it.starts_freeze && change.left.is_empty())
        {
            change.frozen.push(impact.consumer.title());
            self.findings.push(consumers::finds_nothing(object, impact));
        }
        if change.is_empty() && change.frozen.is_empty() {
            return;
        }
        let rerouted = impacts
            .iter()
            .flat_map(|it| it.gained.iter().chain(&it.dropped));
        change.rerouted = rerouted.cloned().collect();
        (self.findings).extend(consumers::regrouped_away(object, &impacts));
        (self.findings).extend(consumers::regrouped_into(object, &impacts));
        (self.findings).extend(consumers::shuffled(object, &impacts, moved));
        change.consumers = consumers::affected(&impacts, object, change.left.len());
        (change.notes).extend(consumers::unseen(self.after.cx.store, impacts.len()));
        self.changes.push(change);
    }

    /// Whether its own findings are in the report anyway.
    fn is_reviewed(&self, object: &Object) -> bool {
        let mut edits = self.after.cx.store.edits.of_object(object);
        self.after.has_rollout(object) || edits.next().is_some()
    }

    fn is_told_by_rollout(&self, object: &Object) -> bool {
        let users = self.after.consumers().of(object);
        !users.is_empty() && users.iter().all(|it| it.fate.is_of_rollout())
    }
}

/// `None` if the base does not tell.
fn earlier_groups(
    before: &Inventory<'_>,
    placement: &Object,
) -> Result<Option<Vec<PlacementGroup>>, Problem> {
    let store = before.cx.store;
    if let Some(old) = before.selection(&placement.namespace, &placement.name)? {
        return Ok(old.unknown.is_empty().then(|| old.decisions.all_groups()));
    }
    let is_new = store.is_loaded(&kinds::PLACEMENT) || store.is_loaded(&kinds::DECISION);
    let stored = Decisions::stored(store, placement)?.map(|stored| stored.all_groups());
    Ok(stored.or(is_new.then(Vec::new)))
}

fn unknown_before(placement: &Object) -> Finding {
    let why = "the base does not show which clusters it selects now".to_owned();
    wording::unknown_selection(placement, &[why])
}

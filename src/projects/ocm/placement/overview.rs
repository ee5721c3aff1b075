//! `mwrs placement`: each Placement evaluated afresh, beside its stored decisions.

use std::collections::BTreeSet;

use super::drift;
use super::drift::homes;
use super::{Decisions, Evaluation};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::replica_set::wording;
use crate::report::{Finding, Placement, PlacementGroup};

pub fn placements(inventory: &Inventory<'_>) -> Result<(Vec<Placement>, Vec<Finding>), Problem> {
    let (mut placements, mut findings) = (Vec::new(), Vec::new());
    for object in inventory.cx.in_scope(&kinds::PLACEMENT) {
        let placement = inventory.placement(object)?;
        placement.unreadable().map_or(Ok(()), Err)?;
        let stored =
            Decisions::stored(inventory.cx.store, object)?.map(|stored| stored.all_groups());
        let mut notes = Vec::new();
        let evaluation = if placement.is_unscheduled {
            notes.push(
                "The hub does not schedule this Placement, so these are its stored decisions."
                    .into(),
            );
            let unknown = stored
                .is_none()
                .then(|| "it has no stored decisions".into());
            Evaluation {
                groups: stored.clone(),
                dropped: Vec::new(),
                unknown: Vec::from_iter(unknown),
            }
        } else {
            inventory.scheduler.evaluate(&placement)?
        };
        if !evaluation.unknown.is_empty() {
            findings.push(wording::unknown_selection(object, &evaluation.unknown));
        }
        findings.extend(wording::review_spec(inventory, object)?.findings);
        let mut selected = evaluation.groups.iter().flatten();
        if evaluation.unknown.is_empty() && selected.all(|group| group.clusters.is_empty()) {
            findings.extend(wording::empty_placement(inventory, object)?);
        }
        let consumers = wording::consumers::standing(inventory, object);
        notes.extend(wording::consumers::unseen(
            inventory.cx.store,
            consumers.len(),
        ));
        let is_undecided = inventory.cx.store.is_loaded(&kinds::DECISION);
        let decided = stored.as_deref().or(is_undecided.then_some(&[]));
        let change = (decided.zip(evaluation.groups.as_deref()))
            .map(|(decided, computed)| drift::between(object, decided, computed));
        let both = stored.as_deref().zip(evaluation.groups.as_deref());
        placements.push(Placement {
            namespace: object.namespace.clone(),
            name: object.name.clone(),
            drift: both.map(|(stored, computed)| differences(stored, computed)),
            unknown: evaluation.unknown,
            groups: evaluation.groups.unwrap_or_default(),
            dropped: evaluation.dropped,
            notes,
            consumers,
            change,
        });
    }
    Ok((placements, findings))
}

fn differences(stored: &[PlacementGroup], computed: &[PlacementGroup]) -> Vec<String> {
    let (stored, computed) = (homes(stored), homes(computed));
    let line = |name: &&String| match (stored.get(name), computed.get(name)) {
        (Some(from), Some(to)) => {
            (from != to).then(|| format!("{name} moves from group {from} to {to}"))
        }
        (Some(_), None) => Some(format!("{name} leaves")),
        (None, _) => Some(format!("{name} joins")),
    };
    stored
        .keys()
        .chain(computed.keys())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter_map(line)
        .collect()
}

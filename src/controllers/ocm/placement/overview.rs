//! `mwrs placement`: each Placement evaluated afresh, beside its stored decisions.

use std::collections::{BTreeMap, BTreeSet};

use crate::controllers::Context;
use crate::controllers::ocm::inventory::Inventory;
use crate::controllers::ocm::{findings, kinds, selection};
use crate::problem::Problem;
use crate::report::{Finding, Group, Placement, PlacementGroup};

pub fn placements(cx: &Context<'_>) -> Result<(Vec<Placement>, Vec<Finding>), Problem> {
    let inventory = Inventory::new(*cx);
    let (mut placements, mut findings) = (Vec::new(), Vec::new());
    for object in cx.in_scope(&kinds::PLACEMENT) {
        let stored = selection::stored(cx.store, object)?.map(|stored| stored.groups);
        let mut notes = Vec::new();
        let evaluation = if selection::is_unscheduled(object)? {
            notes.push(
                "The hub does not schedule this Placement, so these are its stored decisions."
                    .into(),
            );
            let unknown = stored
                .is_none()
                .then(|| "it has no stored decisions".into());
            super::Evaluation {
                groups: stored.clone(),
                dropped: Vec::new(),
                unknown: unknown.into_iter().collect(),
            }
        } else {
            super::evaluate(&inventory, object)?
        };
        if !evaluation.unknown.is_empty() {
            findings.push(findings::unknown_selection(object, &evaluation.unknown));
        }
        findings.extend(findings::of_placement(&inventory, object)?);
        placements.push(Placement {
            namespace: object.namespace.clone(),
            name: object.name.clone(),
            drift: stored
                .as_deref()
                .zip(evaluation.groups.as_deref())
                .map(|(stored, computed)| drift(stored, computed)),
            unknown: evaluation.unknown,
            groups: evaluation.groups.unwrap_or_default(),
            dropped: evaluation.dropped,
            notes,
        });
    }
    Ok((placements, findings))
}

fn drift(stored: &[PlacementGroup], computed: &[PlacementGroup]) -> Vec<String> {
    fn homes(groups: &[PlacementGroup]) -> BTreeMap<&String, Group> {
        let key = |group: &PlacementGroup| Group {
            index: group.index,
            name: group.name.clone(),
        };
        groups
            .iter()
            .flat_map(|group| {
                group
                    .clusters
                    .iter()
                    .map(move |cluster| (cluster, key(group)))
            })
            .collect()
    }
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

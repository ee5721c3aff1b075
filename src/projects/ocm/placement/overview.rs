//! `mwrs placement`: a Placement evaluated afresh, beside its stored decisions.

use std::collections::BTreeSet;

use super::cache::Placements;
use super::decisions::Decisions;
use super::drift::{self, group_by_cluster};
use super::scheduler::Evaluation;
use super::spec::Placement;
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::report::{self, PlacementGroup};

const UNSCHEDULED: &str =
    "The hub does not schedule this Placement, so these are its stored decisions.";

/// The list of consumers is left empty, since the scheduler knows nothing of them.
pub fn of(
    placements: &Placements<'_>,
    placement: &Placement,
) -> Result<report::Placement, Problem> {
    let (store, object) = (placements.store, &placement.object);
    placement.unreadable().map_or(Ok(()), Err)?;
    let stored = Decisions::stored(store, object)?.map(|stored| stored.all_groups());
    let evaluation = match placement.is_unscheduled {
        true => Evaluation {
            groups: stored.clone(),
            dropped: Vec::new(),
            unknown: Vec::from_iter(
                stored
                    .is_none()
                    .then(|| "it has no stored decisions".into()),
            ),
        },
        false => placements.explain(placement)?,
    };
    let (stored, computed) = (stored.as_deref(), evaluation.groups.as_deref());
    let decided = stored.or(store.is_loaded(&kinds::DECISION).then_some(&[]));
    Ok(report::Placement {
        namespace: object.namespace.clone(),
        name: object.name.clone(),
        drift: (stored.zip(computed)).map(|(old, new)| differences(old, new)),
        change: (decided.zip(computed)).map(|(old, new)| drift::between(object, old, new)),
        unknown: evaluation.unknown,
        groups: evaluation.groups.unwrap_or_default(),
        dropped: evaluation.dropped,
        notes: Vec::from_iter(placement.is_unscheduled.then(|| UNSCHEDULED.into())),
        consumers: Vec::new(),
    })
}

fn differences(stored: &[PlacementGroup], computed: &[PlacementGroup]) -> Vec<String> {
    let (stored, computed) = (group_by_cluster(stored), group_by_cluster(computed));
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

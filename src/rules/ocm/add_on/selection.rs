//! What the findings about an add-on's Placements have in common.

use std::collections::HashSet;

use crate::projects::ocm::add_on::engine::{Cause, EntryId};
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::projects::ocm::api::kinds::PLACEMENT;
use crate::report::Fix;
use crate::words;

pub fn respelling(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<Fix> {
    let used = HashSet::<_>::from_iter(rollout.management.entries.iter().map(|it| it.id()));
    let wanted = &rollout.entry(id).placement;
    let others = rollout.inventory.cx.store.all(&PLACEMENT);
    let others = Vec::from_iter(others.filter(|it| !used.contains(&it.id())));
    let neighbours = others
        .iter()
        .filter(|it| it.namespace == wanted.namespace());
    let near = words::closest(wanted.name(), neighbours.map(|it| it.name.as_str()));
    let elsewhere = || Some(others.iter().find(|it| it.name == wanted.name())?.id());
    Some(Fix::Respell {
        near: near.map(str::to_owned).or_else(elsewhere)?,
        otherwise: Some("If the name is correct, create that Placement first.".into()),
    })
}

/// A sentence on the uninstalls of the next wave, if it has any, and their clusters.
pub fn uninstalls<'r>(
    rollout: &'r LoadedAddOn<'_>,
    state: &Assessment<'_>,
) -> (String, Vec<&'r String>) {
    let writes = state.step.wave.writes.iter();
    let deleted = writes.filter(|it| it.cause == Cause::Unselected);
    let names = rollout.names_of(deleted.filter_map(|it| it.target()));
    let sentence = match names.len() {
        0 => String::new(),
        count => format!(
            " The add-on is uninstalled from {} at once.",
            words::count(count, "cluster")
        ),
    };
    (sentence, names)
}

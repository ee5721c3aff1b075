//! What an add-on's Placements do to it: uninstalls, overlaps and races.

use std::collections::HashSet;

use super::Assessment;
use crate::controller::Patience;
use crate::engine::TargetId;
use crate::projects::ocm::add_on::engine::{Cause, EntryId, Mode, Presence};
use crate::projects::ocm::add_on::management;
use crate::projects::ocm::add_on::management::ENTRIES;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::add_on::vocabulary::Code as AddOnCode;
use crate::projects::ocm::add_on::{config, load, managed};
use crate::projects::ocm::api::kinds::{GROUP_INDEX, PLACEMENT};
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, Fix, Severity, SideEffect};
use crate::rules::ocm::placement::unknown_selection;
use crate::words;

pub fn unknown(rollout: &LoadedAddOn<'_>, id: EntryId) -> Finding {
    if let Some(selection) = &rollout.selections[id] {
        return unknown_selection(&selection.placement.object, &selection.unknown);
    }
    let entry = rollout.entry(id);
    let message = format!(
        "Placement {} is not in the input, so the add-on's clusters are not known.",
        entry.id()
    );
    let advice = "Add it and its PlacementDecisions, or use the live hub, or `mwrs snapshot -A`.";
    let fix = respelling(rollout, id).unwrap_or(advice.into());
    rollout.at(Finding::incomplete(message, fix), &entry.path)
}

fn respelling(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<Fix> {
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

/// ` The add-on is uninstalled from 3 clusters at once.`, with those clusters.
fn uninstalls<'r>(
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

pub fn missing(rollout: &LoadedAddOn<'_>, id: EntryId, state: &Assessment<'_>) -> Finding {
    let entry = rollout.entry(id);
    let is_certain = load::is_surely_missing(rollout.inventory.cx.store, entry);
    let fact = match is_certain {
        true => "does not exist, so it selects no cluster",
        false => {
            "is not in the input. It may only have been left out; if it does not exist, it selects no cluster"
        }
    };
    let (uninstalls, names) = uninstalls(rollout, state);
    let message = format!(
        "Placement {} {fact}.{uninstalls} Until it exists, no cluster gets new configs, from any Placement.",
        entry.id()
    );
    let fix = respelling(rollout, id)
        .unwrap_or("Create the Placement before the add-on names it.".into());
    let finding = Finding::error(Code::PlacementMissing, message, fix).targets(names);
    rollout.at(
        finding.presumed_if(!is_certain).identified_by(entry.id()),
        entry.path.key("name"),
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
        Finding::error(Code::InvalidValue, message, fix),
        &entry.path,
    )
}

pub fn empty(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Finding {
    let (uninstalls, names) = uninstalls(rollout, state);
    let fix = match rollout.management.entries.first().map(|it| &it.placement) {
        Some(key) => format!(
            "To see why each cluster is left out, run this on the same hub and files: `mwrs placement {} -n {}`",
            key.name(),
            key.namespace()
        ),
        None => "Name a Placement under installStrategy.placements, or set `type: Manual`.".into(),
    };
    let message = format!("No Placement of the add-on selects a cluster.{uninstalls}");
    let finding = Finding::error(Code::PlacementEmpty, message, fix).targets(names);
    rollout.at(finding, ENTRIES)
}

pub fn overlap(rollout: &LoadedAddOn<'_>, id: EntryId, taken: &[TargetId]) -> Finding {
    let (entry, names) = (rollout.entry(id), rollout.names_of(taken.iter().copied()));
    let message = format!(
        "A later Placement also selects {}, and the last one wins. The rollout of Placement {} goes by group, and waits forever at a group that contains such a cluster.",
        words::few(&names),
        entry.id()
    );
    let fix = format!(
        "Change Placement {} so that it leaves those clusters out.",
        entry.id()
    );
    let finding = Finding::warning(Code::OverlappingPlacements, message, fix).targets(names);
    rollout.at(finding, &entry.path)
}

pub fn hazards(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let mut found = Vec::from_iter(ignored(rollout));
    found.extend(hidden(rollout));
    // A race is run as the objects change, which is at the start.
    if state.patience != Patience::RunEnded && rollout.engine.setup.mode == Mode::Running {
        found.extend(
            rollout
                .entry_ids()
                .filter_map(|id| may_uninstall(rollout, id)),
        );
        found.extend(renamed(rollout, state));
    }
    found
}

fn ignored(rollout: &LoadedAddOn<'_>) -> Option<Finding> {
    let management = &rollout.management;
    list(&management.spec.value["installStrategy"]["placements"]).next()?;
    let written =
        (management.object.written_spec()).or_else(|| management.object.decode_spec().ok())?;
    let is_forgotten = written["installStrategy"].get("type").is_none();
    let finding = crate::rules::ocm::strategy::ignored_strategy_block::RULE.finding(
        Severity::error_if(is_forgotten),
        "installStrategy.placements is ignored, because the type is Manual. Nothing is installed, and the add-ons that exist all get the default configs at once.",
        "Set `type: Placements`. The hub then uninstalls the add-on wherever no Placement selects it, so preview the change with `mwrs diff` first.",
    );
    (!management.installs).then(|| rollout.at(finding, ENTRIES))
}

fn hidden(rollout: &LoadedAddOn<'_>) -> Option<Finding> {
    let setup = &rollout.engine.setup;
    let is_known = setup.is_known();
    let all = TargetId::each(&setup.clusters);
    let hidden =
        all.filter(|(_, it)| is_known && it.presence == Presence::Required && it.entry.is_none());
    let names = rollout.names_of(hidden.map(|(id, _)| id));
    names.first()?;
    let message = format!(
        "A gap in the indexes of the decision groups hides {} from the strategy. The add-on stays there, and gets the default configs at once.",
        words::few(&names)
    );
    let fix =
        format!("Number the label {GROUP_INDEX} of the PlacementDecisions from 0, with no gap.");
    Some(rollout.at(
        Finding::error(Code::GroupIndexGap, message, fix).targets(names),
        ENTRIES,
    ))
}

/// Moments in which a cluster is in no decision, which is enough for the hub to uninstall.
fn may_uninstall(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<Finding> {
    let selection = rollout.selections[id].as_ref()?;
    let exposed: Vec<&String> = match selection.is_created {
        true => load::in_any_decision(selection).collect(),
        false => selection.moved.iter().collect(),
    };
    exposed.first()?;
    let steady = rollout
        .selections
        .iter()
        .flatten()
        .filter(|it| !it.is_created);
    let steady = steady.flat_map(|it| {
        let moved = HashSet::<_>::from_iter(&it.moved);
        load::in_any_decision(it).filter(move |name| !moved.contains(name))
    });
    let steady = HashSet::<_>::from_iter(steady);
    let is_installed = |name: &&String| {
        let position = rollout.names.binary_search(name);
        position.is_ok_and(|it| rollout.sites[it].object.is_some_and(|it| it.stored))
    };
    let names = Vec::from_iter(
        exposed
            .into_iter()
            .filter(|it| !steady.contains(it) && is_installed(it)),
    );
    let (few, entry) = (words::few(&names), rollout.entry(id));
    names.first()?;
    let finding = match selection.is_created {
        true => Finding::warning(
            Code::PlacementRecreated,
            format!(
                "Placement {} is created in the same change that makes the add-on on {few} depend on it. If the hub reconciles the add-on before the PlacementDecisions exist, it uninstalls the add-on there.",
                entry.id()
            ),
            "Create the Placement in an earlier merge, and wait until it has its PlacementDecisions.",
        ),
        false => Finding::warning(
            Code::DecisionShuffle,
            format!(
                "{few} will move between the PlacementDecisions of {}, which are rewritten one by one. If a cluster is in none of them for a moment, the add-on is uninstalled there and installed again.",
                entry.id()
            ),
            "Merge this when a short outage of the add-on is acceptable, and pass --waive decision-shuffle.",
        ),
    };
    Some(rollout.at(
        finding.targets(names).with(SideEffect::MayDelete),
        &entry.path,
    ))
}

/// Entries that the hub's `installProgressions` do not list yet take no cluster.
fn renamed(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let (management, setup) = (&rollout.management, &rollout.engine.setup);
    let on_hub = rollout.inventory.cx.store.as_on_hub(&management.object);
    let earlier = management::installing_placements(on_hub);
    let is_listed = |id: &EntryId| match management.status.install_progressions.is_empty() {
        true => earlier.contains(&rollout.entry(*id).placement),
        false => management.progression(rollout.entry(*id)).is_some(),
    };
    let (listed, new): (Vec<_>, Vec<_>) = rollout.entry_ids().partition(is_listed);
    let is_exposed = |cluster: &TargetId| {
        let is_held = listed
            .iter()
            .any(|it| setup.entries[*it].groups.selects(*cluster));
        !is_held && defaults_would_change(rollout, *cluster, state)
    };
    let exposed = new.iter().map(|id| {
        (
            *id,
            Vec::from_iter(rollout.clusters_of(*id).filter(is_exposed)),
        )
    });
    let (ids, clusters): (Vec<_>, Vec<_>) = exposed.filter(|(_, it)| !it.is_empty()).unzip();
    let (entry, names) = (
        rollout.entry(*ids.first()?),
        rollout.names_of(clusters.concat()),
    );
    let message = format!(
        "Placement {} is new to this add-on, and gets no cluster until the hub lists it in status.installProgressions. Before that, {} may get the default configs at once: {}.",
        entry.id(),
        words::count(names.len(), "cluster"),
        words::few(&names)
    );
    let fix = "Add the new Placement after the old one in one merge, and remove the old one in a later merge. Change configs in a separate merge.";
    let finding = Finding::error(AddOnCode::PlacementRenamed, message, fix).targets(names);
    Some(rollout.at(finding.with(SideEffect::SkipsQueue), entry.path.key("name")))
}

/// Whether the defaults differ from what the add-on has now, and from what this wave gives it.
fn defaults_would_change(
    rollout: &LoadedAddOn<'_>,
    cluster: TargetId,
    state: &Assessment<'_>,
) -> bool {
    let Some(object) = rollout.sites[cluster].object.filter(|it| it.stored) else {
        return false;
    };
    let own = managed::own_configs(object);
    let names = config::overlay(&rollout.management.configs_of(None), &own);
    let hash = |name| rollout.configs.get(name).map_or("", |found| found.hash());
    let defaults = names.into_iter().map(|it| it.with_hash(hash(it))).collect();
    let differs = |engine: &super::AddOnEngine| {
        engine.add_ons[cluster]
            .as_ref()
            .is_some_and(|it| !it.has(&defaults))
    };
    differs(state.step.before) && differs(&state.step.after)
}

//! Where the hub's controllers race, so that a cluster may change outside its wave.

use std::collections::{BTreeMap, HashSet};

use super::api::config::{Config, ConfigName, Configs};
use super::api::{config, management};
use super::engine::{AddOn, AddOnEngine, EntryId, Mode, Presence};
use super::rollout::{Assessment, LoadedAddOn};
use super::{load, managed};
use crate::controller::Patience;
use crate::engine::TargetId;
use crate::report::Phase;

/// The clusters that lose if an entry's race goes the wrong way.
pub struct Race {
    pub entry: EntryId,
    pub clusters: Vec<String>,
}

/// A config whose content changes under its name, while clusters still wait for their turn.
pub struct InPlaceEdit {
    pub config: Config,
    pub name: ConfigName,
    pub waiting: Vec<String>,
    /// Whether the hub has yet to mark the waiting add-ons as not configured.
    pub may_leak: bool,
}

/// A moment in which a cluster is in no decision is enough for the hub to uninstall.
pub fn to_uninstall(rollout: &LoadedAddOn<'_>, id: EntryId) -> Option<Race> {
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
    let exposed = (exposed.into_iter()).filter(|it| !steady.contains(it) && is_installed(it));
    let clusters = Vec::from_iter(exposed.cloned());
    (!clusters.is_empty()).then_some(Race {
        entry: id,
        clusters,
    })
}

/// Entries that the hub's `installProgressions` do not list yet take no cluster, so their
/// clusters get the default configs for a moment.
pub fn to_defaults(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Race> {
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
    let exposed = new.iter().flat_map(|id| rollout.clusters_of(*id));
    let exposed = Vec::from_iter(exposed.filter(is_exposed));
    Some(Race {
        entry: setup.clusters[*exposed.first()?].entry?,
        clusters: rollout.names_of(exposed).into_iter().cloned().collect(),
    })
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
    let differs = |engine: &AddOnEngine| {
        engine.add_ons[cluster]
            .as_ref()
            .is_some_and(|it| !it.has(&defaults))
    };
    differs(state.step.before) && differs(&state.step.after)
}

pub fn edited_in_place(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<InPlaceEdit> {
    if state.patience == Patience::RunEnded || state.phase == Phase::Deleting {
        return Vec::new();
    }
    let (engine, setup) = (&state.step.after, &rollout.engine.setup);
    let mut waiting: BTreeMap<Config, Vec<(TargetId, bool)>> = BTreeMap::new();
    for (id, cluster) in TargetId::each(&setup.clusters) {
        let add_on = engine.add_ons[id].as_ref();
        let Some(add_on) = add_on.filter(|_| cluster.presence != Presence::Unwanted) else {
            continue;
        };
        // An own manager need not heed `Configured`.
        let is_held = add_on.is_held && rollout.management.is_template_add_on;
        for config in edits(add_on, &cluster.wanted) {
            waiting.entry(*config).or_default().push((id, is_held));
        }
    }
    let edit = |(config, clusters): (Config, Vec<(TargetId, bool)>)| {
        Some(InPlaceEdit {
            config,
            name: rollout.config_named(config.name)?.0.clone(),
            waiting: Vec::from_iter(clusters.iter().map(|it| rollout.names[it.0].clone())),
            may_leak: clusters.iter().any(|(_, is_held)| !is_held)
                && setup.mode != Mode::ManagerDown,
        })
    };
    waiting.into_iter().filter_map(edit).collect()
}

/// The configs that the add-on has under the same name, with another content.
fn edits<'c>(add_on: &AddOn, wanted: &'c Configs) -> impl Iterator<Item = &'c Config> {
    wanted.all().iter().filter(|config| {
        let mut held = add_on.references.iter().map(|it| it.desired);
        config.hash.is_some()
            && held.any(|it| it.name == config.name && it.hash.is_some() && it != **config)
    })
}
